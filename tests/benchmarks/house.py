"""The strengths of `random`, `duck` and `fox`. Fails if one is not where it should be.

python -m tests.benchmarks.house [--rounds N] [--deals LABEL] [plain | standard ...]
"""

import argparse
import sys
from statistics import fmean

from arena.games.rule_sets import read_rules
from arena.house import SIMPLE_BOTS
from tests.benchmarks.shark_strength import HEADING, measure

YARDSTICKS = {
    "plain": {("duck", "random"): (3.41, 0.08), ("random", "duck"): (11.14, 0.11)},
    "standard": {("duck", "random"): (2.06, 0.05), ("random", "duck"): (13.58, 0.08)},
}
"""The points a round that the rules' reference figures give the lone seat, with half their 95% intervals."""
FOX_MARGINS = {("fox", "duck"): 2.0, ("fox", "random"): 5.5}
FOX_MS = 1.0


def misses(rules, pair, result):
    if pair in YARDSTICKS[rules]:
        points, error = YARDSTICKS[rules][pair]
        if abs(result.points.mean - points) > error + result.points.error:
            yield f"under {rules}, {pair[0]} should score {points} ± {error} against {pair[1]}"
        return
    if result.margin.mean < FOX_MARGINS[pair]:
        yield f"under {rules}, fox should have a margin of {FOX_MARGINS[pair]} against {pair[1]}"
    if fmean(result.card_ms) >= FOX_MS:
        yield f"under {rules}, fox should take under {FOX_MS} ms a card"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rules", nargs="*", default=list(YARDSTICKS), metavar="plain | standard")
    parser.add_argument("--rounds", type=int, default=20_000)
    parser.add_argument("--deals", default="table", help="names the deals; tune on any but the default")
    arguments = parser.parse_args()
    missed = []
    for rules in arguments.rules:
        print(f"{rules}\n{HEADING}")
        for pair in (*YARDSTICKS[rules], *FOX_MARGINS):
            result = measure(*map(SIMPLE_BOTS.get, pair), arguments.rounds, arguments.deals, read_rules(rules))
            print(result.row(*pair), flush=True)
            missed += misses(rules, pair, result)
    sys.exit("\n".join(missed) or None)
