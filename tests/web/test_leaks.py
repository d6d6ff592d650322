"""All that the viewer sends while games are live and while a contest runs, searched for what must not be in it."""

import base64
import json
import random
import re
from collections import Counter

import pytest

from arena.core.protocol.lines import parse_notice
from arena.results.store.database import Database
from arena.results.store.games import add_games
from arena.results.store.runs import all_runs, finish_run, start_run
from arena.web.site import write_site
from tests import rosters
from tests.support import first_legal, until
from tests.web.viewing import STDERR_MARK, Stream, api, every_answer, request, watching

CARD = re.compile(r"\b[2-9TJQKA][cdhs]\b")


def spellings(secret):
    return [secret.hex(), base64.b64encode(secret).decode().rstrip("="), repr(secret)[2:-1]]


def test_a_live_game_shows_only_what_its_whole_table_has_seen(serve):
    server = serve("--move-ms", 0, web=True)
    names, tokens = ["north", "east", "south", "west"], {}
    with Database(server.db, "write") as database:
        tokens.update(rosters.issue(database, names))
        secret = all_runs(database)[0].secret
    clients = [server.connect(f"{name} table=back-room token={tokens[name]}") for name in names]
    seeds = [parse_notice(client.wait_for("GAME"))[2]["seed"] for client in clients]
    hands = [client.wait_for("HAND").split()[1:14] for client in clients]
    hidden = [*seeds, *tokens.values(), *(client.key for client in clients), "back-room", *spellings(secret)]

    def check(stream):
        assert stream.wait_for("table", lambda game: len(game["rounds"][0]["plays"]) == len(played))["live"]
        sent = "".join([*stream.heard, *every_answer(server.url, [1, 2], names).values()])
        assert set(CARD.findall(sent)) == set(played)
        assert [word for word in hidden if word in sent] == []

    played, turn = [], next(seat for seat, hand in enumerate(hands) if "2c" in hand)
    with Stream(server.url, "?table=1") as stream:
        check(stream)
        for answer in ("held", "nonsense", "legal"):
            client, hand = clients[turn], hands[turn]
            prompt = client.prompt()
            _, (number, *_), fields = parse_notice(prompt)
            if answer == "legal":
                client.send(first_legal(prompt))
                played.append(fields["legal"][:2])
            else:
                held = next(card for card in hand if card not in fields["legal"]) if answer == "held" else "xyz"
                client.send(f"PLAY {number} {held}")
                played.append(parse_notice(client.wait_for("FAULT"))[2]["played"])
            turn = (turn + 1) % 4
            check(stream)
    game = api(server.url, "games/1")
    assert [note["text"] for note in game["notes"]] == [
        f"an illegal card; the dealer played {card}" for card in played[:2]
    ]
    assert api(server.url, "arena")["roster"]

    for client in clients:
        client.send("QUIT")
    until(lambda: api(server.url, "arena")["games"])
    sent = "".join(every_answer(server.url, [1], names).values())
    assert [word for word in hidden[len(seeds) :] if word in sent] == []


@pytest.mark.slow
def test_a_contest_shows_no_deal_that_will_be_played_again(contest, contest_games, tmp_path):
    """The games of a real contest arrive again, out of order, in a database that is being watched."""
    with Database(contest) as database:
        finished = all_runs(database)[0]
    assert STDERR_MARK in json.dumps(finished.settings)
    hidden = [STDERR_MARK, *spellings(finished.secret)]
    names = {name for game in contest_games for name in game.players}
    arrivals = contest_games[:8]
    random.Random(1).shuffle(arrivals)
    db = tmp_path / "running.db"
    with Database(db, "write") as database:
        run = start_run(database, "contest", finished.secret, finished.settings)
        with watching(db) as url, Stream(url) as stream:
            for count, game in enumerate(arrivals, 1):
                add_games(database, [game])
                until(lambda: api(url, "arena")["games"] == count)  # noqa: B023
                stored = Counter(each.info.set for each in arrivals[:count])
                shown = {each.id for each in arrivals if stored[each.info.set] == 4}
                answers = every_answer(url, range(1, 9), names)
                assert [word for word in hidden if word in "".join(answers.values())] == []
                for path, text in answers.items():
                    if path.endswith("/faults"):
                        assert {fault["game"] for fault in json.loads(text).get("faults", [])} <= shown
                    else:
                        is_open = path in {f"games/{number}" for number in shown}
                        assert bool(CARD.search(text)) == ('"seed"' in text) == is_open, path
                if 0 < len(shown) < count == 7:
                    check_site(db, tmp_path / "site", shown, hidden)
            stream.wait_for("arena", lambda data: data["games"])
            assert not CARD.search("".join(stream.heard))
            assert request(url, "api/final").status == 403

            finish_run(database, run, {"note": STDERR_MARK})
            until(lambda: api(url, "arena")["contest"]["ended"])
            sent = "".join([*stream.heard, *every_answer(url, range(1, 9), names).values()])
            assert [word for word in hidden if word in sent] == []
    assert (tmp_path / "site").exists()


def check_site(db, folder, shown, hidden):
    written = write_site(db, folder)
    assert written.left_out[0].startswith("3 games whose deals the contest will play again: ")
    files = {path.stem: path.read_text() for path in (folder / "answers").iterdir()}
    assert {name for name, text in files.items() if '"hands"' in text} == {f"games-{number}" for number in shown}
    assert [word for word in hidden if word in "".join(files.values())] == []


def test_a_live_game_shows_no_passed_card_even_after_a_fault(serve):
    server = serve("--move-ms", 0, web=True)
    client = server.connect("alice against=duck rules=standard answers=PASS")
    client.send(f"PLAY {client.prompt().split()[1]} nonsense")
    with Stream(server.url, "?table=1") as stream:
        for done in (False, False, True):
            prompt = client.prompt()
            game = (
                stream.wait_for("table", lambda game: game["results"][0]["pass"]["done"])
                if done
                else api(server.url, "games/1")
            )
            sent = "".join([*stream.heard, *every_answer(server.url, [1], ["alice"]).values()])
            assert set(CARD.findall(sent)) == set(game["rounds"][0]["plays"])
            assert (game["rules"], game["results"][0]["pass"]) == ("pass,clean-start", {"seats_on": 1, "done": done})
            client.send(first_legal(prompt))
    assert [(note["trick"], note["text"]) for note in game["notes"]] == [
        (0, "an illegal answer; the dealer chose for it")
    ]
