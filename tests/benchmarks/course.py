"""A course of 300: its deadline night, the memory of its final, and its audit beside that of a course of 30.

python -m tests.benchmarks.course night [ENTRANTS]
python -m tests.benchmarks.course final [ENTRANTS]
python -m tests.benchmarks.course audit [GAMES_EACH]
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from random import Random

import numpy as np
import psutil

from arena.contest.entries import Entry
from arena.contest.plan import parse_plan
from arena.contest.versions import keep
from arena.core.errors import ArenaError
from arena.course.starting import begin
from arena.course.submitting import LadderClient, UnreachableError
from arena.launch.bots import Bot
from arena.launch.files import File, digest
from arena.results.store.database import Database
from arena.results.store.versions import record_check, versions_of
from tests.course.running import Ladder, starter
from tests.course.test_accounts import settings
from tests.support import ARENA, ROOT, arena

CPP = (ROOT / "bots/cpp/bot.cpp").read_text(encoding="utf-8")
SLOW_TO_BUILD = """
#include <utility>
template <int N> constexpr long spin() { long sum = N; for (int at = 0; at < 200000; at++) sum += at % 7; return sum; }
template <int... N> constexpr long all(std::integer_sequence<int, N...>) {
    return (std::integral_constant<long, spin<N>()>::value + ...);
}
long spun = all(std::make_integer_sequence<int, 40>());
"""


class Memory(threading.Thread):
    """The most that a process has held, in MB: alone, and with all that it started, where a shared page counts once."""

    def __init__(self, pid_now):
        super().__init__(daemon=True)
        self.pid_now, self.alone, self.in_all = pid_now, 0, 0
        self.start()

    def run(self):
        while True:
            with suppress(psutil.Error):
                top = psutil.Process(self.pid_now())
                self.alone = max(self.alone, top.memory_info().rss >> 20)
                self.in_all = max(self.in_all, sum(map(self.share, [top, *top.children(recursive=True)])) >> 20)
            time.sleep(0.5)

    @staticmethod
    def share(process):
        with suppress(psutil.Error):
            return process.memory_full_info().pss
        return 0


def night(entrants=300):
    """Each hands in as `arena submit` does, again if the ladder is down, and waits for the verdict."""
    names, random = [f"student{number:03}" for number in range(int(entrants))], Random(1)
    deadline = int(time.time()) + 80
    text = f"deadline = {datetime.fromtimestamp(deadline, UTC).isoformat()}\ngames = 4"
    waits, retried, receipts = [], set(), []

    def hand_in(name, file, code):
        client = LadderClient(ladder.url, ladder.tokens[name], None)
        while True:
            began = time.monotonic()
            try:
                receipts.append(receipt := client.hand_in(file, code.encode()))
                waits.append(time.monotonic() - began)
                return client, receipt
            except UnreachableError:
                retried.add(name)
                time.sleep(1)

    def student(name, at):
        time.sleep(max(0, at - time.time()))
        is_compiled = names.index(name) % 3 == 0
        client, receipt = hand_in(
            name, *(("bot.cpp", f"// {name}\n{CPP}") if is_compiled else ("bot.py", starter(name)))
        )
        return client.await_check(receipt, len)["state"], time.time() - deadline

    def hog():
        time.sleep(max(0, deadline - 60 - time.time()))
        while time.time() < deadline:
            with suppress(ArenaError):  # once it has had its versions for the day
                hand_in(names[0], "bot.cpp", f"// {time.time()}\n{CPP}{SLOW_TO_BUILD}")

    with tempfile.TemporaryDirectory() as folder, Ladder(folder, text, names=names) as ladder:
        memory = Memory(lambda: ladder.process.pid)
        with ThreadPoolExecutor(len(names)) as threads:
            hogging = threads.submit(hog)
            done = threads.map(student, names[1:], [deadline - random.uniform(1, 60) for _ in names[1:]])
            time.sleep(deadline - 30 - time.time())
            ladder.stop(kill=True)
            ladder.start()
            print(f"down for {time.time() - deadline + 30:.1f} s after the kill", flush=True)
            hogging.result()
            time.sleep(2)
            median, nearly_all, longest = np.percentile(waits, [50, 99, 100])
            print(f"{len(waits)} receipts, of which {len(retried)} were sent again, since the ladder was down")
            print(f"median {median:.2f} s, 99 in 100 within {nearly_all:.2f} s, longest {longest:.2f} s", flush=True)
            states, ends = zip(*done, strict=True)
        while any(each["state"] == "waiting" for each in ladder.versions(names[0])):
            time.sleep(2)
        print(f"the slow builds were all checked {time.time() - deadline:.0f} s after the deadline")
        print(f"the others' verdicts: {Counter(states)}, the last {max(ends):.0f} s after the deadline")
        print(
            f"memory: the ladder {memory.alone} MB; with its workers, compilers and bots {memory.in_all} MB", flush=True
        )
        ladder.stop()
        with Database(ladder.db) as database:
            stored = {(each.name, each.digest): each.state for each in versions_of(database)}
        assert all((each["name"], each["hash"]) in stored and not each["late_days"] for each in receipts)
        print(f"every receipt's version is stored, in time: {Counter(stored.values())}", flush=True)
        result = arena("contest", ladder.db, "--db", Path(folder, "final.db"), "--json", env=ladder.env, timeout=3000)
        print(f"in the final: {len(json.loads(result.stdout)['standings'])} of {len(names)}")


def final(entrants=300):
    """Each has ten versions of half a megabyte."""
    with tempfile.TemporaryDirectory() as folder:
        with Database(db := Path(folder, "course.db"), "write") as database:
            begin(database, parse_plan("games = 4", Path(), needs_entries=False), settings(""), "", len)
            for number in range(10 * int(entrants)):
                files = {"bot.py": File(starter(number).encode(), False), "data": File(os.urandom(1 << 19), False)}
                with database.transaction(durable=False):
                    entry = Entry(Bot(f"student{number // 10}", main="bot.py"), digest(files), files)
                    version = keep(database, entry, "upload")
                record_check(database, version, "good", [])
        command = [*ARENA, "contest", db, "--db", Path(folder, "final.db")]
        cache = os.environ | {"ARENA_CACHE": f"{folder}/cache"}
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=cache) as process:
            memory = Memory(lambda: process.pid)
        print(f"a database of {db.stat().st_size >> 20} MB: exit {process.returncode}, and {memory.alone} MB at most")


def audit(games_each=100):
    """Python starters are questioned. House bots have played the games under their names, which is quicker."""
    for entrants in (4, 30, 300):  # the first is to have the pricing compiled
        with tempfile.TemporaryDirectory() as folder:
            names = [f"student{number:03}" for number in range(entrants)]
            Path(folder, "entries").mkdir()
            for name in names:
                Path(folder, "entries", f"{name}.py").write_text(starter(name))
            bots = "".join(f'{name} = "{("duck", "random")[at % 2]}"\n' for at, name in enumerate(names))
            Path(folder, "games.toml").write_text(f"games = {games_each}\n[bots]\n{bots}")
            cache = {"ARENA_CACHE": f"{folder}/cache"}
            arena("contest", "games.toml", "--db", "games.db", cwd=folder, env=cache, timeout=3000)
            for part, words in (("copies", ["entries"]), ("collusion", ["--db", "games.db"])):
                began = time.monotonic()
                psutil.cpu_percent()
                arena("audit", *words, cwd=folder, env=cache, timeout=3000)
                took = f"{time.monotonic() - began:.0f} s, with the cores {psutil.cpu_percent():.0f}% busy"
                print(f"{entrants} entrants, {part}: {took}", flush=True)


if __name__ == "__main__":
    {"night": night, "final": final, "audit": audit}[sys.argv[1]](*sys.argv[2:])
