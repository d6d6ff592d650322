"""The long form of tests/scenarios/damage.py.

python -m tests.benchmarks.damage [FLIPS [SEED]]
"""

import json
import sys
import tempfile

from tests.scenarios.damage import change_ladder_bytes, flip_databases, flip_exports


def main(count=2000, seed=1):
    for flip in (flip_databases, flip_exports):
        with tempfile.TemporaryDirectory() as folder:
            tally = flip(count, folder, seed)
        print(f"{flip.__name__}: {count} flips, no traceback; by exit status:")
        print(json.dumps({f"{what}: {value}": times for (what, value), times in sorted(tally.items())}, indent=2))
    with tempfile.TemporaryDirectory() as folder:
        print(f"backups of a ladder with one byte changed: {dict(change_ladder_bytes(count, folder, seed))}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
