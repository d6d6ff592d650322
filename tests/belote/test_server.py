"""The Belote mode, through real sockets."""

import select
import socket
from contextlib import suppress

import trio

from arena.server import referee as transport
from arena.server.log import open_log
from arena.server.server import open_server
from arena.server.settings import Settings
from tests.belote.deals import CLEAN, EXAMPLE, VECTORS, text
from tests.belote.running import answers
from tests.support import Client, meanwhile, posix_only

DEAL = text(CLEAN["in"]).encode()


def ready(server):
    client = server.connect()
    client.send("BELOTE")
    assert client.read() == "READY"
    return client


def rest(client):
    return list(iter(client.read, ""))


def flood(client, data):
    """Send `data` again and again, reading nothing, until the server stops taking it. Returns the bytes sent."""
    client.socket.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 16384)
    sent, patience = 0, client.socket.gettimeout()
    client.socket.setblocking(False)
    while select.select([], [client.socket], [], 0.4)[1]:
        assert sent < 50_000_000, "the server never slowed us"
        with suppress(BlockingIOError):
            sent += client.socket.send(data[sent % len(data) :])
    client.socket.settimeout(patience)
    return sent


def test_every_vector_a_trick_at_a_time(server):
    client = ready(server)
    for vector in VECTORS:
        header, *tricks = vector["in"]
        client.send(header)
        heard = []
        for trick in tricks:
            client.send(trick)
            heard.append(client.read())
        if vector["culprit"]:
            error, *skipped = heard[len(vector["out"]) :]
            assert error.startswith(f"ERROR {vector['kind']} player {vector['culprit']} should not have any ")
            assert all(line.startswith("ERROR skipped ") for line in skipped)
            assert heard[: len(vector["out"])] == vector["out"]
        else:
            assert [*heard, client.read()] == vector["out"]
    client.send("QUIT")
    assert rest(client) == ["BYE done"]


def test_a_client_that_closes_its_sending_side_gets_every_answer(server):
    client = server.connect()
    client.send(b"belote\r\n" + DEAL * 300 + b"s 2\nQh 8h Ah 9h")
    client.socket.shutdown(socket.SHUT_WR)
    *lines, cut, last = rest(client)
    assert lines == ["READY", *CLEAN["out"] * 300, "14 0 3"]
    assert (cut.split()[1], last) == ("incomplete", "BYE done")


def test_a_client_that_sends_faster_than_it_reads_is_slowed_and_loses_nothing(server):
    client, deal = ready(server), b"s 2\n" + b"\1" * 20 + b"\n"  # short to send, and long to answer
    sent = flood(client, deal * 1000)

    other = ready(server)
    for line, expected in answers(CLEAN):
        other.send(line)
        assert [other.read() for _ in expected] == expected

    sending = meanwhile(client.send, deal[sent % len(deal) :] + DEAL + b"QUIT\n")
    lines = rest(client)
    sending.result()
    count = sent // len(deal) + 1
    assert [line.split(" ", 2)[1] for line in lines[:count]] == ["length"] * count
    assert lines[count:] == [*CLEAN["out"], "BYE done"]


def test_hearts_is_played_beside_a_stream_that_is_then_reset(server):
    stream = ready(server)
    stream.send(DEAL * 500)
    assert server.connect("beside games=1 against=duck").play_to("END")
    assert stream.read() == CLEAN["out"][0]
    stream.reset()
    assert ready(server)


def test_a_long_line_is_refused_before_it_ends(server):
    client = ready(server)
    client.send(b"x" * 1025)
    assert client.read().startswith("ERROR too-long ")
    client.send(b"x" * 100_000 + b"\n" + DEAL + b"QUIT\n")
    assert rest(client) == [*CLEAN["out"], "BYE done"]


def test_an_unknown_field_is_refused(server):
    client = server.connect()
    client.send("BELOTE early=1")
    assert [line.split()[:2] for line in rest(client)] == [["BYE", "unsupported"]]


@posix_only
def test_the_log_has_whole_lines_and_a_stopping_server_says_so(serve):
    server = serve("--log-wire")
    client = ready(server)
    client.send(DEAL * 20 + EXAMPLE.encode())
    client.wait_for("ERROR revoke")
    server.process.terminate()
    assert rest(client) == ["BYE shutdown the server is stopping"]
    client.close()
    assert server.process.wait() == 0
    logged = [line.partition("#1 < ")[2] for line in server.log.splitlines() if "#1 < " in line]
    assert logged == ["BELOTE", *CLEAN["in"] * 20, *EXAMPLE.splitlines()]


async def test_a_silent_client_is_sent_away(tmp_path, monkeypatch):
    monkeypatch.setattr(transport, "IDLE_SECONDS", 0.05)

    def stay_silent(port):
        client = Client(port)
        client.send("BELOTE")
        lines = rest(client)
        client.close()
        return lines

    with open_log() as log:
        async with open_server(Settings(tmp_path / "arena.db", port=0), log) as server:
            lines = await trio.to_thread.run_sync(stay_silent, server.endpoint.port)
    assert lines == ["ARENA 1", "READY", "BYE idle nothing came for 0.05 s; connect again"]
