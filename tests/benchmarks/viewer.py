"""What spectators cost the server, and how long each page takes on a large database. Fails if either is too much.

python -m tests.benchmarks.viewer [--games N] [--spectators N] [--pairs N] [--seconds N] [--only pages|spectators]
"""

import argparse
import json
import multiprocessing
import random
import selectors
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import psutil

from arena.results.records.game import GameInfo
from arena.results.store.database import Database
from arena.results.store.games import add_games, all_games
from arena.results.store.runs import start_run
from tests.support import ARENA, Server, arena

MOST_COST = 0.10
MOST_MS = 200
NAMES = [f"bot{number}" for number in range(50)]
TABLES = 16
GAME_FETCH_SECONDS = 60
"""How often each spectator asks for a game. A page at its usual speed takes some eight minutes over one."""
PAGES = {
    "front page": ["", "api/arena", "api/games/{game}"],
    "replay": ["api/games/{game}"],
    "games": ["api/games?before={game}"],
    "standings": ["api/standings", "api/rivals", "api/history"],
    "a bot": ["api/bots/{bot}", "api/bots/{bot}/faults", "api/games?bot={bot}"],
    "the final": ["api/final?after={game}", "api/games/{game}"],
}
_OPENER = build_opener(ProxyHandler({}))


def fill(db, count):
    """Rated games among `NAMES`: a few hundred real ones, stored over and over under other ids and names."""
    sample = db.with_name("sample.db")
    arena("match", "fox", "duck", "random", "duck", "--games", 200, "--db", sample, "--seed", "viewer")
    with Database(sample) as database:
        played = list(all_games(database))
    choose = random.Random(1)

    def game(number):
        model = choose.choice(played)
        seats = [seat._replace(name=name) for seat, name in zip(model.seats, choose.sample(NAMES, 4), strict=True)]
        return replace(model, info=GameInfo(number, 1, str(number), number, True), seats=seats)

    with Database(db, "write") as database:
        start_run(database, "serve", bytes(32), {})
        for first in range(1, count + 1, 1000):
            add_games(database, [game(number) for number in range(first, min(first + 1000, count + 1))])


def get(url):
    with _OPENER.open(url) as response:
        return response.read()


def page_ms(url, paths, games):
    place = {"game": random.randint(1, games - 1), "bot": random.choice(NAMES)}
    started = time.perf_counter()
    for path in paths:
        get(url + path.format(**place))
    return 1000 * (time.perf_counter() - started)


def play(port, cards):
    """Keep `TABLES` tables of the open lobby busy with bots that answer at once, and count their cards."""
    selector = selectors.DefaultSelector()
    for number in range(4 * TABLES):
        sock = socket.create_connection(("127.0.0.1", port))
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        sock.sendall(f"HELLO {NAMES[number % len(NAMES)]}\n".encode())
        selector.register(sock, selectors.EVENT_READ, [b""])
    while True:
        for key, _ in selector.select():
            *lines, key.data[0] = (key.data[0] + key.fileobj.recv(65536)).split(b"\n")
            if lines and (at := lines[-1].find(b"legal=")) > 0:
                key.fileobj.send(b"PLAY %s %s\n" % (lines[-1].split(b" ", 2)[1], lines[-1][at + 6 : at + 8]))
                cards.value += 1


@contextmanager
def playing(server):
    cards = multiprocessing.Value("q", 0, lock=False)
    bots = multiprocessing.Process(target=play, args=(server.port, cards))
    bots.start()
    try:
        time.sleep(1)
        yield cards
    finally:
        bots.terminate()
        bots.join()


def time_pages(title, url, games, pause=0.0):
    """Each page's first answer, then ten more. Gives the slowest of these ten, over all pages."""
    print(f"\n{title}\n{'page':<12}{'first ms':>10}{'median':>10}{'slowest':>10}")
    slowest = 0
    for name, paths in PAGES.items():
        first, *rest = [time.sleep(pause) or page_ms(url, paths, games) for _ in range(11)]
        print(f"{name:<12}{first:>10.0f}{statistics.median(rest):>10.0f}{max(rest):>10.0f}", flush=True)
        slowest = max(slowest, *rest)
    return slowest


def pages(folder, games):
    command = [*ARENA, "watch", "--db", str(folder / "arena.db"), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as watcher:
        try:
            url = watcher.stdout.readline().split()[-1]
            slowest = time_pages("arena watch, from when it prints its address", url, games)
        finally:
            watcher.terminate()
    with Server(folder, "--games-at-once", 2, web=True) as server:
        slowest = max(slowest, time_pages("arena serve, idle, from the first look", server.url, games))
        with playing(server):
            time_pages(f"arena serve, with {TABLES} tables at full speed", server.url, games, pause=0.5)
    return [f"a page took {slowest:.0f} ms"] if slowest >= MOST_MS else []


@contextmanager
def audience(url, count):
    """Open the streams, one in four of them following a table. Gives a function that reads them for some seconds."""
    tables = [table["id"] for table in json.loads(get(url + "api/arena"))["server"]["tables"]] or [1]
    place = urlsplit(url)
    with ExitStack() as stack:
        selector = stack.enter_context(selectors.DefaultSelector())
        for number in range(count):
            sock = stack.enter_context(socket.create_connection((place.hostname, place.port)))
            query = "" if number % 4 else f"?table={random.choice(tables)}"
            sock.sendall(f"GET /api/events{query} HTTP/1.1\r\nHost: {place.netloc}\r\n\r\n".encode())
            selector.register(sock, selectors.EVENT_READ)
        for key in selector.get_map().values():
            assert key.fileobj.recv(12).endswith(b"200"), "a spectator was refused"

        def watch(seconds):
            for _ in range(round(seconds * count / GAME_FETCH_SECONDS) or 1):
                until = time.perf_counter() + min(seconds, GAME_FETCH_SECONDS / count)
                get(f"{url}api/games/{random.choice(tables)}")
                for key, _ in selector.select(0):
                    assert key.fileobj.recv(1 << 20), "a spectator was dropped"
                time.sleep(max(0, until - time.perf_counter()))

        yield watch


def rates(server, cards, wait, seconds):
    """Cards a second, by the clock and by the server's CPU time."""
    process = psutil.Process(server.process.pid)

    def reading():
        return cards.value, time.perf_counter(), sum(process.cpu_times()[:2])

    wait(1)
    before = reading()
    wait(seconds)
    played, wall, cpu = (after - earlier for after, earlier in zip(reading(), before, strict=True))
    return played / wall, played / cpu


def spectators(folder, count, pairs, seconds):
    print(f"\n{TABLES} tables, in turn with no spectator and with {count}")
    print(f"{'cards/s':>10}{'watched':>10}{'a CPU s':>10}{'watched':>10}")
    costs = []
    with Server(folder, "--games-at-once", 2, web=True) as server, playing(server) as cards:
        for _ in range(pairs):
            alone = rates(server, cards, time.sleep, seconds)
            with audience(server.url, count) as watch:
                watched = rates(server, cards, watch, seconds)
            print("".join(f"{rate:>10,.0f}" for pair in zip(alone, watched, strict=True) for rate in pair), flush=True)
            costs.append([1 - less / more for more, less in zip(alone, watched, strict=True)])
    wall, cpu = (statistics.median(column) for column in zip(*costs, strict=True))
    print(f"median cost: {wall:.1%} of the cards a second, {cpu:.1%} of the cards a CPU second")
    return [f"{count} spectators cost {wall:.1%}"] if wall >= MOST_COST else []


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=100_000, help="in the database, for both parts")
    parser.add_argument("--spectators", type=int, default=200)
    parser.add_argument("--pairs", type=int, default=15, help="of measurements, without spectators and with them")
    parser.add_argument("--seconds", type=float, default=4, help="for each measurement")
    parser.add_argument("--only", choices=["pages", "spectators"])
    arguments = parser.parse_args()
    missed = []
    with tempfile.TemporaryDirectory() as name:
        fill(Path(name) / "arena.db", arguments.games)
        if arguments.only != "spectators":
            missed += pages(Path(name), arguments.games)
        if arguments.only != "pages":
            missed += spectators(Path(name), arguments.spectators, arguments.pairs, arguments.seconds)
    sys.exit("\n".join(missed) or None)
