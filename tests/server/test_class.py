"""A server for a class: the roster and TLS."""

import csv
import io
import re

import pytest
import trustme

from arena.errors import ArenaError
from arena.server.class_list import read_class_list
from tests.support import Client, arena, exported, until


def tokens(done):
    return {row["name"]: row["token"] for row in csv.DictReader(io.StringIO(done.stdout))}


def answer(server, hello):
    client = server.connect()
    client.send(hello)
    return " ".join(client.read().split()[:2])


def test_with_a_roster_nobody_plays_under_anothers_name(serve):
    server = serve("--log-wire")
    made = tokens(arena("roster", "add", "red", "blue", "--db", server.db))
    assert answer(server, f"HELLO RED token={made['red']} table=t") == "WELCOME RED"
    assert answer(server, f"BELOTE token={made['red']}") == "READY"
    for hello in ("HELLO red", f"HELLO red token={made['blue']}", f"HELLO green token={made['blue']}", "BELOTE"):
        assert answer(server, hello) == "BYE token"

    playing = server.connect(f"blue token={made['blue']} against=duck ms=60000")
    arena("roster", "revoke", "red", "blue", "--db", server.db)
    assert playing.play_to("BYE").startswith("BYE token")
    assert answer(server, "HELLO anyone") == "BYE token"
    assert arena("roster", "list", "--db", server.db).stdout == "name,status\nblue,revoked\nred,revoked\n"
    server.stop()
    kept = b"".join(path.read_bytes() for path in server.db.parent.iterdir())
    assert not any(token[6:].encode() in kept for token in made.values())


def test_a_class_list_as_excel_saves_it(tmp_path):
    listed = tmp_path / "class.csv"
    listed.write_bytes("Group B\r\nNom;Prénom;Note\r\nÉquipe;Rouge;12,5\r\n=cmd;Bleu;9\r\n;;\r\n".encode("cp1252"))
    done = arena("roster", "import", listed, "--db", tmp_path / "a.db")
    assert list(tokens(done)) == ["Rouge-Equipe", "Bleu-cmd"]
    again = arena("roster", "import", listed, "--db", tmp_path / "a.db")
    assert not tokens(again) and "tokens unchanged" in again.stderr


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("red\nblue\n", None),
        ("Name\nred\n\nblue", None),
        ("sep=|\nid|username\n1|red\n2|blue\n", None),
        ("Mark\tE-mail\n1\tred@example.org\n2\tblue@example.org\n", None),
        ('x,Side\n"1,5",red\n2,blue\n', "side"),
        ("1,red\n2,blue\n", "2"),
        ("name,mark\nred,1\nblue,2\nTotal,3\n", None),
    ],
)
def test_class_lists(text, column):
    assert list(read_class_list(text, column).names) == ["red", "blue"]


def test_everyone_in_a_canvas_gradebook_keeps_a_name():
    long = "Wolfeschlegelsteinhausenbergerdorff"
    people = ["Łukasz Søren", "Иван Петров", "王伟", "王玮", "Zoe\u0308 O’Neil", f"{long} A", f"{long} B"]
    rows = ["Student,ID,Hearts (7)", ",,Manual Posting", "    Points Possible,,10"]
    rows += [f"{name},{number}," for number, name in enumerate(people)] + ['"Student, Test",99,']
    names, source, _ = read_class_list("\n".join(rows))
    assert list(names.values()) == people and source.count("Canvas") == 3
    assert [re.sub("-[0-9a-f]{6}$", "#", name) for name in names] == [
        *("Lukasz-Soren", "Ivan-Petrov", "WangWei#", "WangWei#", "Zoe-ONeil"),
        *[f"{long[:25]}#"] * 2,
    ]
    assert read_class_list("\n".join(rows[:1] + rows[:2:-1])).names == names


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name\nred\nRED\n", "lines 2 and 3 both give"),
        ("name,mark\nred,1\n,2\n", "line 3: there is no name"),
        ("name\n?!\n", "gives no name"),
        ("1,red\n2,blue\n", "give --column a heading or number"),
        ('name\n"red\n', "check its quotes"),
        ("", "lists 0 names"),
    ],
)
def test_a_class_list_is_never_misread(text, cause):
    with pytest.raises(ArenaError, match=cause):
        read_class_list(text)


def test_tls_is_spoken_and_verified(serve, tmp_path):
    authority, trusted, certificate = trustme.CA(), tmp_path / "ca.pem", tmp_path / "server.pem"
    authority.cert_pem.write_to_path(trusted)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(certificate)
    server = serve("--certificate", certificate)
    arena("connect", "fox", server.address, "--trust", trusted, "--against", "duck", "--games", 1)
    assert [game["faults"] for game in exported(server.db)] == [[]]
    assert "cannot trust" in arena("connect", "fox", server.address, "--tls", status=2).stderr
    plain = Client(server.port)
    plain.send("HELLO plain")
    assert plain.wait_for("BYE").startswith("BYE tls")
    plain.close()
    until(lambda: "did not finish the TLS handshake" in server.log)
    assert "PEM" in arena("serve", "--certificate", trusted, "--db", tmp_path / "b.db", status=2).stderr


async def test_a_warning_beyond_loopback_with_no_roster(tmp_path, monkeypatch):
    from arena.server import server
    from arena.server.settings import Settings

    monkeypatch.setattr(server, "is_loopback", lambda host: False)
    log = []
    async with server.open_server(Settings(tmp_path / "a.db", port=0), log.append):
        assert any("no roster" in line for line in log)
