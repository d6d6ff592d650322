"""What each choice of a recorded game was worth to every seat, as far as the seat that chose could tell.

The cards that it could not see are dealt again and again, and each legal action is played out on each such deal. With
the true hands, the luck of what lay where would drown the help that one seat means to give another.
"""

from collections.abc import Callable, Collection

import numpy as np

from arena.core.choices import FIELDS, ROUND, Choices
from arena.core.interface import Rules
from arena.core.kernels import load_compiled
from arena.core.registry import game_of
from arena.results.records.game import Game

_MOST_ROWS = 64 * 13

Pricer = Callable[[Game, Collection[int]], Choices]
"""Gives a row for each legal action of these seats, at every turn where they had more than one."""


def load(rules: Rules, announce: Callable[[str], None]) -> Pricer:
    """For the games of these rules. `announce` is told if the pricing has to be compiled first."""
    own, user = game_of(rules), "the search for collusion"
    work = "compiling the pricing of cards, which takes some seconds"
    price_round, _ = load_compiled(own.needed(own.pricing, "search for collusion"), user, work, announce)

    def price(game: Game, seats: Collection[int]) -> Choices:
        rounds, rows = [], np.empty((_MOST_ROWS, FIELDS), np.float32)
        for number, record in enumerate(game.rounds, 1):
            deal, actions = (np.array(list(each), np.int64) for each in (record.deal, record.actions))
            rows.fill(0)
            count = price_round(game.rules, number, deal, actions, sum(1 << seat for seat in seats), rows)
            rows[:count, ROUND] = number
            rounds.append(rows[:count].copy())
        return np.concatenate(rounds)

    return price
