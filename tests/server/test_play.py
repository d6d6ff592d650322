"""Games, clocks and faults over real sockets."""

import re
import time

from arena.core.cards import spell
from arena.core.protocol.lines import parse_notice
from arena.core.registry import GAME_VERBS, PROMPTS
from arena.results.records.checking import check_play
from arena.results.records.replay import transcript
from arena.results.store.games import find_game
from tests.support import exported, first_legal, meanwhile


def stored(server, client):
    return find_game(parse_notice(client.said("GAME")[-1])[2]["id"], server.db)


def test_each_seat_is_told_exactly_what_the_record_says(server):
    clients = [server.connect(f"p{seat} table=told games=2") for seat in range(4)]
    assert [each.result() for each in [meanwhile(client.play_to, "BYE") for client in clients]] == ["BYE done"] * 4
    game = stored(server, clients[0])
    check_play(game)
    assert (game.players, game.info.rated) == (["p0", "p1", "p2", "p3"], False)
    assert len({seat.seed for seat in game.seats}) == 4
    for seat, client in enumerate(clients):
        second = client.lines[client.lines.index(client.said("GAME")[1]) : -1]
        assert second == [line.rstrip() for line, _ in transcript(game, seat)]
        turns = [int(line.split()[1]) for line in client.said("LEAD", "FOLLOW")]
        assert turns == list(range(1, len(turns) + 1))


def test_no_line_shows_a_card_that_the_seat_may_not_know(server):
    client = server.connect("spy against=fox games=1")
    client.play_to("BYE")
    rounds = iter(stored(server, client).rounds)
    for line in client.said("HAND", "LEAD", "FOLLOW", "TRICK", "ROUND"):
        verb, words, _ = parse_notice(line)
        if verb == "HAND":
            record, played = next(rounds), 0
        played += 4 * (verb == "TRICK")
        shown = played + (len(words) - 1 if verb == "FOLLOW" else 0)
        assert set(re.findall(r"\b[2-9TJQKA][cdhs]\b", line)) <= {
            *spell(record.deal[:13]),
            *spell(record.actions[:shown]),
        }


def test_three_illegal_cards_forfeit_and_the_bot_is_seated_again(server):
    client = server.connect("wrong against=duck games=2")
    end = client.wait_for("END", answer=lambda prompt: f"PLAY {prompt.split()[1]} banana")
    faults = [parse_notice(line) for line in client.said("FAULT")]
    assert [(words, fields["rule"], fields.get("forfeit")) for _, words, fields in faults] == [
        (["1", "illegal"], "not-a-card", None),
        (["2", "illegal"], "not-a-card", None),
        (["3", "illegal"], "not-a-card", "1"),
    ]
    assert "places=4," in end and end.endswith(" forfeits=0")
    game = stored(server, client)
    check_play(game)
    assert client.lines[2:] == [line.rstrip() for line, _ in transcript(game, 0)]
    assert client.prompt().split()[1] == "4"


def test_time_comes_out_of_the_bank_and_three_timeouts_end_in_bye_idle(serve):
    server = serve("--move-ms", 50, "--bank-ms", 1500)
    client = server.connect("slow against=duck")
    prompt = client.prompt()
    time.sleep(0.3)
    client.send(first_legal(prompt))
    assert 0 < int(parse_notice(client.prompt())[2]["bank"]) < 1400
    assert client.wait_for("FAULT").startswith("FAULT 2 timeout played=")
    assert client.prompt().endswith("ms=50 bank=0")
    client.send("PLAY 2 2c")
    assert client.wait_for("BYE").startswith("BYE idle")
    assert len(client.said("ERROR turn")) == len(client.said("END")) == 1
    game = stored(server, client)
    assert client.said(*GAME_VERBS, *PROMPTS) == [line.rstrip() for line, _ in transcript(game, 0)]


def test_notices_go_out_while_the_table_waits_on_another_seat(server):
    clients = [server.connect(f"p{seat} table=held ms=600000") for seat in range(4)]
    assert all(client.wait_for("HAND") for client in clients)


def test_a_longer_clock_is_for_unrated_tables_only(serve):
    server = serve("--fill-after", 0)
    asked = {
        "against=duck ms=9000": 9000,
        "against=duck ms=5": 2000,
        "against=duck ms=99999999": 600000,
        "ms=9000": 2000,
    }
    for fields, ms in asked.items():
        assert f" ms={ms} " in server.connect(f"a {fields}").prompt()


def test_quit_forfeits_and_quit_after_game_does_not(serve):
    server = serve()
    now, later = server.connect("now against=duck"), server.connect("later against=duck")
    now.prompt()
    now.send("QUIT")
    assert now.wait_for("BYE") == "BYE done"
    later.send("QUIT after=game")
    assert later.play_to("BYE") == "BYE done"
    forfeits = [game["forfeits"] for game in exported(server.db)]
    assert forfeits == [[{"seat": 0, "round": 1, "trick": 1, "reason": "quit"}], []]
