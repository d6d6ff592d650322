"""`shark`, the house's search player. This module needs neither numba nor numpy; `load` brings them in."""

from collections.abc import Callable

from arena.client import Player
from arena.errors import ArenaError
from arena.protocol.house import SHARK_LEVELS


def load(name: str, announce: Callable[[str], None]) -> type[Player]:
    """The level called `name`, ready to move at once. `announce` is told if its search has to be compiled first."""
    if name not in SHARK_LEVELS:
        raise ArenaError(f"shark has no level called {name!r}; choose from {', '.join(SHARK_LEVELS)}")
    try:
        import numba  # noqa: F401
    except ImportError as error:
        raise ArenaError(
            f'shark needs numba ({error}); in your clone of Card Arena, run: pip install ".[shark]"'
        ) from None
    from arena.shark.compiling import compile_entries
    from arena.shark.player import LEVELS

    compile_entries(announce)
    return LEVELS[name]
