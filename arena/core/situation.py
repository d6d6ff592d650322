"""What `arena check` puts a bot through."""

from collections.abc import Collection
from itertools import islice
from typing import NamedTuple

from arena.core.deals import each_deal
from arena.core.interface import Rules
from arena.core.registry import PLAIN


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


def whole_games(rules: Rules, answers: Collection[str]) -> list[list[Situation]]:
    """For a game that stages nothing of its own."""
    games = [StagedGame(0, list(islice(each_deal(b"", "check", rules.deck), 2)))]
    novel = Situation("verbs and fields that it has never seen", games, novelties=True, rules=rules)
    return [[Situation("two rounds", games, rules=rules), novel]]
