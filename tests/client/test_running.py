import socket
import subprocess
import sys

from arena.client.connection import Connection, Endpoint
from arena.client.running import play
from arena.results.records.replay import transcript
from arena.results.store.games import find_game
from tests.named import SIMPLE_BOTS
from tests.proxy import Proxy
from tests.support import ROOT, arena, exported, meanwhile


def python(*arguments):
    return subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, input="", timeout=60)


def test_four_separate_processes_finish_a_game(serve, tmp_path):
    server = serve("--fill-after", 60)
    own = tmp_path / "own.py"
    own.write_text(f"from arena.client import *\nclass Own(Player): pass\nrun(Own, {server.address!r}, games=1)")
    bots = [
        meanwhile(python, own),
        meanwhile(python, "-S", ROOT / "bots/python/bare_socket.py", server.address, "bare", "games=1"),
        meanwhile(arena, "connect", "fox", server.address, "--games", 1),
        meanwhile(arena, "connect", ROOT / "bots/python/bot.py", server.address, "--games", 1),
    ]
    assert [bot.result().returncode for bot in bots] == [0] * 4
    (game,) = exported(server.db)
    assert (sorted(game["players"]), game["faults"], game["rated"]) == (["Own", "bare", "bot", "my-fox"], [], True)


def test_the_bare_bot_is_short():
    assert len((ROOT / "bots/python/bare_socket.py").read_text().splitlines()) <= 25


def test_drops_are_resumed_without_the_bot_noticing(serve):
    server, heard = serve(), []
    with Proxy(server.port, cut=0.03) as proxy:
        with Connection(Endpoint.parse(proxy.address), "steady", {"against": "duck", "games": 1}) as connection:
            play(SIMPLE_BOTS["fox"], (heard.append(line) or line for line in connection.lines()), connection.send)
        assert proxy.cuts > 2
    game = find_game("1", server.db)
    assert not game.faults and not game.forfeits
    assert [line.split(" ms=")[0] for line in heard[1:-1]] == [line.split(" ms=")[0] for line, _ in transcript(game, 0)]


def test_connect_carries_a_program_through_drops(serve):
    server = serve()
    with Proxy(server.port, cut=0.03) as proxy:
        arena("connect", ROOT / "bots/python/bot.py", proxy.address, "--games", 2, "--against", "fox")
        assert proxy.cuts > 2
    assert [(game["faults"], game["forfeits"]) for game in exported(server.db)] == [([], [])] * 2


def test_an_exception_shows_the_bots_own_traceback_and_the_position(server, tmp_path):
    bot = tmp_path / "oops.py"
    bot.write_text(
        "from arena.client import *\n"
        "class Oops(Player):\n"
        "    def follow(self, trick, legal): return 1 / 0\n"
        f"run(Oops, {server.address!r}, against='duck')"
    )
    done = python(bot)
    assert done.returncode == 1
    assert all(
        part in done.stderr for part in ('oops.py", line 3', "ZeroDivisionError", "The position: seat 0", "legal")
    )
    assert "driver.py" not in done.stderr


def test_a_server_that_is_not_there():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        done = arena("connect", "duck", f"127.0.0.1:{closed.getsockname()[1]}", status=2)
    assert done.stderr.count("\n") == 1
    assert "cannot reach" in done.stderr and "arena serve" in done.stderr


def test_a_hearts_bot_that_the_arena_starts_loads_none_of_the_slow_modules():
    """A contest starts four bots for each game, so every millisecond of an import counts."""
    script = "import sys, arena.client.starting; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-S", "-c", script], capture_output=True, text=True, cwd=ROOT
    ).stdout.split()
    assert "arena.core.bots.driver" in loaded
    assert not {"typing", "re", "pathlib", "enum", "socket", "dataclasses", "random"} & set(loaded)
