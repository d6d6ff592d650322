"""The strengths of `random`, `duck` and `fox`. Fails if one is not where it should be.

python -m tests.benchmarks.house [--rounds N] [--deals LABEL] [plain | standard ...]
"""

import argparse
import sys
from statistics import fmean

import numpy as np

from arena.core.registry import read_rules
from tests.benchmarks.shark_strength import HEADING, measure, per_round
from tests.named import SIMPLE_BOTS
from tests.shark.dealer import play_game

YARDSTICKS = {
    "plain": {("duck", "random"): (3.41, 0.08), ("random", "duck"): (11.14, 0.11)},
    "standard": {("duck", "random"): (2.06, 0.05), ("random", "duck"): (13.58, 0.08)},
}
"""The points a round that the rules' reference figures give the lone seat, with half their 95% intervals."""
FOX_MARGINS = {("fox", "duck"): 2.0, ("fox", "random"): 5.5}
FOX_MS = 1.0


def in_single_rounds(bot, opponent, rounds, label, rules):
    """Seat 0's points and each other seat's. A quarter of these have no pass, which is more than in whole games."""
    fours = [
        play_game([bot, *[opponent] * 3], f"{label}/{at}", most_rounds=4, rules=rules) for at in range(rounds // 4)
    ]
    sums = np.sum(fours, axis=1)
    return [per_round(points, np.full(len(sums), 4)) for points in (sums[:, 0], sums[:, 1:].mean(axis=1))]


def misses(words, rounds, label):
    rules = read_rules(words)
    print(f"{words}\n{HEADING}")
    for pair in (*YARDSTICKS[words], *FOX_MARGINS):
        result = measure(*map(SIMPLE_BOTS.get, pair), rounds, label, rules)
        print(result.row(*pair), flush=True)
        if pair in FOX_MARGINS and result.margin.mean < FOX_MARGINS[pair]:
            yield f"under {words}, fox should have a margin of {FOX_MARGINS[pair]} against {pair[1]}"
        if fmean(result.card_ms) >= FOX_MS:
            yield f"under {words}, {pair[0]} should take under {FOX_MS} ms a card"
    for pair, (points, error) in YARDSTICKS[words].items():
        own, others = in_single_rounds(*map(SIMPLE_BOTS.get, pair), 2 * rounds, label, rules)
        print(f"in {2 * rounds:,} single rounds, {pair[0]} scores {own}, and each {pair[1]} {others}", flush=True)
        if abs(own.mean - points) > error + own.error:
            yield f"under {words}, {pair[0]} should score {points} ± {error} against {pair[1]}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rules", nargs="*", default=list(YARDSTICKS), metavar="plain | standard")
    parser.add_argument("--rounds", type=int, default=20_000)
    parser.add_argument("--deals", default="table", help="names the deals; tune on any but the default")
    arguments = parser.parse_args()
    missed = [miss for words in arguments.rules for miss in misses(words, arguments.rounds, arguments.deals)]
    sys.exit("\n".join(missed) or None)
