"""The Belote referee, on the standard library alone.

`game` referees one deal between text streams. `Referee` takes one trick at a time, and gives a `Score` or raises a
`BeloteError`.
"""

from arena.belote.errors import BeloteError
from arena.belote.library import Referee, Score, game

__all__ = ["BeloteError", "Referee", "Score", "game"]
