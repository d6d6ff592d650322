"""The simple house bots, written on the same player classes as anyone's."""

from collections.abc import Callable

from arena import shark
from arena.client.base import BasePlayer
from arena.games.interface import Rules
from arena.house import fox, simple
from arena.house.belote import fox as belote_fox
from arena.house.belote import simple as belote_simple
from arena.protocol.house import SIMPLE_NAMES

_HEARTS = simple.Random, simple.Duck, fox.Fox
_BELOTE = belote_simple.Random, belote_simple.Duck, belote_fox.Fox
SIMPLE_BOTS: dict[str, type[BasePlayer]] = dict(zip(SIMPLE_NAMES, _HEARTS, strict=True))
SIMPLE_BOTS_BY_GAME: dict[str, dict[str, type[BasePlayer]]] = {
    "Hearts": SIMPLE_BOTS,
    "Belote": dict(zip(SIMPLE_NAMES, _BELOTE, strict=True)),
}


def house_player(name: str, rules: Rules, announce: Callable[[str], None]) -> type[BasePlayer]:
    """The class behind one of `HOUSE_NAMES`. Loading `shark` may take a while, which it announces."""
    return SIMPLE_BOTS_BY_GAME[rules.game].get(name) or shark.load(name, announce, rules.game)
