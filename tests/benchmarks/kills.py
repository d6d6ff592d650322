"""The long form of tests/scenarios/kills.py.

python -m tests.benchmarks.kills [KILLS [STALLS]]

The server and the ladder are each killed KILLS times.
"""

import sys
import tempfile

from tests.scenarios.kills import kills, ladder_kills, stalls


def main(kill_count=150, stall_count=100):
    with tempfile.TemporaryDirectory() as folder:
        print(f"{kill_count} kills: all {kills(kill_count, folder)} announced games are stored, and no deal came twice")
    with tempfile.TemporaryDirectory() as folder:
        uploads, games = ladder_kills(kill_count, folder)
        print(f"{kill_count} kills of a ladder: all {uploads} accepted uploads and {games} shown games are stored")
    with tempfile.TemporaryDirectory() as folder:
        print(f"{stall_count} stalls: no fault, and no bank drawn, in {stalls(stall_count, folder)} moves")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
