"""Spades, as the registry finds it."""

from arena.games.spades.rules import Spades

from arena.core.card_game import CardGame, parts_of

_part = parts_of(__package__)

GAME = CardGame(
    "Spades",
    __package__,
    [Spades()],
    player=_part("player.SpadesPlayer"),
    house={"random": _part("player.Random"), "duck": _part("player.SpadesPlayer"), "fox": _part("player.Fox")},
    lobbies=("spades",),
)
