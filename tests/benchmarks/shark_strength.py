"""Shark's table of strengths: one bot against three of another, in whole games, each deal from all four seats.

python -m tests.benchmarks.shark_strength [--rounds N] [--deals LABEL] [BOT/OPPONENT ...]
"""

import argparse
import sys
import time

import numpy as np
from scipy import stats

from arena import shark
from arena.house import SIMPLE_BOTS
from tests.benchmarks.shark_strangers import STRANGERS
from tests.shark.dealer import play_game

TABLE = [
    *(f"shark/{opponent}" for opponent in ("duck", "random", "fox", *STRANGERS)),
    "shark:easy/fox",
    "shark:medium/shark:easy",
    "shark/shark:medium",
]


def find(name):
    return SIMPLE_BOTS.get(name) or STRANGERS.get(name) or shark.load(name, lambda text: print(text, file=sys.stderr))


def timed(bot, times):
    """The same bot, noting the CPU time of each move at which it has a choice."""

    def clocked(method):
        def move(self, *arguments):
            started = time.thread_time()
            card = method(self, *arguments)
            if len(arguments[-1]) > 1:
                times.append(time.thread_time() - started)
            return card

        return move

    return type(bot.__name__, (bot,), {"lead": clocked(bot.lead), "follow": clocked(bot.follow)})


def play_set(bot, opponent, label):
    """Four games on the same deals: the rounds, the bot's points, each other seat's, and the games that it won."""
    rounds = own = others = wins = 0
    for seat in range(4):
        scores = play_game([bot if at == seat else opponent for at in range(4)], label)
        totals = np.sum(scores, axis=0)
        rounds += len(scores)
        own += totals[seat]
        others += (totals.sum() - totals[seat]) / 3
        wins += (totals[seat] == totals.min()) / (totals == totals.min()).sum()
    return rounds, own, others, wins


def per_round(points, rounds):
    """A ratio with its 95% interval. Sets of games are independent, where rounds are not."""
    mean = points.sum() / rounds.sum()
    error = stats.sem(points - mean * rounds) / rounds.mean()
    return f"{mean:.2f} ± {error * stats.t.ppf(0.975, len(rounds) - 1):.2f}"


def measure(bot, opponent, least_rounds, label):
    """The cells of one row."""
    times, sets = [], []
    bot = timed(bot, times)
    while len(sets) < 2 or sum(played[0] for played in sets) < least_rounds:
        sets.append(play_set(bot, opponent, f"{label}/{len(sets)}"))
    rounds, own, others, wins = np.array(sets).T
    return [
        per_round(own, rounds),
        f"{others.sum() / rounds.sum():.2f}",
        per_round(others - own, rounds),
        f"{rounds.sum():,.0f}",
        f"{wins.sum() / len(sets) / 4:.0%} of {4 * len(sets)}",
        f"{1000 * np.mean(times):.1f}",
        f"{1000 * max(times):.0f}",
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pairs", nargs="*", default=TABLE, metavar="BOT/OPPONENT")
    parser.add_argument("--rounds", type=int, default=2000)
    parser.add_argument("--deals", default="table", help="names the deals; tune on any but the default")
    arguments = parser.parse_args()
    print("| bot | against three | its points | each other seat | margin | rounds | games won | mean ms | most ms |")
    print("|---" * 9 + "|")
    for pair in arguments.pairs:
        names = pair.split("/")
        cells = measure(*map(find, names), arguments.rounds, arguments.deals)
        print("|", " | ".join([*(f"`{name}`" for name in names), *cells]), "|", flush=True)
