"""Projects made by the real tools, with a bot written where each tool leaves room for one."""

import json

import pytest

from tests.projects import write
from tests.support import arena, need, posix_only
from tests.workbench.styles import BOLD, run, styles

RUST, JS, GO, C = (BOLD[language]("true" if language != "c" else "1") for language in ("rust", "javascript", "go", "c"))
CMAKE = """cmake_minimum_required(VERSION 3.14)
project(p C)
add_executable(player src/main.c)
enable_testing()
add_executable(unit_tests tests/check.c)
add_test(NAME unit COMMAND unit_tests)
"""
WITH_TESTS = {"CMakeLists.txt": CMAKE, "src/main.c": C, "tests/check.c": '#include "../src/main.c"'}
# Each is what is run first, the files that are then written, and what is run last.
FRESH = {
    "cargo-new": ("cargo init --vcs none", {"src/main.rs": RUST}, "cargo build"),
    "cargo-library": ("cargo init --vcs none --lib", {"src/bin/play.rs": RUST, "examples/a.rs": RUST}, ":"),
    "cargo-workspace": (
        "echo '[workspace]' > Cargo.toml && cargo new --vcs none play && cargo new --vcs none train",
        {"play/src/main.rs": RUST},
        ":",
    ),
    "npm-init": ("npm init -y", {"bot.js": JS}, ":"),
    "npm-init-last": (":", {"a.js": "exports.a = 1;", "bot.js": JS}, "npm init -y"),
    "npm-module": ("npm init -y", {"src/play.js": JS}, "npm pkg set type=module scripts.start='node src/play.js'"),
    "go-mod-init": ("go mod init example.org/mine", {"main.go": GO}, "go build -buildvcs=false"),
    "go-commands": (
        "go mod init mine",
        {"cmd/play/main.go": GO, "cmd/train/main.go": "package main\nfunc main() {}"},
        ":",
    ),
    "cmake-with-tests": (":", WITH_TESTS, "cmake -B build && cmake --build build"),
    "cmake-in-source": (":", WITH_TESTS, "cmake . && make"),
    "javac-and-jar": (
        ":",
        {"src/Bot.java": BOLD["java"]("Bot", "true")},
        "javac -d out src/*.java && jar cf a.jar -C out .",
    ),
}


@pytest.mark.slow
@posix_only
@pytest.mark.timeout(400)
def test_each_plays_untouched(boxed, tmp_path):
    need("cargo", "npm", "go", "cmake", "make", "javac")
    for name, (first, files, last) in FRESH.items():
        (folder := tmp_path / "entries" / name).mkdir(parents=True)
        run(first, folder)
        run(last, write(files, folder))
    (tmp_path / "c.toml").write_text('folder = "entries"\ngames = 4\nmove_ms = 2000')
    assert json.loads(arena("contest", "c.toml", "--json", cwd=tmp_path, timeout=380).stdout)["left_out"] == {}
    assert styles(tmp_path / "arena.db") == dict.fromkeys(FRESH, "highest")
