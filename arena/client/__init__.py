"""The reference client, on the standard library alone.

Subclass `Player`, then `run` it against a server or `ask` it about a position.
"""

from arena.cards import Card
from arena.client.player import Player
from arena.client.position import ask, ask_pass
from arena.client.running import run
from arena.games.interface import Trick

__all__ = ["Card", "Player", "Trick", "ask", "ask_pass", "run"]
