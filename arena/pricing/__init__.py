"""What each choice of a recorded game was worth to every seat, as far as the seat that chose could tell.

The cards that it could not see are dealt again and again, and each legal action is played out on each such deal. With
the true hands, the luck of what lay where would drown the help that one seat means to give another.

This module needs no numba; `load` brings it in.
"""

from collections.abc import Callable, Collection
from importlib import import_module
from pathlib import Path

import numpy as np

from arena.errors import ArenaError
from arena.games.interface import Rules
from arena.records.game import Game
from arena.stats.choices import FIELDS, ROUND, Choices

_MOST_ROWS = 64 * 13

Pricer = Callable[[Game, Collection[int]], Choices]
"""Gives a row for each legal action of these seats, at every turn where they had more than one."""


def load(rules: Rules, announce: Callable[[str], None]) -> Pricer:
    """For the games of these rules. `announce` is told if the pricing has to be compiled first."""
    try:
        from arena.compiled.compiling import compile_entries
    except ImportError as error:
        cure = 'in your clone of Card Arena, run: pip install ".[shark]"'
        raise ArenaError(f"the search for collusion needs numba ({error}); {cure}") from None
    module = import_module(f"arena.pricing.{rules.game.lower()}")
    compile_entries(Path(__file__).parent, "compiling the pricing of cards, which takes some seconds", announce)

    def price(game: Game, seats: Collection[int]) -> Choices:
        rounds, rows = [], np.empty((_MOST_ROWS, FIELDS), np.float32)
        for number, record in enumerate(game.rounds, 1):
            deal, actions = (np.array(list(each), np.int64) for each in (record.deal, record.actions))
            rows.fill(0)
            count = module.price(game.rules, number, deal, actions, sum(1 << seat for seat in seats), rows)
            rows[:count, ROUND] = number
            rounds.append(rows[:count].copy())
        return np.concatenate(rounds)

    return price
