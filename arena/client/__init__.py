"""The reference client, on the standard library alone.

Subclass `Player` for Hearts or `BelotePlayer` for Belote, then `run` it against a server or `ask` it about a position.

A contest starts a bot for every game, and importing `typing` alone takes as long as starting Python. So the modules
that a Hearts bot loads import it only for type checkers, and load the rest of the package when it is first used.
"""

from arena.client.running import run
from arena.core.cards import Card
from arena.core.tricks import Trick
from arena.games.hearts.player import Player

TYPE_CHECKING = False
if TYPE_CHECKING:
    from arena.client.position import ask, ask_bid, ask_pass
    from arena.games.belote.player import BelotePlayer

__all__ = ["BelotePlayer", "Card", "Player", "Trick", "ask", "ask_bid", "ask_pass", "run"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if name == "BelotePlayer":
        from arena.games.belote.player import BelotePlayer

        return BelotePlayer
    from arena.client import position

    return getattr(position, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
