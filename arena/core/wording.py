"""A game's words for a person: what `check`, `show`, `rerun` and `review` say of it."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from arena.core.bots.decisions import Decision
from arena.core.interface import Round, Rules

Show = Callable[[Iterable[str]], str]
"""Spells cards for the terminal, two columns to a card."""


class Wording:
    """These are true of any game of tricks. A game's subclass says more."""

    does, did = "chooses", "chose"
    """At the game's own prompt."""
    mistake, cure = "illegal answer: it said", "choose a whole word from legal=, whose words have commas between them"
    """For an answer to that prompt which is refused."""
    to_improve = "function to improve is"
    """In a starter. The name of the one that chooses a card follows."""

    def opening_lines(self, state: Round, names: Sequence[str], asked: Sequence[bool], show: Show) -> Iterator[str]:
        """What happened between a round's deal and its tricks. The dealer chose for a seat that was not `asked`."""
        for key, value in state.contract().items():
            yield f"  {key:<7} {' '.join(map(str, value)) if isinstance(value, list) else value}"

    def remark(self, state: Round, names: Sequence[str]) -> str:
        """What follows a round's score."""
        return ""

    def habit(self, decision: Decision) -> str:
        """What a decision that lost points is a case of, in words such as "playing too high"."""
        return "choosing badly"

    def events(self, state: Round, seat: int) -> dict[str, bool]:
        """Whether each of the things that a review counts happened to this seat in a finished round."""
        return {}


def side_names(names: Sequence[str], rules: Rules) -> dict[int, str]:
    """For the first seat of each side."""
    partners = [[name for name, its in zip(names, rules.sides, strict=True) if its == side] for side in rules.sides]
    return {seat: " and ".join(dict.fromkeys(partners[seat])) for seat in map(rules.sides.index, rules.sides)}
