"""The server's speed, scale and memory, with clocks, storage and the viewer on. Needs Linux and a C compiler.

python -m tests.benchmarks.server speed            cards a second, beside a C dealer that plays no game
python -m tests.benchmarks.server instructions     the server's machine instructions for a card; needs valgrind
python -m tests.benchmarks.server crowd [SECONDS]  1,000 and 10,000 bots that think for a second
python -m tests.benchmarks.server memory [GAMES]   resident memory over 100,000 games
python -m tests.benchmarks.server sharks [SECONDS] a quick table on a 100 ms clock, beside eight against shark
python -m tests.benchmarks.server visitors [SECONDS] such a table, alone and beside visitors who play flat out
"""

import json
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil
from websockets.exceptions import ConnectionClosed

from arena.core.system import raise_descriptor_limit
from tests.support import Server, first_legal, meanwhile
from tests.web.viewing import Visitor

WORK = tempfile.TemporaryDirectory()
LOAD = Path(WORK.name, "load")


def compile_load():
    subprocess.run(["cc", "-O2", "-o", LOAD, Path(__file__).with_name("load.c")], check=True)


def fresh_server(*flags):
    return Server(tempfile.mkdtemp(dir=WORK.name), *flags, web=True)


def bots(port, tables, seats, games, think_ms=0, seconds=0):
    command = [LOAD, "bots", *map(str, (port, tables, seats, games, think_ms, seconds))]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def report(process):
    found = json.loads(process.communicate()[0].splitlines()[-1])
    assert not found["faults"], found
    return found


def cards_a_second(port, tables, games):
    """Four processes, each with one seat at every table."""
    began = time.perf_counter()
    cards = sum(report(process)["cards"] for process in [bots(port, tables, 1, games) for _ in range(4)])
    return cards / (time.perf_counter() - began)


def megabytes(server):
    return psutil.Process(server.process.pid).memory_info().rss / 1e6


def speed():
    rates = {"floor": [], "1 table": [], "64 tables": []}
    for _ in range(5):
        with subprocess.Popen([LOAD, "dealer", "60000"], stdout=subprocess.PIPE) as dealer:
            rates["floor"].append(cards_a_second(int(dealer.stdout.readline()), 1, 1))
        for name, tables, games in (("1 table", 1, 100), ("64 tables", 64, 2)):
            with fresh_server() as server:
                rates[name].append(cards_a_second(server.port, tables, games))
    for name, found in rates.items():
        share = statistics.median(rate / floor for rate, floor in zip(found, rates["floor"], strict=True))
        print(f"{name}: {statistics.median(found):,.0f} cards a second, {share:.2f} of the floor")


def instructions():
    """What a longer run adds to a shorter one, so that the server's start and end cancel."""
    totals = []
    for games in (1, 4):
        counts = Path(WORK.name, f"{games}.counts")
        valgrind = ["valgrind", "--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={counts}"]
        with Server(tempfile.mkdtemp(dir=WORK.name), "--move-ms", 60_000, web=True, prefix=valgrind) as server:
            cards = sum(report(each)["cards"] for each in [bots(server.port, 16, 1, games) for _ in range(4)])
        totals.append((int(counts.read_text().rpartition("summary:")[2]), cards))
    (short, few), (long, many) = totals
    print(f"{(long - short) / (many - few):,.0f} instructions a card")


def crowd(seconds=30):
    for count in (1000, 10_000):
        with fresh_server() as server:
            idle, process = megabytes(server), psutil.Process(server.process.pid)
            load = bots(server.port, count // 4, 4, 100, 1000, seconds)
            assert load.stdout.readline() == "steady\n"
            time.sleep(2)
            process.cpu_percent()
            time.sleep(seconds - 1)
            cpu, used = process.cpu_percent(), megabytes(server)
            found = report(load)
        print(
            f"{count} bots: {used:.0f} MB, {(used - idle) * 1000 / count:.1f} KB a bot, {cpu:.1f}% of a core, {found}"
        )


def memory(games=100_000):
    """Bots leave and others come after every ten games. To save time, nine games in ten are soon forfeited."""
    with fresh_server("--move-ms", 3_600_000) as server:
        for wave in range(1, games // 500 + 1):
            report(bots(server.port, 50, 4, 10, think_ms=0 if wave % 10 == 1 else -1))
            if wave * 500 % (games // 10) == 0:
                print(f"after {wave * 500:,} games: {megabytes(server):.1f} MB", flush=True)


def sharks(seconds=30):
    with fresh_server("--move-ms", 100, "--bank-ms", 0) as server:
        baits = [server.connect(f"bait{number} against=shark ms=60000") for number in range(8)]
        for bait in baits:
            bait.wait_for("HAND")
            meanwhile(bait.play_to, "BYE")
        found = report(bots(server.port, 1, 4, 10_000, 1, seconds))
        tricks = sum(len(bait.said("TRICK")) for bait in baits)
    print(f"the quick table: {found}; meanwhile shark played {3 * tricks} cards at eight tables")


def visitors(seconds=20):
    """Each visitor answers at once. In the last crowd, each leaves after a card, and comes back for a new game."""

    def visit(url, leaves):
        moves = 0
        while not stop.is_set():
            with Visitor(url) as visitor, suppress(ConnectionClosed):  # `BYE busy` may come before the `HELLO`
                visitor.send("HELLO guest against=fox detail=1 games=1 ms=0")
                while not stop.is_set() and not (line := visitor.wait_for("LEAD", "FOLLOW", "BYE")).startswith("BYE"):
                    visitor.send(first_legal(line) + "\nQUIT" * leaves)
                    moves += 1
                    if leaves:
                        break
        return moves

    for count, leaves in ((0, False), (150, False), (150, True)):
        with fresh_server("--move-ms", 100, "--bank-ms", 0) as server:
            stop = threading.Event()
            crowd = [meanwhile(visit, server.url, leaves) for _ in range(count)]
            time.sleep(10)
            found = report(bots(server.port, 1, 4, 10_000, 1, seconds))
            stop.set()
            moves = sum(each.result() for each in crowd)
        print(f"{count} visitors{' who leave' * leaves} made {moves} moves; the quick table: {found}")


def main(name="", *numbers):
    if name not in ("speed", "instructions", "crowd", "memory", "sharks", "visitors"):
        sys.exit(__doc__)
    raise_descriptor_limit(20_000)
    compile_load()
    globals()[name](*map(int, numbers))


if __name__ == "__main__":
    main(*sys.argv[1:])
