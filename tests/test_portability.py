"""What Windows lacks is taken away, and a Python bot's whole way is walked. This stands in for no real Windows."""

import ast
import json
import os
import socket

import pytest
import trio
import trio.testing

from arena.cli.main import expand_wildcards
from arena.client import connection
from arena.server.net.reactor import Reactor
from tests import portable
from tests.bots import write_bot
from tests.portable import POSIX_MODULES, POSIX_NAMES
from tests.support import ROOT, Server, arena, first_legal, linux_only


def test_posix_only_calls_are_in_one_module():
    users = set()
    for path in ROOT.glob("arena/**/*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            imported = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            if {getattr(node, "module", None), *imported} & set(POSIX_MODULES) or getattr(
                node, "attr", None
            ) in POSIX_NAMES:
                users.add(path.relative_to(ROOT).as_posix())
    assert {user for user in users if not user.startswith("arena/launch/keeper/")} == {"arena/core/system.py"}


@linux_only
@pytest.mark.slow
def test_with_posix_hidden(tmp_path):
    hidden = portable.environment(tmp_path / "site")

    def run(*words):
        return arena(*words, cwd=tmp_path, env=hidden)

    run("new", "python", "entries/mine")
    assert "✗" not in run("check", "entries/mine").stdout
    assert (
        json.loads(run("match", "entries/mine", "--games", 2, "--jobs", 1, "--json").stdout)["bots"][0]["forfeits"] == 0
    )
    (tmp_path / "c.toml").write_text('folder = "entries"\ngames = 4')
    assert "needs Linux" in arena("contest", "c.toml", "--db", "c.db", cwd=tmp_path, env=hidden, status=2).stderr
    contest = run("contest", "c.toml", "--json", "--db", "c.db", "--no-sandbox")
    assert json.loads(contest.stdout)["standings"][0]["forfeits"] == 0
    with Server(tmp_path, web=True, env=os.environ | hidden) as server:
        assert "game 1:" in run("connect", "entries/mine", server.address, "--against", "fox", "--games", 1).stderr
    assert "room for 9,000 bots" in server.log


@linux_only
@pytest.mark.slow
def test_broken_bots_with_posix_hidden(tmp_path):
    hidden = portable.environment(tmp_path / "site")
    (entries := tmp_path / "entries").mkdir()
    bots = [
        write_bot(entries, "syntax", start="def"),
        write_bot(entries, "closes", hello="os.close(1); time.sleep(60)"),
        write_bot(entries, "crashes", think="assert turn != '20'"),
        write_bot(entries, "sound"),
    ]
    match = arena("match", *bots, "--games", 3, "--jobs", 1, "--json", env=hidden)
    assert [bot["forfeits"] for bot in json.loads(match.stdout)["bots"]] == [3, 3, 3, 0]
    assert "SyntaxError" in match.stderr and "trio" not in match.stderr
    (tmp_path / "c.toml").write_text('folder = "entries"\ngames = 4')
    result = json.loads(arena("contest", "c.toml", "--json", "--no-sandbox", cwd=tmp_path, env=hidden).stdout)
    assert list(result["left_out"]) == ["closes", "syntax"]
    assert [(row["name"], row["forfeits"]) for row in result["standings"]] == [("sound", 0), ("crashes", 4)]


@pytest.mark.parametrize("at_once", [True, False], ids=["before it waits", "in its callback"])
async def test_the_portable_watcher_lets_go_of_a_closed_descriptor(nursery, at_once):
    reactor, (ours, theirs), closed = Reactor(nursery), socket.socketpair(), []

    def close():
        reactor.unwatch(ours.fileno())
        closed.append(ours.close())

    with theirs:
        theirs.send(b"x")
        reactor.watch(ours.fileno(), close)
        if at_once:
            close()
        await trio.testing.wait_all_tasks_blocked(0.05)
    assert len(closed) == 1


def test_a_client_that_waits_in_slices_as_on_windows_plays_a_game(server, monkeypatch):
    monkeypatch.setattr(connection, "CTRL_C_SECONDS", 0.001)
    with connection.Connection(
        connection.Endpoint.parse(server.address), "sliced", {"against": "duck", "games": 1}
    ) as link:
        for line in link.lines():
            if "legal=" in line:
                link.send(f"{first_legal(line)}\n")
    assert line == "BYE done\n"


def test_wildcards(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("b[1].py", "a.py", "c.txt"):
        (tmp_path / name).touch()
    assert expand_wildcards(["*.py", "b[1].p?", "*.rs", "fox"]) == ["a.py", "b[1].py", "b[1].py", "*.rs", "fox"]
