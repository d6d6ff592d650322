"""How often `arena tune` is wrong about equal variants.

python -m tests.benchmarks.races
"""

from arena.core.registry import PLAIN
from tests.named import BELOTE
from tests.scenarios.races import simulated

if __name__ == "__main__":
    for rules, variants, runs in [(PLAIN, 2, 2000), (PLAIN, 3, 2000), (PLAIN, 8, 500), (BELOTE, 3, 2000)]:
        winners, drops, misses = simulated(rules, variants, runs, 5000)
        shares = f"a winner {winners:.1%}, any dropped {drops:.1%}, the best's interval wrong {misses:.1%}"
        print(f"{rules.name}, {variants} variants, {runs} runs: {shares}")
