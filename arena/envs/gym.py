"""One seat, against bots, as a Gymnasium environment."""

import warnings
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.envs.registration import EnvSpec
from numpy.typing import NDArray

from arena.core.bots.house import bot_class
from arena.core.bots.player import BasePlayer
from arena.core.checked import rules_named
from arena.envs.episode import RENDER_MODES, Episode, begun, check_render_mode, observation_space

_Bot = type[BasePlayer] | str
_Cells = NDArray[np.int8]


class SeatEnv(gymnasium.Env[_Cells, np.int64]):
    """An episode is one round, from a seat that is drawn at random. An illegal action is a fault, as at any table."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 2}  # noqa: RUF012 - Gymnasium declares it

    def __init__(self, rules: str, against: _Bot | Sequence[_Bot], render_mode: str | None = None) -> None:
        self._rules, self.render_mode = rules_named(rules), check_render_mode(render_mode)
        bots = against.split(",") if isinstance(against, str) else against
        bots = list(bots) if isinstance(bots, Sequence) else [bots]
        if len(bots) not in (1, 3):
            raise ValueError(f"`against` has {len(bots)} bots; give one for all the other seats, or three in turn")
        self._bots = [bot_class(bot, self._rules, "gym_env") for bot in bots] * (3 // len(bots))
        self.observation_space, self.action_space = observation_space(), spaces.Discrete(len(self._rules.words))
        self._episode: Episode | None = None
        self._seat, self._has_warned = 0, False

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[_Cells, dict[str, Any]]:
        super().reset(seed=seed)
        self._seat = int(self.np_random.integers(4))
        bots = {(self._seat + step) % 4: bot for step, bot in enumerate(self._bots, 1)}
        self._episode = Episode(self._rules, self.np_random, bots, self.render_mode)
        return self._report(self._episode)

    def step(self, action: np.int64) -> tuple[_Cells, float, bool, bool, dict[str, Any]]:
        episode = begun(self._episode)
        if not episode.state.legal:
            raise RuntimeError("the round is over; call reset()")
        fault = episode.refusal(action)
        if fault and not self.action_space.contains(np.asarray(action).squeeze()):
            raise fault
        if fault and not self._has_warned:
            self._has_warned = True
            cure = 'The lowest legal action is made instead, here and later, with info["fault"]; use action_masks()'
            warnings.warn(f"{fault}. {cure}", stacklevel=2)
        episode.play(episode.state.forced_action() if fault else action)
        cells, info = self._report(episode)
        info |= {"fault": str(fault)} if fault else {}
        return cells, episode.rewards()[self._seat], not episode.state.legal, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now. Once the round is over, none is."""
        return begun(self._episode).mask(self._seat)

    def _report(self, episode: Episode) -> tuple[_Cells, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        return episode.observation(self._seat), {"action_mask": self.action_masks().astype(np.int8)}

    def render(self) -> Any:
        return begun(self._episode).render()


def gym_env(
    rules: str = "plain", against: _Bot | Sequence[_Bot] = "fox", *, render_mode: str | None = None
) -> gymnasium.Env[_Cells, np.int64]:
    """A Gymnasium environment for one seat, with `action_masks()`. An episode is one round.

    `against` is a house bot's name or a player class, or three of them for the next seats in turn.
    """
    env = SeatEnv(rules, against, render_mode)
    given = {"rules": rules, "against": against, "render_mode": render_mode}
    env.spec = EnvSpec("CardArena-v0", f"{__name__}:SeatEnv", kwargs=given)
    return env
