import json
import subprocess
import sys

import pytest

from arena.core.errors import ArenaError
from arena.core.registry import PLAIN
from arena.launch.bots import find_bot
from arena.launch.building import prepare
from arena.workbench.starters import STARTERS, starters_for
from tests.bots import STARTER, TOOLS, write_bot
from tests.named import BELOTE
from tests.support import ROOT, arena, need, posix_only


@pytest.mark.slow
@pytest.mark.parametrize("rules", [PLAIN, BELOTE], ids=["hearts", "belote"])
def test_each_starter_answers_help(rules):
    bare = ROOT / "bots" / ("belote" if rules is BELOTE else "")
    for language, path in [
        *starters_for(rules).items(),
        *((each, bare / each) for each in ("cpp", "java", "javascript")),
    ]:
        need(*TOOLS[language])
        command = [sys.executable, path] if language == "python" else prepare(find_bot(str(path)), rules, len).command
        done = subprocess.run([*command, "--help"], input="", capture_output=True, text=True, check=True)
        assert "usage: " in (said := done.stdout + done.stderr) and "arena match" in said, language


@pytest.mark.parametrize("script", ["python/bare_socket.py", "belote/client.py"])
def test_each_client_answers_help(script):
    assert "HOST:PORT" in subprocess.check_output([sys.executable, ROOT / "bots" / script, "--help"], text=True)


@pytest.mark.parametrize(
    "language", [pytest.param(name, marks=[pytest.mark.slow] * (name != "python")) for name in STARTERS]
)
def test_each_starter_checks_matches_and_connects(language, server, tmp_path):
    need(*TOOLS[language])
    assert arena("new", language, "mine", cwd=tmp_path).stdout.strip().endswith("match mine")
    written = tmp_path / "mine" / STARTERS[language]
    assert len(list(written.parent.iterdir())) == 1 + (language in ("cpp", "java", "javascript"))
    assert "✗" not in arena("check", "mine", cwd=tmp_path).stdout
    result = json.loads(arena("match", "mine", "--games", 2, "--jobs", 1, "--json", cwd=tmp_path).stdout)
    assert [(bot["name"], bot["faults"], bot["forfeits"]) for bot in result["bots"]] == [
        (name, 0, 0) for name in ("mine", "duck", "duck:2", "duck:3")
    ]
    rules = "pass" if language == "classroom" else "standard,jack"
    told = arena("connect", written, server.address, "--against", "duck", "--games", 1, "--rules", rules).stderr
    assert "duck:3" in told and "FAULT" not in told and ("does not pass" in told) == (language == "classroom")


def test_new_never_overwrites(tmp_path):
    (tmp_path / "bot.py").write_text("mine")
    assert "already there" in arena("new", "python", tmp_path, status=2).stderr
    assert (tmp_path / "bot.py").read_text() == "mine"


def test_a_build_is_cached_by_content_headers_included(tmp_path):
    need("g++")
    (tmp_path / "a.c").write_text(f'#include "a.h"\nint main() {{ return N; }} // {tmp_path}')
    built = []
    for value in (1, 1, 2):
        (tmp_path / "a.h").write_text(f"#define N {value}")
        prepare(find_bot(str(tmp_path / "a.c")), PLAIN, built.append)
    assert built == ["building a"] * 2


def test_a_failed_build_shows_the_compilers_message(tmp_path):
    need("g++")
    (tmp_path / "-a.cpp").write_text("int main() { return undeclared; }")
    message = arena("match", tmp_path / "-a.cpp", status=2).stderr
    assert "-a.cpp:1:" in message and "undeclared" in message


def test_a_missing_compiler_is_named_with_how_to_get_it(tmp_path):
    message = arena("match", ROOT / "bots/rust", env={"PATH": str(tmp_path)}, status=2).stderr
    assert "rustc" in message and "rustup" in message


def test_a_folders_main_file(tmp_path):
    (tmp_path / "random.py").write_text("raise SystemExit('this must not hide the standard library')")
    (tmp_path / "helper.py").write_text("VALUE = 1")
    (tmp_path / "smart.py").write_text("import helper\n" + STARTER.read_text())
    assert find_bot(str(tmp_path)).main == "smart.py"
    assert "✗" not in arena("check", tmp_path).stdout
    (tmp_path / "smarter.py").write_text(STARTER.read_text())
    with pytest.raises(ArenaError, match=r'run = "smart.py"\n  run = "smarter.py"'):
        find_bot(str(tmp_path))


@posix_only
def test_an_executable_and_a_quoted_command(tmp_path):
    script = write_bot(tmp_path, "with space")
    executable = tmp_path / "run"
    executable.write_text(f"#!{sys.executable}\n{script.read_text()}")
    executable.chmod(0o755)
    done = arena(
        "match", executable, f"{sys.executable} '{script}'", f"{sys.executable} {STARTER}", "--games", 1, "--json"
    )
    assert [(bot["name"], bot["forfeits"]) for bot in json.loads(done.stdout)["bots"]] == [
        (name, 0) for name in ("run", "with-space", "bot", "duck")
    ]


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        ("duk", "did you mean 'duck'"),
        ("nothing.py", "no file"),
        ("a 'b", "quote"),
        ("", "no file"),
        ("x" * 5000, "no file"),
    ],
    ids=range(5),
)
def test_a_bot_that_is_not_there(text, cure):
    with pytest.raises(ArenaError, match=cure):
        find_bot(text)
