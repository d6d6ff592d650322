"""A real server that deals more than one rule set."""

import json
import re
import socket
import subprocess
import sys

import pytest

from arena.core.protocol.lines import parse_notice
from arena.core.registry import PROMPTS
from tests.bots import STARTER, write_bot
from tests.proxy import Proxy
from tests.support import PATIENCE, arena, exported, first_legal, meanwhile

CARD = re.compile(r"\b[2-9TJQKA][cdhs]\b")


def refusal(server, hello):
    client = server.connect()
    client.send(f"HELLO {hello}")
    return client.read()


def test_a_lobby_that_is_not_offered_names_those_that_are_and_unrated_tables_deal_anything(serve):
    server = serve("--rules", "JACK,standard", "--rules", "pass", "--fill-after", 0)
    for fields in ("", "rules=standard"):
        assert re.match("BYE field .* rules=standard,jack or rules=pass$", refusal(server, f"a {fields}"))
    assert re.match("BYE field belote .*no-tricks$", refusal(server, "a against=duck rules=belote,jack"))
    wanted = {"rules=pass": "pass", "against=fox rules=No-Tricks,any-club": "any-club,no-tricks", "against=fox": None}
    for fields, rules in wanted.items():
        assert parse_notice(server.connect(f"a {fields}").wait_for("GAME"))[2].get("rules") == rules


def test_the_first_to_name_a_table_chooses_its_rules(server):
    first = server.connect("a table=switches rules=standard games=1")
    for fields in ("", "rules=pass"):
        assert "BYE field that table plays standard" in refusal(server, f"b table=switches {fields}")
    for name in "bcd":
        server.connect(f"{name} table=switches rules=clean-start,pass games=1")
    assert first.wait_for("GAME").endswith(" rules=pass,clean-start")


@pytest.mark.slow
def test_each_lobby_seats_its_own_and_has_its_own_standings(serve):
    server = serve("--fill-after", 0.2)

    def play(*hellos):
        clients = [server.connect(f"{hello} games=1") for hello in hellos]
        assert {each.result(PATIENCE) for each in [meanwhile(one.play_to, "BYE") for one in clients]} == {"BYE done"}

    def ranked(*flags):
        rows = json.loads(arena("standings", "--db", server.db, "--json", *flags).stdout)
        return {(row["name"], row.get("rules")) for row in rows if row["name"] in "abc"}

    play("b rules=standard answers=PASS,BID,x")
    assert ranked() == {("b", "pass,clean-start")} and not ranked("--rules", "plain")
    play("a", "c rules=standard", "b rules=standard")
    assert ranked() == {("a", None)}
    assert ranked("--rules", "standard") == {("b", "pass,clean-start"), ("c", "pass,clean-start")}
    assert "--rules standard" in arena("standings", "--db", server.db).stderr
    assert server.log.count("c does not pass for itself") == 1
    assert "every hand" in arena("verify", server.db).stdout
    rows = arena("export", "--db", server.db, "--csv").stdout.splitlines()
    assert rows[0].endswith(",finished,rules") and rows[1].endswith(',"pass,clean-start"')


def test_a_name_sits_in_one_rated_game_over_all_the_lobbies(serve):
    server = serve("--fill-after", 0, "--move-ms", 0)
    first = server.connect("a games=1")
    first.wait_for("GAME")
    second = server.connect("A rules=standard games=1")
    assert " id=2 " in server.connect("b rules=standard games=1").wait_for("GAME")
    first.send("QUIT")
    assert " id=3 " in second.wait_for("GAME")


def test_a_bot_that_does_not_answer_is_passed_for_with_no_turn_used(server):
    client = server.connect("old against=random rules=standard games=1")
    assert client.play_to("BYE") == "BYE done"
    assert client.said(*PROMPTS)[0].split()[1] == "1" and not client.said("PASS", "FAULT")
    hands = client.said("HAND")
    assert [" gave=" in hand for hand in hands] == [number % 4 != 3 for number in range(len(hands))]
    assert len(client.said("DEAL")) == sum(" gave=" in hand for hand in hands)


def test_no_seat_learns_a_passed_card_early_nor_from_a_replay_in_the_middle_of_a_pass(serve):
    server = serve("--move-ms", 0)
    clients = [server.connect(f"{name} table=t rules=standard answers=PASS") for name in "abcd"]
    dealt = [set(client.wait_for("DEAL").split()[1:14]) for client in clients]
    heard = [[] for _ in clients]

    def drop_and_resume(seat, last):
        heard[seat] += clients[seat].lines
        clients[seat].reset()
        clients[seat] = server.connect(f"{'abcd'[seat]} resume={clients[seat].key}")
        return clients[seat].wait_for(last)

    for seat in range(4):
        clients[seat].send(f"PLAY {clients[seat].prompt().split()[1]} nonsense")
        before = clients[seat].prompt()
        assert drop_and_resume(seat, "PASS") == before
        assert [line.split()[0] for line in clients[seat].said("GAME", "DEAL", "FAULT")] == ["GAME", "DEAL", "FAULT"]
        clients[seat].send(first_legal(before))
        last = clients[seat].prompt()
        for other in {0, 1, 2, 3} - {seat}:
            assert drop_and_resume(other, "DEAL").endswith(" replay=1")
        for other in range(4):
            assert set(CARD.findall(" ".join(heard[other] + clients[other].lines))) == dealt[other]
        clients[seat].send(first_legal(last))
    fields = [parse_notice(client.wait_for("HAND"))[2] for client in clients]
    for seat, client in enumerate(clients):
        assert fields[seat]["got"] == fields[seat - 1]["gave"]
        assert set(CARD.findall(" ".join(client.lines))) == dealt[seat] | set(fields[seat]["got"].split(","))


def test_the_client_and_connect_pass_through_drops_with_no_fault(serve, tmp_path):
    server = serve()
    script = "import sys, bot; bot.run(bot.Bot, sys.argv[1], against='duck', games=1, rules='standard')"
    with Proxy(server.port, cut=0.15) as proxy:
        subprocess.run([sys.executable, "-B", "-c", script, proxy.address], cwd=STARTER.parent, check=True)
        arena("connect", STARTER, proxy.address, "--against", "duck", "--games", 1, "--rules", "standard")
    games = exported(server.db)
    assert proxy.cuts > 10 and [(game["faults"], game["seats"][0]["answers"]) for game in games] == [([], ["PASS"])] * 2


@pytest.mark.parametrize(
    ("own", "flags", "sent"),
    [
        ("answers=PASS", [], ""),
        ("answers=PASS rules=PLAIN", [], ""),
        ("answers=PASS rules=standard", ["--rules", "plain"], ""),
        ("answers=pass Rules=standard", [], " rules=pass,clean-start answers=PASS"),
        ("rules=jack", ["--rules", "pass"], " rules=pass"),
        (None, [], ""),
    ],
)
def test_under_plain_no_new_field_is_sent(own, flags, sent, tmp_path):
    """With no fields of its own, it is the Python starter that connects by itself."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(PATIENCE)
        address = f"127.0.0.1:{listener.getsockname()[1]}"
        if own is None:
            done = meanwhile(subprocess.run, [sys.executable, STARTER, address], capture_output=True, text=True)
        else:
            done = meanwhile(
                arena, "connect", write_bot(tmp_path, hello=f"print('HELLO x {own}', flush=True)"), address, *flags
            )
        with listener.accept()[0] as peer, peer.makefile() as lines:
            assert sorted(lines.readline().split()[2:]) == sorted(sent.split())
            peer.sendall(b"BYE done\n")
            assert done.result(PATIENCE).stderr.count("does not pass for itself") == (sent == " rules=pass")
