"""The Belote referee, on the standard library alone.

`game` referees one deal between text streams. `Referee` takes one trick at a time, and gives a `Score` or raises a
`BeloteError`.
"""

from typing import TYPE_CHECKING

from arena.belote.errors import BeloteError

if TYPE_CHECKING:
    from arena.belote.library import Referee, Score, game

__all__ = ["BeloteError", "Referee", "Score", "game"]


def __getattr__(name: str) -> object:
    """`arena belote` is started for each deal by some graders, and does not need the library."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from arena.belote import library

    return getattr(library, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
