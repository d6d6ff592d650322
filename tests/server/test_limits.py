"""The limits of a server, and of the commands that talk to one, at each and one past it."""

import shutil
import socket
from contextlib import closing, nullcontext
from types import SimpleNamespace

import pytest

from arena.client.connection import Endpoint
from arena.core.errors import ArenaError
from arena.results.store import sanctions
from arena.results.store.database import Database
from arena.results.store.runs import start_run
from arena.server import access
from arena.server.recorder import Recorder
from arena.workbench import connect
from tests.fake_time import World
from tests.support import arena, linux_only

NINE_RULES = ["plain", "belote", "standard", "pass", "jack", "no-tricks", "any-club", "spare-queen", "pass,jack"]


@pytest.fixture
def world(tmp_path):
    with closing(World(tmp_path / "a.db", fill_after=999)) as made:
        yield made


@pytest.fixture
def database(tmp_path):
    with Database(tmp_path / "a.db", "write") as opened:
        yield opened


@pytest.mark.slow
def test_lobbies(serve, tmp_path):
    flags = [f"--rules={rules}" for rules in NINE_RULES]
    assert serve(*flags[:8]).connect(f"a rules={NINE_RULES[7]}")
    assert " 8 " in arena("serve", "--port", 0, "--no-web", *flags, cwd=tmp_path, status=2).stderr


def test_a_draws_wait_for_newcomers(world):
    for number in range(16):
        assert not world.tables.live
        world.connect(f"p{number}")
        world.wait(1 / 16)
    assert len(world.tables.live) == 4


def test_quit_after_game(world):
    """Each adds 1 to the count, and 0.01 for each of its 15 bytes."""
    far = world.connect("a against=duck")
    for _ in range(int(1000 / 1.15) + 1):
        assert not far.said("BYE")
        far.send("QUIT after=game")
        world.reactor.read()
    assert far.said("BYE flood")


@pytest.mark.parametrize("seconds", [10, 11])
def test_the_wait_of_kick(database, monkeypatch, seconds):
    """The clock reads this at the command's first look, and the server answers before its second."""

    def answer(_):
        ((kick_id, _),) = sanctions.kicks_after(database, 0)
        sanctions.answer_kick(database, kick_id, 2)

    monkeypatch.setattr(access, "time", SimpleNamespace(monotonic=iter([0, seconds]).__next__, sleep=answer))
    with pytest.raises(ArenaError, match="10 s") if seconds > 10 else nullcontext():
        assert access.kick(database, "rude") == 2
    assert not sanctions.kicks_after(database, 0)


async def test_free_space_for_the_health_check(database, monkeypatch, mock_clock):
    disk = SimpleNamespace(free=1 << 20)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: disk)
    recorder = Recorder(database, start_run(database, "serve", b"", {}), len)
    assert await recorder.is_healthy()
    disk.free -= 1
    mock_clock.jump(63 / 64)
    assert await recorder.is_healthy()
    mock_clock.jump(1 / 64)
    assert not await recorder.is_healthy()


def test_the_pauses_of_connect_forever(monkeypatch):
    pauses, bot = [], connect.RemoteBot(None, None, "a", {}, 0)
    monkeypatch.setattr(connect, "time", SimpleNamespace(sleep=pauses.append))
    monkeypatch.setattr(connect, "random", SimpleNamespace(uniform=max))
    for _ in range(7):
        bot._wait("")
    assert pauses == [0.25, 0.75, 1.75, 3.75, 5, 5, 5]


@linux_only
def test_a_client_has_the_kernel_give_up_on_a_silent_machine():
    with socket.create_server(("127.0.0.1", 0)) as listener, Endpoint(*listener.getsockname()).connect() as sock:
        options = socket.TCP_KEEPIDLE, socket.TCP_KEEPINTVL, socket.TCP_KEEPCNT
        idle, interval, probes = (sock.getsockopt(socket.IPPROTO_TCP, option) for option in options)
        assert sock.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE) and idle + interval * probes == 60
