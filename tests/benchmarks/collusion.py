"""How often `arena audit` finds a planted pair, and how often it names an honest one.

python -m tests.benchmarks.collusion [RULES [RUNS]]
"""

import sys

import numpy as np

from arena.core.registry import read_rules
from tests.scenarios.collusion import FRIEND, HELPER, audited, contest, helping, planted, throwing

FIRST_RUN = 100
"""The method was chosen on earlier runs."""
PLANTS = {"Hearts": (helping, 0.75), "Belote": (throwing, 0.5)}


def main(rules="plain", runs=40):
    rules, runs = read_rules(rules), int(runs)
    accusing, caught, besides, gains = 0, 0, 0, []
    for run in range(FIRST_RUN, FIRST_RUN + runs):
        games = contest(run, 200, rules)
        accusing += any(each.beyond_chance for each in audited(games))
        games, gained = planted(games, run, *PLANTS[rules.game])
        named = {(each.helper, each.helped) for each in audited(games) if each.beyond_chance}
        caught, besides = caught + ((HELPER, FRIEND) in named), besides + bool(named - {(HELPER, FRIEND)})
        gains.append(np.mean(gained))
        print(f"run {run}: gain {gains[-1]:.2f}; so far, caught {caught} and accused {accusing}", flush=True)
    print(f"{rules.title}, {runs} runs of each. The friend gains {np.mean(gains):.2f} points a round.")
    print(f"planted: the pair is caught in {caught}, and another is named in {besides}")
    print(f"honest: someone is accused in {accusing}")


if __name__ == "__main__":
    main(*sys.argv[1:])
