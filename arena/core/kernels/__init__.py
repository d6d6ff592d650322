"""What the games' compiled kernels share. This module needs no numba; `load_compiled` brings it in."""

from collections.abc import Callable
from typing import TypeVar

from arena.core.errors import ArenaError

_T = TypeVar("_T")


def load_compiled(load: Callable[[], _T], user: str, work: str, announce: Callable[[str], None]) -> tuple[_T, bool]:
    """A part of a game whose kernels are ready to call, and whether any is new to this process.

    `user` is what needs it. The `work` is announced if they are not in the cache.
    """
    try:
        from arena.core.kernels.compiling import compile_entries
    except ImportError as error:
        cure = 'in your clone of Card Arena, run: pip install ".[shark]"'
        raise ArenaError(f"{user} needs numba ({error}); {cure}") from None
    return compile_entries(load, work, announce)
