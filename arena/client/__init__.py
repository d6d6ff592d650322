"""The reference client, on the standard library alone.

Subclass `Player` for Hearts or `BelotePlayer` for Belote, then `run` it against a server or `ask` it about a position.
"""

from arena.cards import Card
from arena.client.belote_player import BelotePlayer
from arena.client.player import Player
from arena.client.position import ask, ask_bid, ask_pass
from arena.client.running import run
from arena.games.interface import Trick

__all__ = ["BelotePlayer", "Card", "Player", "Trick", "ask", "ask_bid", "ask_pass", "run"]
