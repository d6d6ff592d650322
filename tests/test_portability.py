"""What Windows lacks is taken away, and a Python bot's whole way is walked. This stands in for no real Windows."""

import ast
import json
import os

from tests.support import ROOT, Server, arena, linux_only

POSIX_MODULES = ("resource", "fcntl", "pwd", "grp", "termios", "tty", "pty")
POSIX_NAMES = ("killpg", "setsid", "getpgid", "fork", "waitid", "getuid", "sched_getaffinity", "SIGKILL", "SIGHUP")

# Libraries choose their own way by platform, so the names are hidden from our package alone.
HIDER = f"""\
import builtins, sys, types
real = builtins.__import__
def hiding(name, scope=None, *rest, **more):
    ours = (scope or {{}}).get("__name__", "").startswith("arena.")
    if ours and name in {POSIX_MODULES}:
        raise ImportError(name)
    module = real(name, scope, *rest, **more)
    if ours and name in ("os", "signal", "select"):
        return types.SimpleNamespace(**{{k: v for k, v in vars(module).items() if k not in {(*POSIX_NAMES, "epoll")}}})
    return module
builtins.__import__ = hiding
"""


def test_posix_only_calls_are_in_one_module():
    users = set()
    for path in ROOT.glob("arena/**/*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            imported = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            if {getattr(node, "module", None), *imported} & set(POSIX_MODULES) or getattr(
                node, "attr", None
            ) in POSIX_NAMES:
                users.add(path.relative_to(ROOT).as_posix())
    assert users == {"arena/launch/system.py"}


@linux_only
def test_with_posix_hidden(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/sitecustomize.py").write_text(HIDER)
    hidden = {"PYTHONPATH": str(tmp_path / "site")}

    def run(*words):
        return arena(*words, cwd=tmp_path, env=hidden)

    run("new", "python", "entries/mine")
    assert "✗" not in run("check", "entries/mine").stdout
    assert (
        json.loads(run("match", "entries/mine", "--games", 2, "--jobs", 1, "--json").stdout)["bots"][0]["forfeits"] == 0
    )
    (tmp_path / "c.toml").write_text('folder = "entries"\ngames = 4')
    contest = run("contest", "c.toml", "--json", "--db", "c.db")
    assert "it needs Linux" in contest.stderr and json.loads(contest.stdout)["standings"][0]["forfeits"] == 0
    with Server(tmp_path, web=True, env=os.environ | hidden) as server:
        assert "game 1:" in run("connect", "entries/mine", server.address, "--against", "fox", "--games", 1).stderr
    assert "room for 9,000 bots" in server.log
