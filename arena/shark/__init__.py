"""`shark`, the house's search player. This module needs neither numba nor numpy; `load` brings them in."""

import gc
from collections.abc import Callable, Iterable
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from arena.client.base import BasePlayer
from arena.errors import ArenaError
from arena.protocol.house import SHARK_LEVELS
from arena.shark.decisions import Decision

_PACKAGES = {"Hearts": "arena.shark", "Belote": "arena.shark.belote"}
"""Each has `player.LEVELS` and `review.decisions_in`. Only the game that is asked for is compiled."""


def is_installed() -> bool:
    return find_spec("numba") is not None


def load(name: str, announce: Callable[[str], None], game: str = "Hearts") -> type[BasePlayer]:
    """The level called `name`, ready to move at once. `announce` is told if its search has to be compiled first."""
    if name not in SHARK_LEVELS:
        raise ArenaError(f"shark has no level called {name!r}; choose from {', '.join(SHARK_LEVELS)}")
    try:
        import numba  # noqa: F401
    except ImportError as error:
        raise ArenaError(
            f'shark needs numba ({error}); in your clone of Card Arena, run: pip install ".[shark]"'
        ) from None
    from arena.compiled.compiling import compile_entries

    level: type[BasePlayer] = import_module(f"{_PACKAGES[game]}.player").LEVELS[name]
    if compile_entries(Path(__file__).parent, "compiling shark, which takes about 12 seconds", announce):
        gc.collect()
        gc.freeze()  # a full collection would otherwise search numba's many objects, and add 100 ms to some move
    return level


def costliest_decisions(lines: Iterable[str], announce: Callable[[str], None], game: str = "Hearts") -> list[Decision]:
    """Those that lost points in the game that these lines told to one seat, costliest first."""
    load("shark", announce, game)
    found: Iterable[Decision] = import_module(f"{_PACKAGES[game]}.review").decisions_in(lines)
    return sorted(found, key=lambda decision: -decision.cost)
