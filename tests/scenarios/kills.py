"""`kill -9` a busy server at random moments, and stop it for longer than the clock."""

import signal
import time
from contextlib import suppress
from random import Random

from arena.contest.verify import verify
from arena.protocol import notices
from arena.store.database import Database
from arena.store.games import all_games
from tests.support import Server, first_legal, meanwhile, until


def play_until_cut(client):
    with suppress(OSError, AssertionError, LookupError):
        client.play_to("BYE")


def kills(count, folder, seed=1):
    """Returns how many games were announced. A fixed --seed is the hardest case for never repeating a deal."""
    random, announced, hands = Random(seed), {}, []
    for _ in range(count):
        with Server(folder, "--seed", "fixed") as server:
            clients = [server.connect(f"p{number} against=duck") for number in range(3)]
            playing = [meanwhile(play_until_cut, client) for client in clients]
            until(lambda clients=clients: clients[0].said("END"))
            time.sleep(random.random() * 0.2)
            server.process.kill()
            for each in playing:
                each.result()
        for client in clients:
            for line, following in zip(client.lines, client.lines[1:] + client.lines[-1:], strict=True):
                verb, words, fields = notices.parse(line)
                if verb == "GAME":
                    game = int(fields["id"])
                elif verb == "END" and "places" in fields:
                    assert game not in announced
                    announced[game] = tuple(map(int, words))
                elif verb == "HAND" and following is not line:
                    hands.append(tuple(words))
        with Database(server.db) as database:
            assert database.query("PRAGMA integrity_check") == [("ok",)]
    with Database(server.db) as database:
        assert announced.items() <= {game.id: game.scores for game in all_games(database)}.items()
    assert len(set(hands)) == len(hands)
    verify(server.db, None)
    return len(announced)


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
    prompts = [line for client in clients for line in client.said(*notices.PROMPTS)]
    assert not any(client.said("FAULT") for client in clients)
    assert all(line.endswith(" bank=100") for line in prompts)
    return len(prompts)
