"""Spectators that are deaf, rude or too many."""

import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

import pytest
import trio
import trio.testing

from arena.core.errors import ArenaError
from arena.web import connections, viewer
from arena.web.guard import TokenBucket
from tests.support import PATIENCE, until
from tests.web.viewing import Stream, api, deaf_spectator, request


def beside_a_viewer(db, test):
    """Run `test(url)` on a thread, with the viewer in this process so that its limits can be made small."""
    notes = []

    async def main():
        async with viewer.open_viewer(db, "127.0.0.1", 0, notes.append) as url:
            await trio.to_thread.run_sync(test, url)

    trio.run(main)
    assert notes == []


def test_a_deaf_spectator_delays_neither_a_game_nor_shutdown(serve):
    server = serve(web=True)
    with deaf_spectator(server.url), Stream(server.url):
        assert server.connect("alice against=duck games=1").play_to("END")
        assert api(server.url, "games/1")["players"][0] == "alice"
        started = time.monotonic()
        server.stop()
        assert time.monotonic() - started < connections.STALL_SECONDS / 2


def test_a_deaf_spectator_is_dropped_and_its_place_is_given_to_the_next(contest, monkeypatch):
    monkeypatch.setattr(connections, "STALL_SECONDS", 0.5)
    monkeypatch.setattr(viewer, "MOST_CONNECTIONS", 1)
    monkeypatch.setattr(viewer, "FEWEST_CONNECTIONS", 1)

    def test(url):
        with deaf_spectator(url) as deaf:
            assert request(url, "icon.svg").status == 200
            received = b""
            with suppress(ConnectionError):
                deaf.settimeout(PATIENCE)
                deaf.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 20)
                while data := deaf.recv(1 << 20):
                    received += data
            assert received.count(b"HTTP/1.1 200") < 90

    beside_a_viewer(contest, test)


def test_spectators_beyond_the_limit_are_told_and_pages_still_answer(contest, monkeypatch):
    monkeypatch.setattr(viewer, "MOST_CONNECTIONS", 9)

    def status_of_a_stream(url):
        with Stream(url) as stream:
            return stream.response.status

    def test(url):
        with ExitStack() as stack:
            assert [stack.enter_context(Stream(url)).response.status for _ in range(6)] == [200] * 6
            assert "has its 6 spectators" in request(url, "api/events").json["error"]
            assert api(url, "games/1")["id"] == 1
        until(lambda: status_of_a_stream(url) == 200)

    beside_a_viewer(contest, test)


@pytest.mark.parametrize(
    "nonsense",
    [
        b"HELLO alice\n\n",
        b"GET /\xff HTTP/1.1\r\nHost: localhost\r\n\r\n",
        b"GET / HTTP/1.1\r\nHost: localhost\r\nCookie: " + b"x" * 100_000,
        b"GET / HTTP/1.1\r\nHost: localhost\r\nUpgrade: h2c\r\nHTTP2-Settings: \xff\r\n\r\n",
        b"GET / HTTP/1.1\r\nHost: localhost\r\nConnection: upgrade\r\nUpgrade: websocket\r\n"
        b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n",
        b"POST / HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n" + b"1\r\nx\r\n" * 100,
    ],
    ids=["a bot", "not ascii", "a long header", "bad http/2", "a websocket", "a body"],
)
def test_nonsense_ends_only_its_own_connection(contest_url, nonsense):
    place = urlsplit(contest_url)
    with socket.create_connection((place.hostname, place.port)) as sock, suppress(ConnectionError):
        sock.sendall(nonsense)
        assert api(contest_url, "games/1")["id"] == 1
    assert api(contest_url, "games/2")["id"] == 2


@pytest.mark.parametrize("change", ["TCPServer", "TCPServer.run", "TCPServer.protocol_send"])
def test_a_change_in_hypercorns_private_parts_stops_the_viewer_with_the_reason(contest, monkeypatch, change):
    monkeypatch.delattr(f"hypercorn.trio.tcp_server.{change}")
    with pytest.raises(ArenaError, match="does not work with Hypercorn"):
        beside_a_viewer(contest, print)


def test_an_allowance_gives_its_burst_and_then_its_rate():
    async def times():
        allowance, found = TokenBucket(per_second=2, burst=4), []
        for _ in range(7):
            allowance.spend(1)
            await allowance.wait()
            found.append(trio.current_time())
        return found

    assert trio.run(times, clock=trio.testing.MockClock(autojump_threshold=0)) == [0, 0, 0, 0, 0.5, 1, 1.5]


def test_a_viewer_that_nobody_has_opened_loads_no_statistics():
    script = "import sys, arena.web.viewer; print(sorted({'numpy', 'scipy'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
