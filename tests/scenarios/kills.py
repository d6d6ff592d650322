"""`kill -9` a busy server or ladder at random moments, and stop a server for longer than the clock."""

import signal
import time
from collections import Counter
from contextlib import suppress
from http.client import HTTPException
from random import Random

from arena.contest.verify import verify
from arena.core.protocol.lines import parse_notice
from arena.core.registry import PROMPTS, USUAL_LOBBIES
from arena.results.store.database import Database
from arena.results.store.games import all_games
from tests.course.running import BROKEN, Ladder, starter
from tests.named import BELOTE
from tests.support import Server, first_legal, meanwhile, until
from tests.web.viewing import api

BUSY_LADDER = 'rungs = []\nnarrow = 0.05\nversions_a_day = 1000\nfolder = "entries"\n'
STUDENTS = ("red", "green", "blue", "gold")


def play_until_cut(client):
    with suppress(OSError, AssertionError, LookupError):
        client.play_to("BYE")


def kills(count, folder, seed=1):
    """Returns how many games were announced. A fixed --seed is the hardest case for never repeating a deal."""
    random, announced, hands = Random(seed), {}, []
    for _ in range(count):
        with Server(folder, "--seed", "fixed") as server:
            clients = [server.connect(f"p against=duck answers=PASS,BID rules={each.name}") for each in USUAL_LOBBIES]
            playing = [meanwhile(play_until_cut, client) for client in clients]
            until(lambda clients=clients: clients[0].said("END"))
            time.sleep(random.random() * 0.2)
            server.process.kill()
            for each in playing:
                each.result()
        for client, rules in zip(clients, USUAL_LOBBIES, strict=True):
            for line, following in zip(client.lines, client.lines[1:] + client.lines[-1:], strict=True):
                verb, words, fields = parse_notice(line)
                if verb == "GAME":
                    game = int(fields["id"])
                elif verb == "END" and "places" in fields:
                    assert game not in announced
                    announced[game] = tuple(map(int, words))
                elif verb == "HAND" and following is not line and rules is not BELOTE:  # its few cards repeat by chance
                    hands.append(tuple(words))
        with Database(server.db) as database:
            assert database.query("PRAGMA integrity_check") == [("ok",)]
    with Database(server.db) as database:
        assert announced.items() <= {game.id: game.scores for game in all_games(database)}.items()
    assert len(set(hands)) == len(hands)
    verify(server.db, None)
    return len(announced)


def ladder_kills(count, folder, seed=1):
    """Returns how many uploads were accepted, and how many games were shown. Half of the kills come near an upload."""
    random, accepted, shown = Random(seed), {}, {}

    def hand_in(student, text):
        with suppress(OSError, HTTPException):
            answer = ladder.upload(student, text)
            assert answer.status == 202, answer
            assert accepted.setdefault((student, answer.json["number"]), answer.json["hash"]) == answer.json["hash"]

    def watch():
        with suppress(OSError, HTTPException):
            while True:
                for game in api(ladder.url, "games")["games"]:
                    assert shown.setdefault(game["id"], tuple(game["scores"])) == tuple(game["scores"])
                time.sleep(0.02)

    with Ladder(folder, f'seed = "fixed"\n{BUSY_LADDER}', names=STUDENTS) as ladder:
        hand_in(STUDENTS[0], starter("first"))
        for life in range(count):
            watching, before = meanwhile(watch), len(shown)
            if life % 2 == 0:
                until(lambda before=before: len(shown) > before, 120)
            texts = [starter(life) if life % 8 == 1 else f"# {life}\n{BROKEN}", f"{BROKEN}# {life}\n"]
            sending = [meanwhile(hand_in, *each) for each in zip(random.sample(STUDENTS, 2), texts, strict=True)]
            time.sleep(random.random() * random.choice([0.1, 1.5]))
            ladder.stop(kill=True)
            for each in (watching, *sending):
                each.result(60)
            with Database(ladder.db) as database:
                assert database.query("PRAGMA integrity_check") == [("ok",)]
            ladder.start()
        until(lambda: all(each["state"] != "waiting" for name in STUDENTS for each in ladder.versions(name)), 600)
        assert {key: ladder.version(*key)["hash"] for key in accepted} == accepted
    with Database(ladder.db) as database:
        games = list(all_games(database))
    assert shown.items() <= {game.id: game.scores for game in games}.items()
    assert set(Counter(game.info.set for game in games).values()) == {4}
    assert len({(game.info.run, game.info.deal) for game in games}) == len(games) // 4
    assert not any(game.faults or game.forfeits for game in games)
    verify(ladder.db, None)
    return len(accepted), len(shown)


def stalls(count, folder, clock_ms=500, seed=1):
    """Returns how many moves were played. Some stalls catch a prompt out, and others catch it unsent."""
    random = Random(seed)

    def answer(prompt):
        time.sleep(random.random() * 0.002)
        return first_legal(prompt)

    with Server(folder, "--move-ms", clock_ms, "--bank-ms", 100) as server:
        clients = [server.connect(f"p{number} table=t{number // 4}") for number in range(8)]
        clients += [server.connect(f"p{number} against=fox") for number in range(4)]
        playing = [meanwhile(client.wait_for, "BYE", answer=answer) for client in clients]
        for _ in range(count):
            time.sleep(0.05 + random.random() * 0.1)
            server.process.send_signal(signal.SIGSTOP)
            time.sleep((clock_ms + 300) / 1000)
            server.process.send_signal(signal.SIGCONT)
        time.sleep(0.2)
        server.process.terminate()
        assert all(each.result().startswith("BYE shutdown") for each in playing)
    prompts = [line for client in clients for line in client.said(*PROMPTS)]
    assert not any(client.said("FAULT") for client in clients)
    assert all(line.endswith(" bank=100") for line in prompts)
    return len(prompts)
