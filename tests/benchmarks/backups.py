"""The long form of tests/scenarios/backups.py.

python -m tests.benchmarks.backups [BACKUPS]
"""

import sys
import tempfile

from tests.scenarios.backups import backups

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sizes = backups(int("".join(sys.argv[1:2]) or 100), scratch)
    print(f"{len(sizes)} backups of {sizes[0]} to {sizes[-1]} games: all verify, and none lacks an announced game")
