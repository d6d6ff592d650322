"""The dealer's own rules, for searching and testing in one process. It needs the standard library alone."""

from arena.engine.game import play_game
from arena.games.checked import ACTIONS, Round

__all__ = ["ACTIONS", "Round", "play_game"]
