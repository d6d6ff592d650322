"""Shark's table of strengths: one bot against three of another, in whole games, each deal from all four seats.

python -m tests.benchmarks.shark_strength [--rules WORDS] [--rounds N] [--deals LABEL] [BOT/OPPONENT ...]
"""

import argparse
import sys
import time
from typing import NamedTuple

import numpy as np
from scipy import stats

from arena.core.bots.driver import answers_of
from arena.core.registry import PLAIN, read_rules
from tests.benchmarks.shark_strangers import STRANGERS
from tests.named import SIMPLE_BOTS, shark
from tests.shark.dealer import play_game

TABLE = {
    "shark/duck": 2000,
    "shark/random": 2000,
    "shark/fox": 2000,
    "shark:easy/fox": 6000,
    "shark:medium/shark:easy": 6000,
    "shark/shark:medium": 1500,
}
"""The least number of rounds for each row."""
HEADING = (
    "| bot | against three | its points | each other seat | margin | rounds | games won | ms a card | ms a pass |\n"
    "|---|---|---|---|---|---|---|---|---|"
)


class Estimate(NamedTuple):
    mean: float
    error: float
    """Half the width of the 95% interval."""

    def __str__(self):
        return f"{self.mean:.2f} ± {self.error:.2f}"


class Result(NamedTuple):
    points: Estimate
    others: Estimate
    margin: Estimate
    rounds: int
    games: int
    wins: float
    card_ms: list[float]
    pass_ms: list[float]

    def row(self, bot, opponent):
        times = " | ".join(f"{np.mean(ms):.3g}" if ms else "" for ms in (self.card_ms, self.pass_ms))
        return (
            f"| `{bot}` | `{opponent}` | {self.points} | {self.others} | {self.margin} | {self.rounds:,} "
            f"| {self.wins / self.games:.0%} of {self.games:,} | {times} |"
        )


def find(name):
    return SIMPLE_BOTS.get(name) or STRANGERS.get(name) or shark(name)


def timed(bot, card_ms, pass_ms):
    """The same bot, noting the CPU time of each move at which it has a choice."""

    def clocked(method, times):
        def move(self, *arguments):
            started = time.thread_time()
            card = method(self, *arguments)
            if len(arguments[-1]) > 1:
                times.append(1000 * (time.thread_time() - started))
            return card

        return move

    passing = {"pass_cards": clocked(bot.pass_cards, pass_ms)} if answers_of(bot) else {}
    playing = {"lead": clocked(bot.lead, card_ms), "follow": clocked(bot.follow, card_ms)}
    return type(bot.__name__, (bot,), passing | playing)


def play_set(bot, opponent, label, start=(0, 0, 0, 0), rules=PLAIN):
    """Four games on the same deals: the rounds, the bot's points, each other seat's, and the games that it won."""
    rounds = own = others = wins = 0
    for seat in range(4):
        scores = play_game([bot if at == seat else opponent for at in range(4)], label, start=start, rules=rules)
        totals = np.sum(scores, axis=0)
        rounds += len(scores)
        own += totals[seat]
        others += (totals.sum() - totals[seat]) / 3
        totals += start
        wins += (totals[seat] == totals.min()) / (totals == totals.min()).sum()
    return rounds, own, others, wins


def per_round(points, rounds):
    """Sets of games are independent, where rounds are not, so the interval is that of a ratio over sets."""
    mean = points.sum() / rounds.sum()
    error = stats.sem(points - mean * rounds) / rounds.mean()
    return Estimate(mean, error * stats.t.ppf(0.975, len(rounds) - 1))


def measure(bot, opponent, least_rounds, label, rules=PLAIN):
    card_ms, pass_ms, sets = [], [], []
    bot = timed(bot, card_ms, pass_ms)
    while len(sets) < 2 or sum(played[0] for played in sets) < least_rounds:
        sets.append(play_set(bot, opponent, f"{label}/{len(sets)}", rules=rules))
    rounds, own, others, wins = np.array(sets).T
    estimates = (per_round(points, rounds) for points in (own, others, others - own))
    return Result(*estimates, int(rounds.sum()), 4 * len(sets), wins.sum(), card_ms, pass_ms)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pairs", nargs="*", default=list(TABLE), metavar="BOT/OPPONENT")
    parser.add_argument("--rules", type=read_rules, default=PLAIN)
    parser.add_argument("--rounds", type=int, help="the least for each row")
    parser.add_argument("--deals", default="table", help="names the deals; tune on any but the default")
    arguments = parser.parse_args()
    print(HEADING)
    for pair in arguments.pairs:
        names = pair.split("/")
        rounds = arguments.rounds or TABLE.get(pair, 2000)
        result = measure(*map(find, names), rounds, arguments.deals, arguments.rules)
        print(result.row(*names), flush=True)
        slowest = f"{max(result.card_ms):.0f} ms for a card, and {max(result.pass_ms, default=0):.0f} for a pass"
        print(f"the slowest: {slowest}", file=sys.stderr)
