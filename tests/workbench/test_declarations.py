"""A setting in each kind of declaration decides the cards: the bot plays its highest only if the setting reaches it."""

import json

import pytest

from tests.projects import write
from tests.support import arena, need, posix_only
from tests.workbench.styles import BOLD, run, styles

CMAKE = "cmake_minimum_required(VERSION 3.14)\nproject(p C)\n"
CRATE = '[package]\nname = "mine"\nversion = "0.1.0"\nedition = "2021"\n'
IF_DEFINED = BOLD["c"]("BOLD", "#ifndef BOLD\n#define BOLD 0\n#endif")
IF_RELEASE = BOLD["c"]("BOLD", "#ifdef NDEBUG\n#define BOLD 1\n#else\n#define BOLD 0\n#endif")
IF_FLAG = BOLD["javascript"]('process.argv.includes("--bold") || process.env.BOLD')
IF_TOLD = BOLD["java"]("Main", 'Arrays.asList(arguments).contains("--bold") || Boolean.getBoolean("bold")')
TWO_CLASSES = {"src/Main.java": BOLD["java"]("Main", "false"), "src/Clever.java": BOLD["java"]("Clever", "true")}
POM = '<project xmlns="http://maven.apache.org/POM/4.0.0">{}<build><plugins><plugin>{}</plugin></plugins></build></project>'
PLAYER = """\
from arena.client import Player, run
class Mine(Player):
    pick = min
    def lead(self, legal): return type(self).pick(legal, key=lambda card: card.rank)
    def follow(self, trick, legal): return self.lead(legal)
"""
BOLD_START = "from .brain import Mine, run\ndef bold():\n    Mine.pick = max\n    run(Mine)\n"


def package(**fields):
    return {"package.json": json.dumps(fields)}


def pom(configuration, properties=""):
    return {
        "pom.xml": POM.format(
            f"<properties>{properties}</properties>", f"<configuration>{configuration}</configuration>"
        )
    }


DECLARED = {
    "bot-toml": {"bot.toml": 'build = "cc -DBOLD=1 b.c -o b"\nrun = "./b"', "b.c": IF_DEFINED, "Makefile": "b:"},
    "makefile": {"Makefile": "CFLAGS = -DBOLD=1\nbot: bot.c\n", "bot.c": IF_DEFINED},
    "makefile-target": {
        "bot.toml": 'run = "Makefile:bold"',
        "Makefile": "shy:\n\tcc b.c -o shy\nbold:\n\tcc -DBOLD=1 b.c -o bold",
        "b.c": IF_DEFINED,
    },
    "makefile-below": {"code/Makefile": "CFLAGS = -DBOLD=1\nbot: bot.c\n", "code/bot.c": IF_DEFINED, "README": ""},
    "makefile-around-cmake": {
        "Makefile": "all:\n\tcmake -B out -DCMAKE_C_FLAGS=-DBOLD=1\n\tcmake --build out",
        "CMakeLists.txt": f"{CMAKE}add_executable(bot bot.c)",
        "bot.c": IF_DEFINED,
    },
    "makefile-writes-a-script": {
        "Makefile": "bot:\n\tprintf '#!/bin/sh\\nexec node b.js --bold' > bot; chmod +x bot",
        "b.js": IF_FLAG,
    },
    "cmake": {
        "CMakeLists.txt": f"{CMAKE}add_executable(bot bot.c)\ntarget_compile_definitions(bot PRIVATE BOLD=1)",
        "bot.c": IF_DEFINED,
    },
    "cmake-as-release": {"CMakeLists.txt": f"{CMAKE}add_executable(bot bot.c)", "bot.c": IF_RELEASE},
    "cmake-says-otherwise": {
        "CMakeLists.txt": f"{CMAKE}if(NOT CMAKE_BUILD_TYPE)\nset(CMAKE_BUILD_TYPE Debug)\nendif()\n"
        "add_executable(b b.c)",
        "b.c": IF_RELEASE.replace("#ifdef NDEBUG", "#ifndef NDEBUG"),
    },
    "cargo-features": {
        "Cargo.toml": f'{CRATE}[features]\ndefault = ["bold"]\nbold = []',
        "src/main.rs": BOLD["rust"]('cfg!(feature = "bold")'),
    },
    "cargo-default-run": {
        "Cargo.toml": f'{CRATE}default-run = "clever"',
        "src/main.rs": BOLD["rust"]("false"),
        "src/bin/clever.rs": BOLD["rust"]("true"),
    },
    "cargo-by-its-source": {
        "bot.toml": 'run = "src/bin/clever.rs"',
        "Cargo.toml": f'{CRATE}[features]\ndefault = ["bold"]\nbold = []',
        "src/main.rs": BOLD["rust"]("false"),
        "src/bin/clever.rs": BOLD["rust"]('cfg!(feature = "bold")'),
    },
    "go-replace": {
        "go.mod": "module mine\ngo 1.18\nrequire style v0.0.0\nreplace style => ./bold\n",
        "main.go": BOLD["go"]("style.Bold", 'import "style"'),
        **{f"{each}/go.mod": "module style\ngo 1.18\n" for each in ("bold", "shy")},
        "bold/style.go": "package style\nconst Bold = true",
        "shy/style.go": "package style\nconst Bold = false",
    },
    "npm-arguments": package(scripts={"start": "node bot --bold"}) | {"bot.js": IF_FLAG},
    "npm-environment": package(scripts={"start": "BOLD=1 node --no-warnings bot.js"}) | {"bot.js": IF_FLAG},
    "npm-prestart": package(scripts={"prestart": "cp clever.js out.js", "start": "node out.js"})
    | {"clever.js": BOLD["javascript"]("true"), "bot.js": IF_FLAG},
    "npm-bin": package(bin={"bot": "./clever.js"}) | {"clever.js": BOLD["javascript"]("true"), "index.js": IF_FLAG},
    "npm-main": package(main="clever.js") | {"clever.js": BOLD["javascript"]("true"), "bot.js": IF_FLAG},
    "pyproject": {
        "pyproject.toml": '[project.scripts]\nbot = "mine.cli:bold"\nplot = "mine.plot:main"',
        "src/mine/__init__.py": "",
        "src/mine/brain.py": PLAYER,
        "src/mine/cli.py": BOLD_START,
        "src/mine/plot.py": "def main(): pass",
    },
    "dunder-main": {"mine/__main__.py": f"{BOLD_START}bold()", "mine/brain.py": PLAYER, "README": ""},
    "manifest": {"src/META-INF/MANIFEST.MF": "Main-Class: sample.Cle\r\n ver\r\n", "README": "", **TWO_CLASSES},
    "maven-class": pom("<mainClass>${start}</mainClass>", "<start>sample.Clever</start>") | TWO_CLASSES,
    "maven-property": pom("", "<exec.mainClass>sample.Main</exec.mainClass><exec.args>--bold</exec.args>")
    | {"src/Main.java": IF_TOLD},
    "maven-arguments": pom("<mainClass>sample.Main</mainClass><arguments><argument>--bold</argument></arguments>")
    | {"src/Main.java": IF_TOLD, "MANIFEST.MF": "Main-Class: sample.Main"},
    "gradle-class": {"build.gradle.kts": 'application {\n  mainClass.set("sample.Clever")\n}', **TWO_CLASSES},
    "gradle-arguments": {
        "build.gradle": "mainClassName = 'sample.Main'\nrun {\n  args = [\n    '--bold'\n  ]\n}",
        "src/Main.java": IF_TOLD,
    },
    "gradle-jvm": {
        "build.gradle": "application { mainClass = 'sample.Main'\n applicationDefaultJvmArgs = ['-Dbold=true'] }",
        "src/Main.java": IF_TOLD,
    },
}
TOOLS = ("cc", "make", "cmake", "cargo", "go", "node", "javac")


@pytest.mark.slow
@posix_only
@pytest.mark.timeout(400)
def test_each_setting_reaches_the_cards_in_a_contest(boxed, tmp_path):
    need(*TOOLS)
    for name, files in DECLARED.items():
        write(files, tmp_path / "entries" / name)
    write({"entries/undeclared.c": IF_DEFINED, "c.toml": 'folder = "entries"\ngames = 4\nmove_ms = 2000'}, tmp_path)
    result = json.loads(arena("contest", "c.toml", "--json", cwd=tmp_path, timeout=380).stdout)
    assert result["left_out"] == {}
    assert styles(tmp_path / "arena.db") == dict.fromkeys(DECLARED, "highest") | {"undeclared": "lowest"}
    assert result["programs"]["makefile"] == "bot, built from Makefile by make"
    assert result["programs"]["npm-arguments"] == "bot.js, run by node, with --bold, as package.json says"
    assert result["programs"]["undeclared"] == "undeclared.c, built by cc -O2"


@pytest.mark.slow
def test_cargo_and_go_build_an_entry_with_no_sandbox_too(tmp_path):
    need("cargo", "go")
    names = [write(DECLARED[name], tmp_path / "entries" / name).name for name in ("cargo-features", "go-replace")]
    (tmp_path / "c.toml").write_text('folder = "entries"\ngames = 4\nmove_ms = 2000\nsandbox = "off"')
    arena("contest", "c.toml", cwd=tmp_path)
    assert styles(tmp_path / "arena.db") == dict.fromkeys(names, "highest")


@posix_only
def test_each_setting_reaches_the_cards_in_a_match(tmp_path):
    need("cc", "make", "node")
    names = [write(DECLARED[name], tmp_path / name).name for name in ("makefile", "npm-arguments", "pyproject")]
    arena("match", *names, "--games", 1, "--jobs", 1, "--db", "a.db", cwd=tmp_path)
    assert styles(tmp_path / "a.db") == dict.fromkeys(names, "highest")


@pytest.mark.slow
def test_a_jars_manifest_says_which_class_plays(tmp_path):
    need("javac", "jar")
    write(TWO_CLASSES, tmp_path)
    run("javac -d out src/Main.java src/Clever.java && jar cfe mine.jar sample.Clever -C out .", tmp_path)
    arena("match", "mine.jar", "--games", 1, "--db", "a.db", cwd=tmp_path)
    assert styles(tmp_path / "a.db") == {"mine": "highest"}
