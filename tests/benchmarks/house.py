"""The strengths of `random`, `duck` and `fox`. Fails if one is not where it should be.

python -m tests.benchmarks.house [--rounds N] [--deals LABEL]
"""

import argparse
import sys

from arena.house import SIMPLE_BOTS
from tests.benchmarks.shark_strength import HEADING, measure

YARDSTICKS = {("duck", "random"): (3.41, 0.08), ("random", "duck"): (11.14, 0.11)}
"""The points a round that the rules' reference figures give the lone seat, with half their 95% intervals."""
FOX_MARGINS = {("fox", "duck"): 2.0, ("fox", "random"): 5.5}
FOX_MS = 1.0


def misses(pair, result):
    if pair in YARDSTICKS:
        points, error = YARDSTICKS[pair]
        if abs(result.points.mean - points) > error + result.points.error:
            yield f"{pair[0]} should score {points} ± {error} against {pair[1]}"
        return
    if result.margin.mean < FOX_MARGINS[pair]:
        yield f"fox should have a margin of {FOX_MARGINS[pair]} against {pair[1]}"
    if result.mean_ms >= FOX_MS:
        yield f"fox should take under {FOX_MS} ms a decision"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=20_000)
    parser.add_argument("--deals", default="table", help="names the deals; tune on any but the default")
    arguments = parser.parse_args()
    print(HEADING)
    missed = []
    for pair in (*YARDSTICKS, *FOX_MARGINS):
        result = measure(*map(SIMPLE_BOTS.get, pair), arguments.rounds, arguments.deals)
        print(result.row(*pair), flush=True)
        missed += misses(pair, result)
    sys.exit("\n".join(missed) or None)
