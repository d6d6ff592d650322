"""Environments for reinforcement learning, under any rule set. They need the `learn` extra."""

try:
    from arena.envs.aec import aec_env
    from arena.envs.batch import Batch
    from arena.envs.gym import gym_env
except ModuleNotFoundError as error:
    cure = 'in your clone of Card Arena, run: pip install ".[learn]"'
    raise ModuleNotFoundError(f"arena.envs needs {error.name}; {cure}", name=error.name) from None

__all__ = ["Batch", "aec_env", "gym_env"]
