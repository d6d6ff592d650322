"""Bots laid out as people really lay them out. Each is the file that must be run, and all its files."""

from pathlib import Path
from typing import NamedTuple

PLAYER = "from arena.client import Player\nclass Mine(Player):\n    pass\n"
RAW = """\
import sys
def main():
    print("HELLO x", flush=True)
    for line in sys.stdin:
        if "legal=" in line:
            print("PLAY", line.split()[1], line.split("legal=")[1][:2], flush=True)
"""
EDITORS_MAIN = "def print_hi(name):\n    print(f'Hi, {name}')\nif __name__ == '__main__':\n    print_hi('editor')\n"
C_LOOP = r"""
    char line[999], *legal;
    puts("HELLO x"); fflush(stdout);
    while (fgets(line, sizeof line, stdin))
        if ((legal = strstr(line, "legal="))) {
            printf("PLAY %d %.2s\n", atoi(strchr(line, ' ')), legal + 6); fflush(stdout);
        }
"""
C_START = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
JAVA_LOOP = """
    java.util.Scanner in = new java.util.Scanner(System.in);
    System.out.println("HELLO x");
    while (in.hasNextLine()) {
        String line = in.nextLine();
        int at = line.indexOf("legal=");
        if (at > 0) System.out.println("PLAY " + line.split(" ")[1] + " " + line.substring(at + 6, at + 8));
    }
"""
JS_LOOP = """
console.log('HELLO x');
createInterface({ input: process.stdin }).on('line', (line) => {
  if (line.includes('legal=')) console.log('PLAY', line.split(' ')[1], line.split('legal=')[1].slice(0, 2));
});
"""
JS = "const { createInterface } = require('readline');" + JS_LOOP
RUST_LOOP = """
    println!("HELLO x");
    for line in std::io::stdin().lines().map(Result::unwrap) {
        if let Some(at) = line.find("legal=") {
            println!("PLAY {} {}", line.split(' ').nth(1).unwrap(), &line[at + 6..at + 8]);
        }
    }
"""
GO_PLAY = """
import ("bufio"; "fmt"; "os"; "strings")
func Play() {
    fmt.Println("HELLO x")
    for in := bufio.NewScanner(os.Stdin); in.Scan(); {
        if parts := strings.Split(in.Text(), "legal="); len(parts) > 1 {
            fmt.Println("PLAY", strings.Fields(parts[0])[1], parts[1][:2])
        }
    }
}
"""
CRATE = '[package]\nname = "my-bot"\nversion = "0.1.0"\nedition = "2021"\n'


def c_bot(before="", first=""):
    return f"{C_START}{before}\nint main(void) {{ {first} {C_LOOP} return 0; }}\n"


def java_bot(name="Bot", before="", first=""):
    main = f"public static void main(String[] a) throws Exception {{ {first} {JAVA_LOOP} }}"
    return f"{before}\npublic class {name} {{ {main} }}\n"


class Project(NamedTuple):
    main: str | None
    files: dict
    tools: tuple = ()


def write(files, folder):
    """Text that starts with #! is made executable, and a name that ends in / is a folder."""
    for name, content in files.items():
        path = folder / name
        (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
        if not name.endswith("/"):
            path.write_bytes(data := content if isinstance(content, bytes) else content.encode())
            path.chmod(0o755 if data.startswith(b"#!") else 0o644)
    return folder


PYTHON = {
    "is-a-package": Project(
        "__main__.py", {"__init__.py": "", "__main__.py": f"from .helper import X\n{PLAYER}", "helper.py": "X = 1"}
    ),
    "renamed-package": Project(
        "bot.py",
        {"__init__.py": "X = 1", "bot.py": f"from mybot.helper import X\n{PLAYER}", "helper.py": "from . import X"},
    ),
    "holds-a-package": Project(
        "src/hearts/__main__.py",
        {
            "setup.py": "from setuptools import setup\nsetup()",
            "src/hearts/__init__.py": "",
            "src/hearts/__main__.py": "from . import wire\nfrom hearts.hearts import X\nwire.main()",
            "src/hearts/hearts.py": "import queue\nX = queue.Queue",
            "src/hearts/queue.py": "",
            "src/hearts/wire.py": RAW,
        },
    ),
    "subpackage": Project(
        "app/bots/smart.py",
        {"README.md": "", "app/util.py": "X = 1", "app/bots/smart.py": f"from ..util import X\n{PLAYER}"},
    ),
    "imports-from-the-root": Project(
        "agents/smart.py", {"util.py": "X = 1", "agents/smart.py": f"import util\n{PLAYER}"}
    ),
    "editors-main": Project("player.py", {"main.py": EDITORS_MAIN, "player.py": PLAYER, ".idea/a.iml": ""}),
    "tests-and-training": Project(
        "smart.py",
        {
            "smart.py": PLAYER,
            "test_smart.py": f"import unittest\n{PLAYER}if __name__ == '__main__': unittest.main()",
            "train.py": "from smart import Mine\ndef run(bot): exit(1)\nif __name__ == '__main__': run(Mine)",
        },
    ),
    "main-that-trains": Project(
        "wire.py",
        {
            "main.py": "import numpy\nfrom wire import choose\nchoose()",
            "wire.py": f"def choose(): pass\n{RAW}if __name__ == '__main__': main()",
        },
    ),
    "own-base-class": Project(
        "main.py",
        {
            "base.py": PLAYER,
            "smart.py": "from base import Mine\nclass Smart(Mine): pass",
            "main.py": "from arena import client\nfrom smart import Smart\nclient.run(Smart)",
        },
    ),
    "named-like-a-helper": Project(
        "simulation_bot.py",
        {
            "simulation_bot.py": f"import util\n{PLAYER}",
            "util.py": "from arena.client import Card",
            "lab.py": EDITORS_MAIN,
        },
    ),
    "toml-from-windows": Project(None, {"bot.toml": "run = 'py src\\b.py'\r\n", "src/b.py": PLAYER}),
    "writes-beside-itself": Project(
        "bot.py",
        {
            "bot.py": "import pathlib, sqlite3\nassert not pathlib.Path('logs/run').exists()\n"
            "for name in ('logs/run', 'data/w.txt', 'bot.log', __file__ + '.x'): open(name, 'a').write('1')\n"
            f"assert open('data/w.txt').read() == '01' and open('book.db').read() == 'mine'\n{PLAYER}",
            "data/w.txt": "0",
            "bot.log": "",
            "book.db": "mine",
            "logs/.gitkeep": "",
        },
    ),
    "in-a-wrapper": Project("bot.py", {"My Bot/bot.py": f"open('w.txt')\n{PLAYER}", "My Bot/w.txt": ""}),
    "toml-names-a-file": Project(
        "b.py",
        {
            "bot.toml": 'run = "b.py --risk 1"',
            "main.py": PLAYER,
            "b.py": f"import sys\nassert sys.argv[2] == '1'\n{PLAYER}",
        },
    ),
    "toml-builds": Project(
        None,
        {
            "bot.toml": 'build = "python make_table.py"\nrun = "python -m pkg"',
            "make_table.py": "open('pkg/table.py', 'w').write('X = 1')",
            "pkg/__main__.py": f"from .table import X\n{PLAYER}",
        },
    ),
}

CPP, JAVA = ("g++",), ("javac",)
OTHERS = {
    "include-folder": Project(
        "src/main.cpp",
        {
            "include/deck.hpp": "int size();",
            "include/game/rules.hpp": "",
            "util/more.hpp": "",
            "src/deck.cpp": '#include "deck.hpp"\nint size() { return 52; }',
            "src/main.cpp": c_bot(
                '#include "deck.hpp"\n#include <game/rules.hpp>\n#include "util/more.hpp"', "size();"
            ),
            "tests/deck_test.cpp": "#include <gtest/gtest.h>",
        },
        CPP,
    ),
    "main-in-words": Project(
        "play.cpp",
        {
            "play.cpp": c_bot("int pick(), name();", "pick(); name();"),
            "pick.cpp": "// called from main() {\nint pick() { return 0; }",
            "name.cpp": 'char q = \'"\'; const char *s = "int main() {";\nint name() { return 0; }',
        },
        CPP,
    ),
    "c-beside-cpp": Project(
        "main.cpp",
        {
            "main.cpp": c_bot('extern "C" int pick();', "pick();"),
            "pick.c": "int pick(void) { int class = 0; return class; }",
        },
        CPP,
    ),
    "c-as-cpp": Project(
        "main.cpp", {"main.cpp": c_bot("int pick();", "pick();"), "pick.c": "int pick() { return 0; }"}, CPP
    ),
    "utf-16": Project("bot.c", {"bot.c": c_bot().encode("utf-16")}, ("cc",)),
    "editors-main-cpp": Project(
        "player.cpp", {"main.cpp": C_START + 'int main() { puts("Hello, World!"); }', "player.cpp": c_bot()}, CPP
    ),
    "scripts-beside-src": Project(
        "src/main.c",
        {
            "build.sh": "#!/bin/sh\nset -e\necho building\n$CC -o bot src/main.c",
            "run.sh": "#!/bin/sh\n./bot",
            "test_bot.py": "import subprocess\nassert 'HELLO' in subprocess.getoutput('./bot')",
            "src/main.c": c_bot(),
        },
        ("cc",),
    ),
    "makefile": Project(
        "Makefile",
        {
            "Makefile": "all: player tester\nplayer:\n\techo 7 > table\n\t$(CC) -DTABLE='\"table\"' -o $@ src/main.c\n"
            "tester:\n\t$(CC) -o $@ src/check.c\n",
            "player": b"\xcf\xfa\xed\xfe\0 built on a Mac",
            "src/main.c": c_bot(first='if (!fopen(TABLE, "r")) return 1;'),
            "src/check.c": "int main(void) { return 0; }",
        },
        ("cc", "make"),
    ),
    "cmake": Project(
        "CMakeLists.txt",
        {
            "CMakeLists.txt": "cmake_minimum_required(VERSION 3.14)\nproject(p C)\nadd_library(core SHARED core.c)\n"
            "target_compile_definitions(core PRIVATE N=0)\nadd_executable(p app/play.c)\ntarget_link_libraries(p core)",
            "core.c": "int n(void) { return N; }",
            "app/play.c": c_bot("int n(void);", "n();"),
            "cmake-build-debug/CMakeFiles/CMakeCCompilerId.c": "int main(void) { return 0; }",
        },
        ("cc", "make", "cmake"),
    ),
    "toml-with-a-shell": Project(
        None,
        {
            "bot.toml": 'build = "mkdir out && cc -DN=0 -o out/b b.c"\nrun = "cd out && ./b"',
            "b.c": c_bot(first="if (N) return 1;"),
        },
        ("cc",),
    ),
    "java-renamed": Project("Bot-1.java", {"Bot-1.java": "\ufeff" + java_bot()}, JAVA),
    "java-1252": Project("Bot.java", {"Bot.java": java_bot(before="// café").encode("cp1252")}, JAVA),
    "java-maven": Project(
        "src/main/java/org/example/Bot.java",
        {
            "pom.xml": "",
            "src/main/java/org/example/Bot.java": java_bot(
                before="package org.example;", first='Bot.class.getResource("/w.txt").openStream(); new Deck();'
            ),
            "src/main/java/org/example/Deck.java": "package org.example; class Deck {}",
            "src/main/java/org/example/Main.java": "package org.example; class Main { void main() {} }",
            "src/main/resources/w.txt": "",
            "src/test/java/BotTest.java": "import org.junit.Test; public class BotTest { @Test public void a() {} }",
        },
        JAVA,
    ),
    "java-old-copy": Project(
        "Bot.java",
        {"Bot.java": java_bot(first="new Deck();"), "Deck.java": "class Deck {}", "old/Deck.java": "class Deck { x }"},
        JAVA,
    ),
    "java-by-name": Project(
        "Bot.java", {"Bot.java": java_bot(first='Class.forName("De" + "ck");'), "Deck.java": "class Deck {}"}, JAVA
    ),
    "cpp-old-copy": Project(
        "main.cpp",
        {"main.cpp": c_bot("int n();", "n();"), "n.cpp": "int n() { return 0; }", "old/n.cpp": "int n() { return x; }"},
        CPP,
    ),
    "include-in-other-case": Project(
        "src/bot.c", {"src/bot.c": c_bot('#include "..\\Lib\\deck.H"', "N;"), "lib/Deck.h": "#define N 0"}, ("cc",)
    ),
    "makefile-for-chores": Project(
        "Makefile", {"bot.c": c_bot(), "Makefile": "help:\n\t@echo try make zip\nzip:\n\tzip a bot.c"}, ("cc", "make")
    ),
    "makefile-for-a-library": Project(
        "Makefile",
        {
            "bot.py": f"import ctypes\nctypes.CDLL('./fast.so')\n{PLAYER}",
            "fast.c": "int n(void) { return 0; }",
            "Makefile": "fast.so: fast.c\n\t$(CC) -shared -o $@ $<",
        },
        ("cc", "make"),
    ),
    "classroom-with-its-course": Project(
        "HeartsPlayer.cpp",
        {
            "HeartsPlayer.cpp": (Path(__file__).parent.parent / "bots/classroom/bot.cpp").read_text(),
            "main.cpp": '#include "missing.h"\nint main() { HeartsPlayer player; }',
            "Makefile": "all:\n\tg++ *.cpp",
        },
        CPP,
    ),
    "crate-with-a-library": Project(
        "Cargo.toml",
        {
            "Cargo.toml": CRATE,
            "build.rs": "fn main() {}",
            "src/lib.rs": f"pub fn play() {{ {RUST_LOOP} }}",
            "src/main.rs": "fn main() { my_bot::play() }",
            "src/bin/train.rs": "fn main() {}",
            "target/CACHEDIR.TAG": "",
        },
        ("cargo",),
    ),
    "package-json": Project(
        "src/start.js",
        {
            "package.json": '{"type": "module", "main": "src/start"}',
            "eslint.config.js": "export default [];",
            "src/start.js": "import { createInterface } from 'readline';" + JS_LOOP,
            "src/bot.js": JS,
        },
        ("node",),
    ),
    "npm-start": Project(
        "cli.js",
        {
            "package.json": '{"main": "bot.js", "scripts": {"start": "node cli.js"}}',
            "cli.js": "require('./bot')();",
            "bot.js": f"module.exports = () => {{ {JS} }};",
        },
        ("node",),
    ),
    "go-module": Project(
        "go.mod",
        {
            "go.mod": "module mybot\ngo 1.18\n",
            "cmd/bot/main.go": 'package main\nimport "mybot/wire"\nfunc main() { wire.Play() }',
            "wire/wire.go": f"package wire\n{GO_PLAY}",
        },
        ("go",),
    ),
    "go-files": Project(
        "main.go",
        {
            "main.go": "package main\nfunc main() { Play() }",
            "wire.go": f"package main\n{GO_PLAY}",
            "train.go": "package main\nfunc main() {}",
            "wire_test.go": "package main",
        },
        ("go",),
    ),
}

STARTED = {
    "launcher": Project("run.sh", {"run.sh": "#!/bin/sh\nexec python3 src/bot.py", "src/bot.py": f"{RAW}main()"}),
    "launcher-from-windows": Project("run.sh", {"run.sh": "cd src\r\npython3 b.py\r\n", "src/b.py": f"{RAW}main()"}),
    "script-from-windows": Project(
        None, {"bot.toml": 'run = "./go"', "go": "#!/bin/sh\r\npython3 b.py\r\n", "b.py": f"{RAW}main()"}
    ),
    "builds-and-starts": Project(
        "start.sh",
        {"start.sh": 'cc -o "${TMPDIR:-.}/b" src/main.c && "${TMPDIR:-.}/b"', "src/main.c": c_bot()},
        ("cc",),
    ),
    "script-for-a-stale-class": Project(
        "Bot.java", {"run.sh": "java Bot", "Bot.java": java_bot(), "Bot.class": ""}, JAVA
    ),
    "script-that-compiles": Project("run.sh", {"run.sh": "javac *.java\njava Bot", "Bot.java": java_bot()}, JAVA),
    "main-that-imports": Project("main.py", {"main.py": "from wire import main as go\ngo()", "wire.py": RAW}),
    "main-that-hands-over": Project(
        "main.py",
        {"main.py": "import os, sys\nos.execv(sys.executable, [sys.executable, 'b.py'])", "b.py": f"{RAW}main()"},
    ),
    "scripts-that-drive-it": Project(
        "bot.py",
        {
            "bot.py": PLAYER,
            "run.sh": "python -m arena match bot.py fox",
            "tune.py": "import subprocess\nsubprocess.run(['arena', 'compare', 'bot.py'])",
        },
    ),
    "called-test": Project("test.py", {"test.py": PLAYER, "plot.py": "import test"}),
    "own-toml": Project("bot.py", {"bot.py": PLAYER, "bot.toml": "risk = 0.3"}),
    "names-its-folder": Project("mine/bot.py", {"mine/bot.py": f"open('mine/w.txt')\n{PLAYER}", "mine/w.txt": ""}),
    "main-that-is-no-file": Project("bot.js", {"bot.js": JS, "package.json": '{"main": "index.js"}'}, ("node",)),
    "main-that-npm-picked": Project(
        "bot.js", {"bot.js": JS, "a.js": "exports.a = 1", "package.json": '{"main": "a.js"}'}, ("node",)
    ),
}
PROJECTS = PYTHON | OTHERS | STARTED

# Each with what may be run. The arena chooses none of them.
SEVERAL = {
    "subclass": (["base.py", "smart.py"], {"base.py": PLAYER, "smart.py": "import base\nclass B(base.Mine): pass"}),
    "baseline": (["main.py", "random_agent.py"], {"main.py": PLAYER, "random_agent.py": f"{RAW}main()"}),
    "old-version": (["bot.c", "old/main.c"], {"bot.c": c_bot(), "old/main.c": c_bot()}),
    "two-languages": (["Bot.java", "bot.py"], {"Bot.java": java_bot(), "bot.py": PLAYER}),
    "no-recipe": (["bot.py", "bot.rb"], {"bot.py": PLAYER, "bot.rb": 'puts "HELLO x"'}),
    "syntax-error": (["bot.py", "new.py"], {"bot.py": PLAYER, "new.py": f"{PLAYER}def"}),
    "named-like-a-test": (["bot.py", "test_bot.py"], {"bot.py": PLAYER, "test_bot.py": PLAYER}),
    "script-with-flags": (["go.sh", "src/b.py"], {"go.sh": "python3 src/b.py --bold", "src/b.py": f"{RAW}main()"}),
    "space-in-a-name": (["my first.py", "z.py"], {"main.py": EDITORS_MAIN, "my first.py": PLAYER, "z.py": PLAYER}),
    "nothing-speaks": (["a.py", "main.py"], {"a.py": "import kit", "main.py": EDITORS_MAIN}),
    "declared-template": (
        ["bot.py", "app.py"],
        {"pyproject.toml": '[project.scripts]\napp = "app:main"', "app.py": "def main(): pass", "bot.py": PLAYER},
    ),
    "two-builds": (["Makefile", "CMakeLists.txt"], {"a.c": c_bot(), "Makefile": "a:", "CMakeLists.txt": "project(a)"}),
    "two-projects": (
        ["v1/Cargo.toml", "v2/Cargo.toml"],
        {f"{each}/Cargo.toml": CRATE for each in ("v1", "v2")}
        | {f"{each}/src/main.rs": f"fn main() {{ {RUST_LOOP} }}" for each in ("v1", "v2")},
    ),
}
