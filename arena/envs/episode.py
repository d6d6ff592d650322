"""One round as the environments play it: through the dealer, with each seat knowing only what it is told."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from arena.core.bots import observation
from arena.core.bots.player import BasePlayer
from arena.core.cards import DECK
from arena.core.checked import checked, refusal
from arena.core.interface import Rules
from arena.engine.game import LocalGame

AGENTS = [f"player_{seat}" for seat in range(4)]
RENDER_MODES = ["ansi", "human"]


class Episode:
    """A round in which bots play some seats, and the caller the others."""

    def __init__(
        self, rules: Rules, random: np.random.Generator, bots: Mapping[int, type[BasePlayer]], mode: str | None
    ) -> None:
        self._rules, self._bots, self._mode = rules, bots, mode
        self._game = LocalGame(rules, random.bytes(32), bots, AGENTS, int(random.integers(1, 5)))
        self.state = self._game.dealer.round
        self._let_bots_play()

    def refusal(self, action: Any) -> ValueError | None:
        """Why this action is not legal, if it is not."""
        given = np.asarray(action)
        if given.size != 1 or given.dtype.kind not in "iu" or not 0 <= given.item() < len(self._rules.words):
            return ValueError(f"{action!r} is no action; give a whole number from 0 to {len(self._rules.words) - 1}")
        number, words = given.item(), self._rules.words
        return None if self.state.legal >> number & 1 else refusal(self._rules, self.state, words[number], number)

    def play(self, action: Any) -> None:
        self._game.dealer.play(np.asarray(action).item())
        self._let_bots_play()

    def _let_bots_play(self) -> None:
        while self.state.legal and self.state.turn in self._bots:
            self._game.play_bot()
        for seat in () if self.state.legal else self._bots:
            self._game.tell(seat)

    def observation(self, seat: int) -> NDArray[np.int8]:
        """The lines tell a seat of the open trick and its own pass only in its prompts, so those are added here."""
        self._game.tell(seat)
        state, view = self.state, self._game.drivers[seat].view
        view.open_trick([DECK[card] for card in state.trick], state.turn)
        chosen = state.view(seat).get("gave", ()) if state.optional_prompt else ()
        return np.frombuffer(observation.observe(view, chosen), np.int8).copy()

    def mask(self, seat: int) -> NDArray[np.bool_]:
        legal = self.state.legal if seat == self.state.turn else 0
        return np.array(legal >> np.arange(len(self._rules.words), dtype=np.int64) & 1, np.bool_)

    def rewards(self) -> list[float]:
        """Nothing until the round is over, and then each seat's cost with the sign turned."""
        return [float(-cost) for cost in ([0] * 4 if self.state.legal else self._rules.costs(self.state.points()))]

    def render(self) -> str | None:
        text = repr(checked(self._rules, self.state))
        if self._mode == "human":
            print(text)
        return text if self._mode == "ansi" else None


def observation_space() -> spaces.Space[Any]:
    return spaces.Box(0, 1, (observation.SIZE,), np.int8)


def check_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise ValueError(f"render_mode is {mode!r}; choose from {', '.join(RENDER_MODES)}, or None")
    return mode


def begun(episode: Episode | None) -> Episode:
    if episode is None:
        raise RuntimeError("no round has been dealt yet; call reset() first")
    return episode
