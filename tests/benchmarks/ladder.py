"""A ladder's intervals in simulation, and how soon a real one rates a new version.

python -m tests.benchmarks.ladder coverage [COURSES]
python -m tests.benchmarks.ladder ranks [LADDERS]
python -m tests.benchmarks.ladder speed
"""

import sys
import tempfile
import time

import numpy as np

from tests.course.running import Ladder, starter
from tests.scenarios.ladder import course, ranks
from tests.web.viewing import api

CARELESS = "from arena.games.hearts.house import Random\nclass Mine(Random): pass\n"
"""Its scores scatter the most, so its interval is the slowest to narrow."""


def coverage(courses=40):
    found, errors = zip(*(course(seed) for seed in range(int(courses))), strict=True)
    for moment in found[0]:
        shares = [np.mean(each[moment]) for each in found]
        count, error = sum(len(each[moment]) for each in found), 2 * np.std(shares) / len(shares) ** 0.5
        print(f"{moment}: {np.mean(shares):.1%} ± {error:.1%} of {count:,} intervals")
    (slope, _), spread = np.polyfit(*np.concatenate(errors).T, 1, cov=True)
    print(f"error for each point of the owner's earlier version: {slope:+.4f} ± {2 * spread[0, 0] ** 0.5:.4f}")


def shared_ranks(ladders=200):
    equal = [ranks(seed, [0] * 30) for seed in range(int(ladders))]
    parted, ever = sum(len(set(found)) > 1 for found, _ in equal), sum(ever for _, ever in equal)
    print(f"30 equal bots, in {ladders} ladders: parted at rest in {parted}, and at any fit in {ever}", flush=True)
    with_one = [ranks(1000 + seed, [0] * 30 + [1])[0] for seed in range(int(ladders))]
    print(f"one that is a point better: above all 30 in {sum(each[-1] < min(each[:-1]) for each in with_one)}")


def wait_for(condition):
    while not condition():
        time.sleep(0.5)


def speed():
    names = [f"student{number:02}" for number in range(30)]
    with tempfile.TemporaryDirectory() as folder, Ladder(folder, 'folder = "entries"', names=names) as ladder:

        def time_one(title, name, code):
            began, version = time.monotonic(), ladder.upload(name, code).json["name"]
            wait_for(lambda: version in ladder.standings())
            first = time.monotonic() - began
            wait_for(lambda: (row := ladder.standings()[version])["high"] - row["low"] <= 1)
            games = ladder.standings()[version]["games"]
            print(
                f"{title}: rated in {first:.1f} s, ±0.5 in {time.monotonic() - began:.0f} s, {games} games", flush=True
            )

        def entrants():
            return [row for row in ladder.standings().values() if row["rank"]]

        began = time.monotonic()
        for name in names:
            (ladder.entries / f"{name}.py").write_text(starter(name))
        wait_for(lambda: len(entrants()) == 30)
        print(f"all 30 are rated in {time.monotonic() - began:.0f} s", flush=True)
        time_one("a starter, while the rest are provisional", names[0], starter("again"))
        wait_for(lambda: not any(row["provisional"] for row in entrants()))
        games, ranks = api(ladder.url, "arena")["games"], sorted({row["rank"] for row in entrants()})
        print(f"all are at ±0.5 in {time.monotonic() - began:.0f} s and {games} games, with ranks {ranks}", flush=True)
        print(f"their ratings scatter by {np.std([row['strength'] for row in entrants()], ddof=1):.2f}", flush=True)
        time_one("a starter", names[1], starter("once more"))
        time_one("one that plays at random", names[2], CARELESS)


if __name__ == "__main__":
    {"coverage": coverage, "ranks": shared_ranks, "speed": speed}[sys.argv[1]](*sys.argv[2:])
