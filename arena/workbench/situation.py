"""What `arena check` puts a bot through."""

from typing import NamedTuple

from arena.games.interface import Rules
from arena.games.rule_sets import PLAIN


class StagedGame(NamedTuple):
    """The bot's seat, and the deal of each round. The game stops when they run out."""

    seat: int
    deals: list[bytes]


class Situation(NamedTuple):
    """What one process of the bot is put through."""

    title: str
    games: list[StagedGame]
    novelties: bool = False
    """The lines have verbs and fields from the future, and their fields in another order."""
    faults: int = 0
    """How many answers are treated as late."""
    rules: Rules = PLAIN
