"""`arena backup` at random moments beside a busy server."""

import time
from pathlib import Path
from random import Random

from arena.contest.verify import verify
from arena.core.protocol.lines import parse_notice
from arena.results.store.database import Database
from arena.results.store.games import game_ids
from tests.scenarios.kills import play_until_cut
from tests.support import Server, arena, meanwhile, until


def announced(clients):
    ids = set()
    for client in clients:
        for line in client.said("GAME", "END"):
            if line.startswith("GAME"):
                game = int(parse_notice(line)[2]["id"])
            else:
                ids.add(game)
    return ids


def backups(count, folder, bots=4, seed=1):
    """Returns how many games each backup held. They are verified once the server has stopped."""
    random, expected = Random(seed), {}
    with Server(folder) as server:
        clients = [server.connect(f"p{number} against=duck ms=60000") for number in range(bots)]
        playing = [meanwhile(play_until_cut, client) for client in clients]
        until(lambda: announced(clients))
        for number in range(count):
            time.sleep(random.random() * 0.2)
            copy = Path(folder, f"backup-{number}.db")
            expected[copy] = announced(clients)
            arena("backup", copy, "--db", server.db)
        assert not any(each.done() for each in playing)
        server.process.terminate()
        for each in playing:
            each.result()
    held = []
    for copy, ids in expected.items():
        with Database(copy) as database:
            assert ids <= game_ids(database) and database.query("PRAGMA integrity_check") == [("ok",)]
        held.append(verify(copy, None).games)
        copy.unlink()
    return held
