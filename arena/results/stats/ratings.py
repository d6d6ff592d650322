"""A ladder's ratings: strength, on a scale where `duck` is 0. Each version is a player of its own, with no past."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from arena.core.interface import Rules
from arena.results.records.ladder import ANCHOR
from arena.results.stats.intervals import Estimate, student, widest_gap
from arena.results.stats.standings import fit_games
from arena.results.stats.summaries import Summaries

_FOR_STOPPING = 1.05
"""Play stops as soon as an interval looks narrow, and so is likeliest to stop when it looks too narrow.

In simulation, intervals with no such allowance held the truth 94.2% of the time when the ladder rested.
"""


class Rating(NamedTuple):
    """What the games say of one piece of code."""

    value: float
    half_width: float
    sets: int
    seconds: float
    """That it thinks in a game."""

    def estimate(self, rules: Rules) -> Estimate:
        widest = widest_gap(rules)
        ends = max(self.value - self.half_width, -widest), min(self.value + self.half_width, widest)
        return Estimate(*(round(each, 3) + 0.0 for each in (self.value, *ends)))


def rate(games: Summaries, codes: Mapping[str, str], rules: Rules) -> dict[str, Rating]:
    """By code, from the games among the players that `codes` has. Players with the same code are rated as one."""
    order = {code: at for at, code in enumerate(dict.fromkeys([ANCHOR, *codes.values()]))}
    numbers = np.full(max(games.names, default=0) + 1, -1)
    for player, name in games.names.items():
        numbers[player] = order[codes[name]] if name in codes else -1
    games = games.where(numbers[games["player"]].min(axis=1) >= 0)
    present, players = np.unique(numbers[games["player"]], return_inverse=True)
    if 0 not in present:
        return {}
    found = fit_games(games, rules, players.reshape(-1, 4), len(present), 1)
    half = _FOR_STOPPING * student(found.samples) * np.sqrt(np.maximum(np.diag(found.covariance), 0))
    half[0] = found.strength[0] = 0
    seconds = np.bincount(players.ravel(), games["micros"].ravel()) / 1e6 / (found.samples * rules.side_count)
    names = list(order)
    return {
        names[code]: Rating(float(found.strength[at]), float(half[at]), int(found.samples[at]), float(seconds[at]))
        for at, code in enumerate(present)
    }
