"""One bot can spoil only its own seat."""

import socket
from contextlib import suppress

import pytest

from arena.core.protocol.lines import parse_notice
from arena.results.store.games import find_game
from tests.support import Server, first_legal, meanwhile


@pytest.fixture(scope="module")
def brisk(tmp_path_factory):
    """Honest bots ask for a longer clock than this."""
    with Server(tmp_path_factory.mktemp("brisk"), "--move-ms", 100, "--bank-ms", 0) as server:
        yield server


def illegal_card(bad):
    hand = bad.wait_for("HAND").split()
    bad.prompt()
    bad.send(f"PLAY 1 {next(rank + suit for rank in 'AKQJ' for suit in 'cdhs' if rank + suit not in hand)}")
    assert "rule=not-in-hand" in bad.wait_for("FAULT 1 illegal")


def two_answers(bad):
    bad.send(f"{(answer := first_legal(bad.prompt()))}\n{answer}")
    assert bad.wait_for("ERROR").startswith("ERROR turn")


def debug_prints(bad):
    prompt = bad.prompt()
    bad.send("\x1b[2J thinking\n" * 9 + first_legal(prompt))
    bad.prompt()
    assert len(bad.said("ERROR syntax")) == 3
    assert "standard error" in bad.said("ERROR")[0] and "\x1b" not in bad.said("ERROR")[0]


def not_utf8(bad):
    bad.send(b"\xff\xfe\x00\n")
    assert "UTF-8" in bad.wait_for("ERROR syntax")


def byte_at_a_time(bad):
    for byte in f"{first_legal(bad.prompt())}\r\n".encode():
        bad.send(bytes([byte]))
    bad.prompt()
    assert not bad.said("ERROR", "FAULT")


def endless_line(bad):
    with suppress(OSError):
        bad.send(b"x" * 300_000)
    assert "1024 bytes" in bad.wait_for("ERROR syntax")
    assert bad.wait_for("BYE").startswith("BYE flood")


def flood(bad):
    with suppress(OSError):
        bad.send(b"PLAY 999 2c\n" * 5000)
    assert bad.wait_for("BYE").startswith("BYE flood")


def timed_late_answer(bad):
    prompt = bad.prompt()
    bad.wait_for("FAULT 1 timeout")
    bad.send(first_legal(prompt))
    assert bad.wait_for("ERROR").startswith("ERROR turn")


def timed_no_newline(bad):
    bad.send(first_legal(bad.prompt()).encode())
    assert "newline" in bad.wait_for("ERROR syntax")


def timed_half_close(bad):
    bad.socket.shutdown(socket.SHUT_WR)
    assert bad.wait_for("BYE").startswith("BYE dropped")


def timed_reset(bad):
    bad.prompt()
    bad.reset()


def timed_never_reads(bad):
    pass


MISCHIEF = [illegal_card, two_answers, debug_prints, not_utf8, byte_at_a_time, endless_line, flood]
MISCHIEF += [timed_late_answer, timed_no_newline, timed_half_close, timed_reset, timed_never_reads]


@pytest.mark.parametrize("mischief", MISCHIEF)
def test_the_other_three_finish_the_game(brisk, mischief):
    table, timed = mischief.__name__, mischief.__name__.startswith("timed")
    honest = [brisk.connect(f"p{seat} table={table} games=1 ms=60000") for seat in range(3)]
    playing = [meanwhile(client.play_to, "BYE") for client in honest]
    bad = brisk.connect(f"bad table={table} games=1" + " ms=60000" * (not timed))
    mischief(bad)
    if not timed:
        with suppress(OSError):
            bad.send("QUIT")
    assert [each.result() for each in playing] == ["BYE done"] * 3
    game = find_game(parse_notice(honest[0].said("GAME")[0])[2]["id"], brisk.db)
    assert {event.seat for event in [*game.faults, *game.forfeits]} == {3}


@pytest.mark.parametrize(
    ("data", "goodbye"),
    [
        (b"POST / HTTP/1.1\r\nHost: x\r\n\r\nHELLO smuggled\n", "BYE http"),
        (b"\x16\x03\x01\x02\x00\x01", "BYE tls"),
        (b"HELLO fox\n", "BYE name"),
        (b"HELLO a against=duk\n", "BYE field no house bot is called 'duk'; choose from random, duck"),
        (b"BELOTE colour=red\n", "BYE unsupported"),
        (b"QUIT\n", "BYE done"),
    ],
)
def test_a_wrong_first_line(server, data, goodbye):
    client = server.connect()
    client.send(data)
    assert client.read().startswith(goodbye)
    assert client.read() == ""


def test_stray_lines_before_hello_are_survived(server):
    client = server.connect()
    client.send(b"\xef\xbb\xbf# note\r\n\r\nloading\r\nPLAY 1 2c\r\nhello\tlate  against=DUCK\r\n")
    assert [client.read().split()[:2] for _ in range(3)] == [["ERROR", "syntax"]] * 2 + [["WELCOME", "late"]]
