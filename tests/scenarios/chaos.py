"""Honest bots play among bad ones, over connections that split, delay and cut their streams."""

import multiprocessing
import socket
import struct
import threading
import time
from collections import Counter
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from random import Random
from urllib.parse import urlsplit

import psutil
import trio

from arena.client.connection import Connection, UnavailableError
from arena.contest.verify import verify
from arena.core.protocol.lines import parse_notice
from arena.core.registry import PROMPTS, RULE_SETS, USUAL_LOBBIES
from arena.results.store.database import Database
from arena.results.store.games import all_games, game_ids
from arena.server.server import open_server
from arena.server.settings import Settings
from arena.web.play_policy import PlayPolicy
from arena.web.viewer import open_viewer
from tests.bad_network import BadEndpoint
from tests.named import BELOTE
from tests.support import first_legal, meanwhile, until

HABITS = ("stall", "flood", "dribble", "deaf", "reset", "twice", "garbage", "quit")
ANSWERS = ("PASS", "BID")
HONEST_SEATS = {1: 17, 2: 2, 3: 1}
"""How many tables in 20 have each number of honest bots."""


def count_tasks(task):
    return 1 + sum(count_tasks(child) for nursery in task.child_nurseries for child in nursery.child_tasks)


def serve(db, pipe):
    """The server's process. It answers each message with what it holds, until it gets a false one."""
    settings, errors = Settings(db, port=0, move_ms=40, bank_ms=0, fill_after=0.05), []

    def log(line):
        if line.startswith("error") or "could not answer" in line:
            errors.append(line)

    async def main():
        async with (
            open_server(settings, log) as server,
            open_viewer(db, "127.0.0.1", 0, log, server, PlayPolicy()) as url,
        ):
            pipe.send((server.endpoint.port, urlsplit(url).port))
            while await trio.to_thread.run_sync(pipe.recv):
                process = psutil.Process()
                held = {"tasks": count_tasks(trio.lowlevel.current_root_task()), "processes": len(process.children())}
                held |= {"sockets": len(process.net_connections("tcp")), "tables": len(server.tables.live)}
                pipe.send(held | {"sessions": server.sessions.active, "errors": errors})

    trio.run(main)


def name_at(endpoint, name):
    return f"{name}-ws" if endpoint.framed else name


def whole_lines(sock):
    rest = b""
    while data := sock.recv(65536):
        *lines, rest = (rest + data).split(b"\n")
        yield from map(bytes.decode, lines)


def misbehave(endpoint, name, fields, habit, random):
    """One connection's worth. It plays properly for a few moves first."""
    with suppress(OSError, UnavailableError), closing(endpoint.connect()) as sock:
        raw, frame = (sock.raw, sock.frame) if endpoint.framed else (sock, bytes)
        sock.settimeout(5)
        sock.sendall(f"HELLO {name} {fields}\n".encode())
        if habit == "deaf":
            time.sleep(0.2)
            return
        patience, key = random.randrange(20), None
        for line in whole_lines(sock):
            if line.startswith("WELCOME"):
                key = parse_notice(line)[2]["resume"]
            if not line.startswith(PROMPTS):
                continue
            answer, patience = f"{first_legal(line)}\n".encode(), patience - 1
            if patience > 0:
                sock.sendall(answer)
            elif habit == "flood":
                sock.sendall(answer * 3000)
            elif habit == "dribble":
                for byte in frame(answer):
                    raw.sendall(bytes([byte]))
                    time.sleep(0.006)
            elif habit == "garbage":  # on a WebSocket, inside a frame or in place of one
                random.choice([sock, raw]).sendall(
                    random.randbytes(random.randrange(3000)) + b"\n" + answer[:-3] + b"??\n"
                )
            elif habit == "quit":
                sock.sendall(b"QUIT\n")
            elif habit == "twice":
                again = misbehave, endpoint, name, f"resume={key}", "reset"
                for twin in [meanwhile(*again, Random(random.random())) for _ in range(2)]:
                    twin.result()
            elif habit == "reset":
                sock.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
                return


def play_out(connection, seated):
    ends = 0
    with connection:
        for line in connection.lines():
            if line.startswith(PROMPTS):
                connection.send(first_legal(line) + "\n")
            elif line.startswith("GAME"):
                seated.set()
            ends += line.startswith("END")
    return ends


class Crowd:
    """The bots of one run. Each of its loops plays game after game, on a thread of its own, until `stop` is set."""

    def __init__(self, seed):
        self.stop, self._seed = threading.Event(), seed
        self._tables, self._rule_sets = count(), Random(seed).sample(list(RULE_SETS.values()), len(RULE_SETS))
        self._lead = threading.Semaphore(0)
        """How many more games have had honest bots than have had none."""

    def bad_alone(self, number, endpoint):
        """In the lobbies, and against house bots."""
        random = Random(f"{self._seed}/bad/{number}")
        while not self.stop.is_set():
            if self._lead.acquire(timeout=0.1):
                habit, where = random.choice(HABITS), random.choice(["", "against=duck", "against=duck"])
                fields = f"games=1 rules={random.choice(USUAL_LOBBIES).name} answers={','.join(ANSWERS)} {where}"
                misbehave(endpoint, name_at(endpoint, f"bad-{habit}-{number}"), fields, habit, random)

    def honest_among_bad(self, number, endpoints):
        """Every fifth table plays Belote, and the others take all the rule sets in turn."""
        random = Random(f"{self._seed}/honest/{number}")
        while not self.stop.is_set():
            table, seated = next(self._tables), threading.Event()
            rules = BELOTE if table % 5 == 0 else self._rule_sets[table % len(self._rule_sets)]
            (honest,) = random.choices(list(HONEST_SEATS), list(HONEST_SEATS.values()))
            playing = []
            for seat, endpoint in enumerate(random.choices(endpoints, k=4)):
                if seat < honest:
                    fields = {"ms": 60_000, "games": 1, "table": f"t{table}"}
                    connection = Connection(endpoint, name_at(endpoint, f"honest-{seat}"), fields, rules, ANSWERS)
                    playing.append(meanwhile(play_out, connection, seated))
                else:
                    fields = f"games=1 table=t{table} rules={rules.name} answers={','.join(ANSWERS)}"
                    playing.append(meanwhile(self._bad_seat, endpoint, seat, fields, seated, Random(random.random())))
            assert [each.result(120) for each in playing] == [1] * honest + [None] * (4 - honest)
            self._lead.release()

    def _bad_seat(self, endpoint, seat, fields, seated, random):
        """It may leave before the table is full, and then comes back."""
        while not seated.wait(0.01):
            habit = random.choice(HABITS)
            misbehave(endpoint, name_at(endpoint, f"bad-{habit}-{seat}"), fields, habit, random)


def judge(database):
    tally, rule_sets = Counter(), set()
    for game in all_games(database):
        blamed = {game.players[event.seat] for event in [*game.faults, *game.forfeits]}
        assert all(name.startswith("bad-") for name in blamed), (game.id, game.faults, game.forfeits)
        honest = [name for name in game.players if name.startswith("honest")]
        rule_sets.update([game.info.rules] * bool(honest))
        tally.update(games=1, faults=len(game.faults), with_honest_bots=int(bool(honest)))
        tally.update(belote=int(game.info.rules is BELOTE))
        tally.update(f"{name.partition('-')[0]} seats on the WebSocket" for name in game.players if "-ws" in name)
        tally.update(f"forfeits ({forfeit.reason})" for forfeit in game.forfeits)
    tally["rule sets with honest bots"] = len(rule_sets)
    return tally


def run(games, seed, folder, tables=12, bad_alone=8):
    """Visitors get only a share of the server's time, so just one in eight of the loops uses the WebSocket."""
    db, crowd = Path(folder) / "chaos.db", Crowd(seed)
    context = multiprocessing.get_context("spawn")
    pipe, theirs = context.Pipe()
    server = context.Process(target=serve, args=(db, theirs))
    server.start()

    def held():
        pipe.send(True)
        return pipe.recv()

    try:
        port, web_port = pipe.recv()
        with Database(db) as database:
            idle, tcp, framed = held(), BadEndpoint(port, seed), BadEndpoint(web_port, seed, framed=True)
            loops = [meanwhile(crowd.honest_among_bad, n, [tcp] if n % 8 else [tcp, framed]) for n in range(tables)]
            loops += [meanwhile(crowd.bad_alone, n, tcp if n % 8 else framed) for n in range(bad_alone)]
            while len(game_ids(database)) < games and not any(each.done() for each in loops):
                time.sleep(0.1 + games / 20_000)
            crowd.stop.set()
            for each in loops:
                each.result(120)
            with suppress(AssertionError):
                until(lambda: held() == idle)
            assert held() == idle
            pipe.send(False)
            server.join(30)
            assert server.exitcode == 0
            tally = judge(database)
            assert tally["games"] == verify(db, None).games, tally
            assert 2 * tally["with_honest_bots"] >= tally["games"]
            return tally + Counter(cuts=tcp.cuts + framed.cuts)
    finally:
        crowd.stop.set()
        server.kill()
