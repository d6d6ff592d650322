"""From what a program calls a bot, a class or a house bot's name, to its class."""

import sys
from typing import TypeVar, cast

from arena.client.base import BasePlayer, check_is_a_bot
from arena.errors import ArenaError
from arena.games.interface import Rules
from arena.protocol.house import HOUSE_NAMES

_P = TypeVar("_P", bound=BasePlayer)


def bot_class(bot: type[_P] | str, rules: Rules, function: str) -> type[_P]:
    """`function` is the one that was given it."""
    if not isinstance(bot, str):
        check_is_a_bot(bot, function)
        return bot
    if bot.lower() not in HOUSE_NAMES:
        raise ValueError(f"no house bot is called {bot!r}; give a player class, or one of {', '.join(HOUSE_NAMES)}")
    from arena.house import house_player  # the house bots are written on this package

    try:
        return cast(type[_P], house_player(bot.lower(), rules, lambda text: print(text, file=sys.stderr)))
    except ArenaError as error:
        raise ValueError(str(error)) from None
