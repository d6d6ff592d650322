"""Thousands of rounds, stepped at once in compiled code."""

import sys
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.core import deals
from arena.core.bots import observation
from arena.core.checked import Round, checked, refusal, rules_named
from arena.core.interface import Round as UncheckedRound
from arena.core.kernels import rounds
from arena.core.kernels.compiling import compile_entries
from arena.core.registry import GAMES
from arena.engine import ACTIONS

MOST_ROUNDS = 1 << 20


class Step(NamedTuple):
    """Where a batch stands. Each array is new, and has a row for each round."""

    observations: NDArray[np.int8]
    """Of the seat in turn."""
    masks: NDArray[np.bool_]
    """Its legal actions."""
    seats: NDArray[np.int64]
    rewards: NDArray[np.float32]
    """For each of the four seats, where the last action ended a round; elsewhere 0."""
    done: NDArray[np.bool_]
    """Where it did. There, the first three arrays are of the next round."""


class Batch:
    """Many rounds, in which the caller plays all four seats. A round that ends is dealt again at once."""

    def __init__(self, size: int, rules: str = "plain", seed: int | str | None = None) -> None:
        if not isinstance(size, int | np.integer) or not 1 <= size <= MOST_ROUNDS:
            raise ValueError(f'size is {size!r}; give 1 to {MOST_ROUNDS:,} rounds, as in Batch(4096, "standard")')
        self._rules = rules_named(rules)
        self._seed = int.from_bytes(deals.draw(deals.new_secret(seed), "batch", 7))
        self._rounds = np.zeros((size, _kernel(self._rules.game)[0]), np.int64)
        self._logs = np.zeros((size, rounds.LOG_SIZE), np.uint8)
        self._rounds[:, rounds.NUMBER] = np.arange(size) % 4  # so that every direction of the pass is always in play

    def __setstate__(self, state: dict[str, object]) -> None:
        """It may be unpickled in a process that has compiled nothing yet."""
        vars(self).update(state)
        _kernel(self._rules.game)

    def __len__(self) -> int:
        return len(self._rounds)

    def reset(self) -> Step:
        """Deal every round afresh."""
        return self._step(np.full(len(self), rounds.DEAL, np.int64))

    def step(self, actions: ArrayLike) -> Step:
        """Make one action in each round. If any is not legal, this raises `ValueError` and makes none."""
        given = np.asarray(actions)
        if given.shape != (len(self),) or given.dtype.kind not in "iu":
            raise ValueError(
                f"step takes {len(self)} whole numbers, one action for each round, "
                f"but got {given.dtype} in the shape {given.shape}"
            )
        given = np.require(given, np.int64, ["C", "W"])
        if (at := rounds.first_illegal(self._rounds, given)) >= 0:
            action = int(given[at])
            word, number = (ACTIONS[action], action) if 0 <= action < len(ACTIONS) else (action, None)
            why = refusal(self._rules, self._replayed(at), word, number)
            raise ValueError(f"actions[{at}] is {action}, which its mask does not allow: {why}")
        return self._step(given)

    def round(self, index: int) -> Round:
        """A copy of one round as it stands, with all four hands."""
        return checked(self._rules, self._replayed(index))

    def _replayed(self, index: int) -> UncheckedRound:
        row, log = self._rounds[index], self._logs[index].tobytes()
        if not row[rounds.LEGAL]:
            raise ValueError("this batch has dealt nothing yet; call reset() first")
        state = self._rules.start(log[: len(self._rules.deck)], int(row[rounds.NUMBER]))
        for action in log[rounds.ACTIONS_AT :][: row[rounds.MADE]]:
            state.play(action)
        return state

    def _step(self, actions: NDArray[np.int64]) -> Step:
        size = len(self)
        step = Step(
            np.empty((size, observation.SIZE), np.int8),
            np.empty((size, len(self._rules.words)), np.bool_),
            np.empty(size, np.int64),
            np.zeros((size, 4), np.float32),
            np.zeros(size, np.bool_),
        )
        _, advance = _kernel(self._rules.game)
        advance(self._rounds, self._logs, actions, self._rules.switch_bits, self._seed, step.rewards, step.done)
        rounds.observe(self._rounds, step.observations, step.masks, step.seats)
        return step


@cache
def _kernel(name: str) -> tuple[int, Callable[..., None]]:
    """Only the game that is asked for is compiled. A batch does not hold this, so that it can be pickled."""
    game, work = GAMES[name], "compiling Batch, which takes a few seconds"
    return compile_entries(game.needed(game.batch, "Batch"), work, partial(print, file=sys.stderr))[0]
