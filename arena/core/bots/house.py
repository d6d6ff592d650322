"""The house bots of any game, by name. This module needs no numba; naming a level of `shark` brings it in."""

import gc
import sys
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from typing import TYPE_CHECKING, TypeVar, cast

from arena.core.bots.player import BasePlayer, check_is_a_bot
from arena.core.errors import ArenaError
from arena.core.interface import Rules
from arena.core.kernels import load_compiled
from arena.core.protocol.house import HOUSE_NAMES, SIMPLE_NAMES
from arena.core.registry import game_of

if TYPE_CHECKING:
    from arena.core.bots.decisions import Decision

_P = TypeVar("_P", bound=BasePlayer)
_COMPILING = "compiling shark, which takes about 12 seconds"


def shark_is_installed() -> bool:
    return find_spec("numba") is not None


def installed_names(rules: Rules | None = None) -> tuple[str, ...]:
    """Those that can play here under these rules, or under any."""
    names = HOUSE_NAMES if shark_is_installed() else SIMPLE_NAMES
    return tuple(name for name in names if rules is None or name in game_of(rules).house)


def simple_bots(rules: Rules) -> dict[str, type[BasePlayer]]:
    """Those that answer at once."""
    return {name: game_of(rules).house[name]() for name in SIMPLE_NAMES}


def house_player(name: str, rules: Rules, announce: Callable[[str], None]) -> type[BasePlayer]:
    """The class behind one of `HOUSE_NAMES`, ready to move at once. `announce` is told if it has to be compiled."""
    house = game_of(rules).house
    if name not in house:
        raise ArenaError(f"{rules.game} has no house bot called {name}; choose from {', '.join(house)}")
    if name in SIMPLE_NAMES:
        return house[name]()
    level, is_new = load_compiled(house[name], "shark", _COMPILING, announce)
    if is_new:
        gc.collect()
        gc.freeze()  # a full collection would otherwise search numba's many objects, and add 100 ms to some move
    return level


def bot_class(bot: type[_P] | str, rules: Rules, function: str) -> type[_P]:
    """From what a program calls a bot: a class, or a house bot's name. `function` is the one that was given it."""
    if not isinstance(bot, str):
        check_is_a_bot(bot, function)
        return bot
    if bot.lower() not in HOUSE_NAMES:
        raise ValueError(f"no house bot is called {bot!r}; give a player class, or one of {', '.join(HOUSE_NAMES)}")
    try:
        return cast(type[_P], house_player(bot.lower(), rules, lambda text: print(text, file=sys.stderr)))
    except ArenaError as error:
        raise ValueError(str(error)) from None


def reviewer(rules: Rules, announce: Callable[[str], None]) -> Callable[[Iterable[str]], Iterable["Decision"]]:
    review = game_of(rules).needed(game_of(rules).review, "review")
    house_player("shark", rules, announce)
    return review()


def costliest_decisions(lines: Iterable[str], rules: Rules, announce: Callable[[str], None]) -> list["Decision"]:
    """Those that lost points in the game that these lines told to one seat, costliest first."""
    return sorted(reviewer(rules, announce)(lines), key=lambda decision: -decision.cost)
