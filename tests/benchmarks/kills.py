"""The long form of tests/scenarios/kills.py.

python -m tests.benchmarks.kills [KILLS [STALLS]]
"""

import sys
import tempfile

from tests.scenarios.kills import kills, stalls


def main(kill_count=100, stall_count=100):
    with tempfile.TemporaryDirectory() as folder:
        print(f"{kill_count} kills: all {kills(kill_count, folder)} announced games are stored, and no deal came twice")
    with tempfile.TemporaryDirectory() as folder:
        print(f"{stall_count} stalls: no fault, and no bank drawn, in {stalls(stall_count, folder)} moves")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
