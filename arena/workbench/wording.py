"""Naming seats, sides and cards for a person."""

from collections.abc import Callable, Iterable, Sequence

from arena.games.interface import Rules
from arena.records.game import Game

Show = Callable[[Iterable[str]], str]
"""Spells cards for the terminal, two columns to a card."""


def seat_names(game: Game) -> list[str]:
    """The two seats of one entry are told apart by their numbers: fox/1 and fox/3."""
    return [f"{name}/{seat}" if len(game.seats_of_entry(seat)) > 1 else name for seat, name in enumerate(game.players)]


def side_names(names: Sequence[str], rules: Rules) -> dict[int, str]:
    """For the first seat of each side."""
    partners = [[name for name, its in zip(names, rules.sides, strict=True) if its == side] for side in rules.sides]
    return {seat: " and ".join(dict.fromkeys(partners[seat])) for seat in map(rules.sides.index, rules.sides)}
