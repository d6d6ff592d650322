"""What `detail=1` adds to the wire, and that nobody else hears any of it."""

import os
import signal

import pytest

from arena.core.protocol.lines import parse_notice
from arena.core.registry import GAME_VERBS
from tests.support import arena, exported, first_legal, posix_only

NEW_WORDS = ("CARD ", "INCIDENT ", "TABLE ", "barred=")


@pytest.mark.parametrize("rules", ["standard", "belote"])
def test_each_card_is_told_as_it_falls_and_each_barred_card_has_its_rule(serve, rules):
    server = serve()
    client = server.connect(f"alice against=fox games=1 detail=1 answers=PASS,BID rules={rules}")
    client.play_to("BYE")
    told, held, barred_by = [], set(), set()
    for verb, words, fields in map(parse_notice, client.lines):
        if verb == "HAND":
            held = set(words)
        elif verb == "CARD":
            told.append(words[1])
            assert (words[0] == "0") == (words[1] in held)
            held.discard(words[1])
        elif verb in ("LEAD", "FOLLOW"):
            barred = dict(pair.split(":") for pair in fields.get("barred", "").split(",") if pair)
            assert sorted([*barred, *fields["legal"].split(",")]) == sorted(held)
            assert words[1:] == told[len(told) // 4 * 4 :]
            barred_by |= set(barred.values())
    assert told == [card for record in exported(server.db)[0]["rounds"] for card in record["plays"]]
    assert "follow-suit" in barred_by and len(barred_by) > 1


def test_a_bot_that_did_not_ask_hears_nothing_new_and_nor_does_a_rated_one(serve):
    server = serve("--fill-after", 0)
    old, new = server.connect("old table=t games=1"), server.connect("new table=t games=1 detail=1")
    old.send("FILL fox")
    assert old.read().startswith("ERROR syntax 'FILL fox' is not a message")
    new.send("FILL duck")
    new.send("QUIT")
    rated = server.connect("rated games=1 detail=1")
    for client in (old, rated):
        client.play_to("END")
        assert [line for line in client.lines if any(word in line for word in NEW_WORDS)] == []


def test_the_host_fills_a_private_table_and_chooses_the_seats(server):
    bot = server.connect("bot table=filled games=1")
    host, guest = (server.connect(f"{name} table=filled games=1 detail=1") for name in ("host", "guest"))
    assert [host.read(), host.read()] == ["TABLE 1 members=bot,host host=1", "TABLE 1 members=bot,host,guest host=1"]
    assert guest.read() == "TABLE 2 members=bot,host,guest host=1"
    refusals = [
        (guest, "fox", "only the table's host, host, may fill it"),
        (host, "wolf", "no house bot is called 'wolf'"),
        (host, "fox,2,fox", "as in FILL 0,2,fox"),
        (host, "0,2,2", "each member once"),
        (host, "0,1,2", "each member once"),
        (host, "", "give one house bot"),
    ]
    for client, words, cause in refusals:
        client.send(f"FILL {words}")
        assert (answer := client.read()).startswith("ERROR fill ") and cause in answer
    host.send("fill Duck, 2, 0")
    for seat, client in ((0, host), (2, guest), (3, bot)):
        assert client.read().startswith(f"GAME {seat} ") and " players=host,duck,guest,bot " in client.lines[-1]
    host.send("FILL fox")
    assert "has not started" in host.wait_for("ERROR fill")
    late = server.connect()
    late.send("HELLO late table=filled")
    assert late.read().startswith("BYE full")
    for client in (host, guest, bot):
        client.send("QUIT")


def test_the_next_to_have_come_is_the_host_until_the_first_resumes_its_place(server):
    first, second = (server.connect(f"{name} table=handed detail=1") for name in "ab")
    assert second.read() == "TABLE 1 members=a,b host=0"
    first.close()
    assert second.read() == "TABLE 0 members=b host=0"
    again = server.connect(f"a resume={first.key}")
    assert (again.read(), second.read()) == ("TABLE 0 members=a,b host=0", "TABLE 1 members=a,b host=0")
    for client in (again, second):
        client.send("QUIT")


def test_a_table_that_asks_for_a_shark_that_is_not_installed_is_kept(serve, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys\nsys.modules['numba'] = None\n")
    host = serve(env=os.environ | {"PYTHONPATH": str(tmp_path)}).connect("host table=kept detail=1")
    host.send("FILL shark:easy")
    assert host.wait_for("ERROR") == "ERROR fill shark is not installed here; choose from random, duck, fox"
    host.send("FILL wolf")
    assert host.read().endswith("choose from random, duck, fox")
    host.send("FILL duck")
    assert host.read().startswith("GAME 0 ")


def test_faults_and_forfeits_are_told_without_their_cause_and_a_resumption_repeats_all(serve):
    server = serve("--seed", "manual")
    host, other = server.connect("host table=t detail=1"), server.connect("other table=t")
    host.send("FILL duck")
    other.send(f"PLAY {other.prompt().split()[1]} As")
    host.send(first_legal(host.prompt()))
    assert host.said("INCIDENT", "CARD")[:2] == ["INCIDENT 1 fault reason=illegal", "CARD 1 2c"]
    other.send("QUIT reason=crash")
    assert host.play_to("INCIDENT") == "INCIDENT 1 forfeit reason=crash"
    prompt = host.prompt()
    again = server.connect(f"host resume={host.key}")
    assert again.prompt().partition(" ms=")[0] == prompt.partition(" ms=")[0]
    assert parse_notice(again.lines[-1])[2].get("barred") == parse_notice(prompt)[2].get("barred")
    assert again.said(*GAME_VERBS) == [f"{line} replay=1" for line in host.said(*GAME_VERBS)]


FRAIL = {
    "bare": "print('HELLO frail', flush=True); input(); input(); input(); 1 / 0",
    "client": "from arena.client import Player, run\nclass Frail(Player):\n  def follow(*_): 1 / 0\nrun(Frail)",
}


@pytest.mark.parametrize("kind", FRAIL)
def test_a_bot_that_crashes_under_connect_is_recorded_as_crashed(serve, tmp_path, kind):
    (tmp_path / "frail.py").write_text(FRAIL[kind])
    server = serve()
    arena("connect", tmp_path / "frail.py", server.address, "--against", "duck", "--games", 1, status=1)
    server.stop()
    assert [forfeit["reason"] for forfeit in exported(server.db)[0]["forfeits"]] == ["crash"]


@posix_only
def test_each_hears_of_its_table_when_many_say_hello_at_one_moment(serve):
    server = serve()
    clients = [server.connect() for _ in range(8)]
    server.process.send_signal(signal.SIGSTOP)
    for number, client in enumerate(clients):
        client.send(f"HELLO bot{number} table=t{number // 2} detail=1")
    server.process.send_signal(signal.SIGCONT)
    for client in clients:
        client.socket.settimeout(10)
        assert "," in client.wait_for("TABLE") or "," in client.wait_for("TABLE")
