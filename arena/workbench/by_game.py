"""All that the workbench needs of each game. The rest of it is written once."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from arena.games.interface import Round, Rules
from arena.records.game import Game
from arena.shark.decisions import Decision
from arena.workbench.belote import narration as belote_narration
from arena.workbench.belote import review as belote_review
from arena.workbench.belote import situations as belote_situations
from arena.workbench.belote.person import BelotePerson
from arena.workbench.hearts import narration, review, situations
from arena.workbench.hearts.person import HeartsPerson
from arena.workbench.person import Person
from arena.workbench.situation import Situation
from arena.workbench.wording import Show


class GameParts(NamedTuple):
    """One game's share of `check`, `show`, `play` and `review`."""

    situations: Callable[[Rules, Collection[str]], list[list[Situation]]]
    """For a bot that answers these prompts. If it fails the first of a group, it would fail all that follow."""
    opening_lines: Callable[[Game, Round, Show], Iterator[str]]
    """What happened between a round's deal and its tricks."""
    remark: Callable[[Game, Round], str]
    """What follows a round's score."""
    person: Callable[[Rules, Show], Person]
    habit: Callable[[Decision], str]
    """What a decision that lost points is a case of, in words such as "keeping Qs"."""
    events: Callable[[Round, int], dict[str, bool]]
    """Whether each of the things that a review counts happened to this seat in a finished round."""


BY_GAME = {
    "Hearts": GameParts(
        situations.groups, narration.opening_lines, narration.remark, HeartsPerson, review.habit, review.events
    ),
    "Belote": GameParts(
        belote_situations.groups,
        belote_narration.opening_lines,
        belote_narration.remark,
        BelotePerson,
        belote_review.habit,
        belote_review.events,
    ),
}
