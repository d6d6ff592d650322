"""Keeping the names that `Player` has gained since the first release out of the way of bots that had them first.

A bot's own method, class attribute or assignment hides ours by itself. The two cases here would not.
"""

from __future__ import annotations

from types import CodeType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

LATER_NAMES = ("pass_cards", "rules", "gave", "gave_to", "got", "got_from", "sample", "observation")
_PROBES = {"hasattr", "getattr", "AttributeError"}


class _NotSetYet:
    """An attribute that is missing until the bot assigns it."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, bot: object, owner: type) -> NoReturn:
        raise AttributeError(f"{owner.__name__} sets `{self._name}` for itself, and has not done so yet")


def _ours(bot: type) -> list[type]:
    return [base for base in bot.__mro__ if base.__module__.startswith("arena.client.")]


def _own_methods(bot: type) -> list[CodeType]:
    ours = _ours(bot)
    members = [member for base in bot.__mro__ if base not in ours for member in vars(base).values()]
    return [code for member in members if isinstance(code := getattr(member, "__code__", None), CodeType)]


def names_used_by(bot: type) -> set[str]:
    """The attributes and globals that its author's methods name, in their comprehensions and inner functions too."""
    codes = _own_methods(bot)
    for code in codes:
        codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
    return {name for code in codes for name in code.co_names}


def give_way(bot: type) -> None:
    """To a base class that is listed after `Player`, and to a method that sets a name if it finds it missing."""
    ours, codes = _ours(bot), _own_methods(bot)
    if bot in ours:
        return
    for name in LATER_NAMES:
        first, *others = [base for base in bot.__mro__ if name in vars(base)] or [bot]
        if first in ours and others:
            setattr(bot, name, vars(others[0])[name])
        elif first in ours and any(_sets_if_missing(code, name) for code in codes):
            setattr(bot, name, _NotSetYet(name))


def _sets_if_missing(code: CodeType, name: str) -> bool:
    if name not in code.co_names or _PROBES.isdisjoint(code.co_names):
        return False
    from dis import get_instructions  # it would slow the start of every bot

    return any((step.opname, step.argval) == ("STORE_ATTR", name) for step in get_instructions(code))
