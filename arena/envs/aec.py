"""All four seats as a PettingZoo environment."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from arena.core.checked import rules_named
from arena.envs.episode import AGENTS, RENDER_MODES, Episode, begun, check_render_mode, observation_space


class TableEnv(AECEnv):  # type: ignore[misc]
    """An episode is one round. An illegal action raises `ValueError`."""

    def __init__(self, rules: str, render_mode: str | None) -> None:
        super().__init__()
        self._rules, self.render_mode = rules_named(rules), check_render_mode(render_mode)
        self._episode: Episode | None = None
        self._random = np.random.default_rng()
        actions = len(self._rules.words)
        self.metadata = {"name": "card_arena_v0", "render_modes": RENDER_MODES, "is_parallelizable": False}
        self.possible_agents = list(AGENTS)
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in AGENTS}
        self.observation_spaces = {
            agent: spaces.Dict(observation=observation_space(), action_mask=spaces.Box(0, 1, (actions,), np.int8))
            for agent in AGENTS
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._random = np.random.default_rng(seed)
        self._episode = Episode(self._rules, self._random, {}, self.render_mode)
        self.agents = list(AGENTS)
        self._cumulative_rewards = dict.fromkeys(AGENTS, 0.0)
        self.truncations = dict.fromkeys(AGENTS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in AGENTS}
        self._report(self._episode)

    def observe(self, agent: str) -> dict[str, Any]:
        episode, seat = begun(self._episode), AGENTS.index(agent)
        return {"observation": episode.observation(seat), "action_mask": episode.mask(seat).astype(np.int8)}

    def last(self, observe: bool = True) -> Any:
        begun(self._episode)
        return super().last(observe)

    def step(self, action: Any) -> None:
        episode = begun(self._episode)
        if not self.agents:
            raise RuntimeError("the round is over, and every agent has left; call reset()")
        if not episode.state.legal:
            self._was_dead_step(action)
            return
        if refusal := episode.refusal(action):
            raise refusal
        episode.play(action)
        self._report(episode)
        self._accumulate_rewards()

    def _report(self, episode: Episode) -> None:
        self.agent_selection = AGENTS[episode.state.turn]
        self.rewards = dict(zip(AGENTS, episode.rewards(), strict=True))
        self.terminations = dict.fromkeys(AGENTS, not episode.state.legal)
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        return begun(self._episode).render()

    def close(self) -> None:
        """It holds nothing that needs it."""


def aec_env(rules: str = "plain", *, render_mode: str | None = None) -> AECEnv:
    """A PettingZoo environment whose agents are `player_0` to `player_3`. An episode is one round."""
    return TableEnv(rules, render_mode)
