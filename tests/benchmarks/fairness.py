"""The long form of tests/scenarios/fairness.py.

python -m tests.benchmarks.fairness [GAMES [PAUSES [BANK_MS]]]
"""

import sys
import tempfile
import time
from pathlib import Path

from tests.bots import cards_of
from tests.scenarios.fairness import beside_spinners, contest, paused, prepare


def main(games=8, pauses=10, bank_ms=2000):
    with tempfile.TemporaryDirectory() as name:
        prepare(folder := Path(name), games, bank_ms)
        runs = {
            "quiet": lambda: contest(folder, "quiet"),
            "beside spinners": lambda: beside_spinners(folder),
            f"paused {pauses} times for 3 s": lambda: paused(folder, pauses, 3, games * 0.35),
        }
        quiet = None
        for title, run in runs.items():
            began, (played, said) = time.monotonic(), run()
            quiet = quiet or played
            assert cards_of(played) == cards_of(quiet)
            drawn = sum(ms for game in played for seat in game["seats"] for _, ms in seat["overtime"])
            print(f"{title}: the same {len(played)} games, {drawn} ms of bank drawn, {time.monotonic() - began:.0f} s")
            print(*(f"  {line}\n" for line in said.splitlines() if line.startswith("note: load")), sep="", end="")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
