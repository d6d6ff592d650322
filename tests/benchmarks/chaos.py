"""The long form of tests/scenarios/chaos.py.

python -m tests.benchmarks.chaos [GAMES [SEED]]
"""

import sys
import tempfile

from tests.scenarios.chaos import run


def main(games=100_000, seed=1):
    with tempfile.TemporaryDirectory() as folder:
        print(dict(run(games, seed, folder, tables=32, bad_alone=24)))
    print("No honest bot was faulted, every game ended and verifies, and nothing was left.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
