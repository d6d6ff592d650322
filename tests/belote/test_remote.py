"""`arena belote --server`, and the example client."""

import socket
import subprocess
import sys

import pytest
import trustme

from arena.results.store.database import Database
from tests import rosters
from tests.belote.deals import CLEAN, EXAMPLE, EXAMPLE_ERROR, EXAMPLE_OUT, VECTORS, text
from tests.belote.running import COMMAND, answers, at_terminal, belote, started
from tests.support import PATIENCE, ROOT, meanwhile

DEAL, SCORES = text(CLEAN["in"]), text(CLEAN["out"])
ALL_DEALS, ALL_SCORES = ("".join(text(vector[key]) for vector in VECTORS) for key in ("in", "out"))
EXAMPLE_CLIENT = [sys.executable, ROOT / "bots" / "belote" / "client.py"]

INPUTS = {
    "the vectors": EXAMPLE + ALL_DEALS,
    "nothing": "",
    "comments alone": "# nothing\n\n",
    "a title alone": "Friday at the club\n\n",
    "titles": "Friday at the club\n\nDeal 1\n" + EXAMPLE,
    "too many titles": "Friday at the club\n" * 11 + DEAL,
    "windows": ("Soirée\n" + EXAMPLE.replace("h", "♥")).replace("\n", "\r\n").encode("utf-16"),
    "cut short": "s 2\nQh 8h Ah 9h\n" + DEAL + "s 2\nQh 8h Ah 9h",
    "errors after errors": EXAMPLE + "Qc 8c Ac 9c\nz 1\nQh 8h Ah 9h\n" + DEAL + "Qh 8h Ah 9h\n",
    "awkward text": "s 2\nDh 8h Ah 9h\ns 2\n\x1b[2J 8h Ah 9h!\nx! 1\n",
    "no text": b"PK\3\4\x14\0\0\0\x08\0",
}


@pytest.mark.parametrize("name", INPUTS)
def test_the_output_and_the_status_are_those_of_the_local_command(server, name):
    assert belote("--server", server.address, input=INPUTS[name]) == belote(input=INPUTS[name])


def test_each_file_stands_alone(server, tmp_path):
    short, whole = tmp_path / "short.txt", tmp_path / "whole.txt"
    short.write_text(text(CLEAN["in"][:2]))
    whole.write_text(DEAL)
    files = short, whole, "-", short, tmp_path / "none.txt"
    assert belote("--server", server.address, *files, input=DEAL) == belote(*files, input=DEAL)


@pytest.mark.parametrize("line", ["quit", "x" * 100_000], ids=["quit", "long"])
def test_no_line_of_a_file_ends_the_call(server, line):
    source = f"{DEAL}{line}\n{DEAL}"
    assert belote("--server", server.address, input=source)[:2] == belote(input=source)[:2] == (1, SCORES * 2)


@pytest.mark.parametrize("command", [[*COMMAND, "--server"], EXAMPLE_CLIENT], ids=["command", "example"])
def test_a_pipe_is_answered_a_trick_at_a_time_and_then_in_bulk(server, command):
    with started([*command, server.address]) as process:
        for line, expected in answers(CLEAN):
            process.stdin.write(line.encode() + b"\n")
            assert [process.stdout.readline().decode().rstrip() for _ in expected] == expected
        out, err = process.communicate((EXAMPLE + ALL_DEALS).encode())
    assert (process.returncode, out.decode().splitlines()) == (1, (EXAMPLE_OUT + ALL_SCORES).splitlines())
    assert err.decode().startswith(EXAMPLE_ERROR)


def test_at_a_terminal_quit_leaves(server):
    status, out, err = at_terminal([*CLEAN["in"], "quit"], "--server", server.address)
    assert (status, out, err[:14]) == (0, SCORES, "Type the trump")


def test_a_roster_wants_a_token(serve, monkeypatch):
    server, tokens = serve(), {}
    with Database(server.db, "write") as database:
        tokens.update(rosters.issue(database, ["alice"]))
    flags = "--server", server.address
    for wrong in [(), ("--token", "arena_0"), ("--token", "a b")]:
        result = belote(*flags, *wrong, input=DEAL)
        assert result[:2] == (2, "")
        assert "$ARENA_TOKEN" in result.err
    assert belote(*flags, "--token", tokens["alice"], input=DEAL) == (0, SCORES, "")

    def example():
        done = subprocess.run([*EXAMPLE_CLIENT, server.address], input=DEAL, capture_output=True, text=True)
        return done.returncode, done.stdout

    assert example() == (2, "")
    monkeypatch.setenv("ARENA_TOKEN", tokens["alice"])
    assert belote(*flags, input=DEAL)[:2] == example() == (0, SCORES)
    assert tokens["alice"] not in server.log


def test_tls(serve, tmp_path):
    authority, trusted, certificate = trustme.CA(), tmp_path / "ca.pem", tmp_path / "server.pem"
    authority.cert_pem.write_to_path(trusted)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(certificate)
    flags = "--server", serve("--certificate", certificate).address
    assert belote(*flags, "--trust", trusted, input=ALL_DEALS * 10)[:2] == (1, ALL_SCORES * 10)
    for wrong, message in [((), "speaks only TLS"), (("--tls",), "cannot trust")]:
        result = belote(*flags, *wrong, input=DEAL)
        assert result[:2] == (2, "")
        assert message in result.err


def against(play, source):
    """Run the command against a mock server. `play` gets the connection after `BELOTE` has been read from it."""

    def answer():
        with listener.accept()[0] as sock:
            sock.settimeout(PATIENCE)
            assert sock.recv(7, socket.MSG_WAITALL) == b"BELOTE\n"
            play(sock)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        for buffer in (socket.SO_RCVBUF, socket.SO_SNDBUF):
            listener.setsockopt(socket.SOL_SOCKET, buffer, 65536)
        mock = meanwhile(answer)
        result = belote("--server", listener.getsockname()[1], input=source)
        mock.result()
    return result


def test_a_server_that_stops_reading_until_it_is_heard_causes_no_deadlock():
    size = 8_000_000  # each way, and more than the sockets hold

    def play(sock):
        sock.sendall(b"READY\n" + (b"NEWS " + b"x" * 994 + b"\n") * (size // 1000))
        with sock.makefile("rb") as lines:
            assert b"QUIT\n" in lines
        sock.sendall(b"14 0 3\nBYE done\n")

    assert against(play, "s 2\n" + ("#" * 999 + "\n") * (size // 1000)) == (0, "14 0 3\n", "")


@pytest.mark.parametrize(
    ("said", "out", "message"),
    [
        (b"HTTP/1.1 400 Bad Request\r\n", "", "did not say READY"),
        (b"READY\n14 0 3\n14 1", "14 0 3\n", "before its last answer"),
        (b"READY\nERROR odd \x1b[2J\nBYE shutdown \x1b[2J\n", "", "said goodbye (shutdown): \\x1b[2J"),
    ],
    ids=["stranger", "lost", "stopping"],
)
def test_a_server_that_leaves_early_is_no_success(said, out, message):
    def play(sock):
        sock.sendall(said)
        sock.shutdown(socket.SHUT_WR)
        while sock.recv(1000):
            pass

    result = against(play, DEAL)
    assert result[:2] == (2, out)
    assert message in result.err
    assert "\x1b" not in result.err


def test_flags_that_do_not_go_together(server):
    for flags in [["--json"], ["--early"], ["--strict"], ["--expect", "-"]]:
        assert "need the local referee" in belote("--server", server.address, *flags).err
    assert belote("--tls") == (2, "", "arena: --token, --tls and --trust are for a server; add --server HOST:PORT\n")
    assert "is not a server's address" in belote("--server", "127.0.0.1:99999").err
