"""Honest bots play among bad ones, all through a proxy that splits, delays and cuts their streams."""

import multiprocessing
import socket
import struct
import threading
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random

import psutil
import trio

from arena.client.connection import Connection, Endpoint
from arena.contest.verify import verify
from arena.protocol import notices
from arena.server.server import open_server
from arena.server.settings import Settings
from arena.store.database import Database
from arena.store.games import all_games, last_id
from tests.proxy import Proxy
from tests.support import first_legal, meanwhile, until

HABITS = ("stall", "flood", "dribble", "deaf", "reset", "twice", "garbage", "quit")


def count_tasks(task):
    return 1 + sum(count_tasks(child) for nursery in task.child_nurseries for child in nursery.child_tasks)


def serve(db, pipe):
    """The server's process. It answers each message with what it holds, until it gets a false one."""

    async def main():
        async with open_server(Settings(db, port=0, move_ms=40, bank_ms=0, fill_after=0.05), lambda _: None) as server:
            pipe.send(server.endpoint.port)
            while await trio.to_thread.run_sync(pipe.recv):
                process = psutil.Process()
                held = {"tasks": count_tasks(trio.lowlevel.current_root_task()), "processes": len(process.children())}
                held |= {"sockets": len(process.net_connections("tcp")), "tables": len(server.tables.live)}
                pipe.send(held | {"sessions": server.sessions.active})

    trio.run(main)


def misbehave(port, hello, habit, random):
    """One connection's worth. It plays properly for a few moves first."""
    with socket.create_connection(("127.0.0.1", port), 5) as sock, sock.makefile("rb") as lines:
        sock.sendall(f"HELLO {hello}\n".encode())
        if habit == "deaf":
            time.sleep(0.2)
            return
        patience, key = random.randrange(20), None
        for line in map(bytes.decode, lines):
            key = notices.parse(line)[2].get("resume", key)
            if not (line.startswith(notices.PROMPTS) and line.endswith("\n")):
                continue
            answer, patience = f"{first_legal(line)}\n".encode(), patience - 1
            if patience > 0:
                sock.sendall(answer)
            elif habit == "flood":
                sock.sendall(answer * 3000)
            elif habit == "dribble":
                for byte in answer:
                    sock.sendall(bytes([byte]))
                    time.sleep(0.006)
            elif habit == "garbage":
                sock.sendall(random.randbytes(random.randrange(3000)) + b"\n" + answer[:-3] + b"??\n")
            elif habit == "quit":
                sock.sendall(b"QUIT\n")
            elif habit == "twice":
                again = f"{hello.split()[0]} resume={key}"
                for twin in [meanwhile(misbehave, port, again, "reset", Random(random.random())) for _ in range(2)]:
                    twin.exception()
            elif habit == "reset":
                sock.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
                return


def villain(port, number, seed, stop):
    random = Random(f"{seed}/{number}")
    while not stop.is_set():
        habit = random.choice(HABITS)
        where = random.choice(["", "", "against=duck"])
        with suppress(OSError):
            misbehave(port, f"bad-{habit}-{number} games=1 {where}", habit, random)


def host(port, table, seed, stop):
    """Game after game of three honest bots and one bad one, each at a table of its own."""
    random, games = Random(f"{seed}/{table}"), 0
    while not stop.is_set():
        fields = {"ms": 60_000, "games": 1, "table": f"{table}-{games}"}
        connections = [Connection(Endpoint("127.0.0.1", port), f"honest-{seat}", fields) for seat in range(3)]
        seated = threading.Event()
        playing = [meanwhile(play_out, connection, seated) for connection in connections]
        while not seated.wait(0.01):
            habit = random.choice(HABITS)
            with suppress(OSError):
                misbehave(port, f"bad-{habit} games=1 table={fields['table']}", habit, random)
        assert [each.result(120) for each in playing] == [1, 1, 1]
        games += 1
    return games


def play_out(connection, seated):
    ends = 0
    with connection:
        for line in connection.lines():
            ends += line.startswith("END")
            if line.startswith("GAME"):
                seated.set()
            elif line.startswith(notices.PROMPTS):
                connection.send(first_legal(line) + "\n")
    return ends


def run(games, seed, folder, hosts=4, villains=12):
    db, stop = Path(folder) / "chaos.db", threading.Event()
    context = multiprocessing.get_context("spawn")
    pipe, theirs = context.Pipe()
    server = context.Process(target=serve, args=(db, theirs))
    server.start()

    def held():
        pipe.send(True)
        return pipe.recv()

    try:
        with Proxy(pipe.recv(), seed, cut=0.004) as proxy, Database(db) as database:
            idle = held()
            crowd = [meanwhile(host, proxy.port, f"t{number}", seed, stop) for number in range(hosts)]
            crowd += [meanwhile(villain, proxy.port, number, seed, stop) for number in range(villains)]
            while last_id(database) < games and not any(each.done() for each in crowd):
                time.sleep(0.1)
            stop.set()
            for each in crowd:
                each.result(120)
            until(lambda: held() == idle)
            pipe.send(False)
            server.join(30)
            assert server.exitcode == 0
            tally = Counter(cuts=proxy.cuts)
            for game in all_games(database):
                blamed = {game.players[event.seat] for event in [*game.faults, *game.forfeits]}
                assert all(name.startswith("bad-") for name in blamed), (game.id, game.faults, game.forfeits)
                tally.update(games=1, faults=len(game.faults), with_honest_bots="honest-0" in game.players)
                tally.update(f"forfeits ({forfeit.reason})" for forfeit in game.forfeits)
            assert tally["games"] == last_id(database) == verify(db, None).games >= games
            return tally
    finally:
        stop.set()
        server.kill()
