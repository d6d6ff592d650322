"""The long form of tests/scenarios/belote_agreement.py.

python -m tests.benchmarks.belote_agreement [ROUNDS]
"""

import sys

from tests.scenarios.belote_agreement import agree

if __name__ == "__main__":
    print("all agree:", dict(agree(int(sys.argv[1]) if sys.argv[1:] else 100_000)))
