"""A bot's variants, from a BOT argument with choices in braces."""

import re
from collections.abc import Sequence
from itertools import product
from math import prod

from arena.core.errors import ArenaError
from arena.core.text import printable

MOST_VARIANTS = 64
_PARTS = re.compile(r"(\{\{|\}\})|\{(?![^{}]*\": ?)([^{}]*,[^{}]*)\}|([^{}]+)|(.)")
"""A doubled brace, choices that are not JSON, other text, or a stray brace."""
_EXAMPLE = 'as in "mine --risk {0,0.1,0.3}", quotes included'


def variants_of(arguments: Sequence[str]) -> list[str]:
    """Every combination of the choices, in the order written."""
    choices = [_choices(argument) for argument in arguments]
    if (count := sum(prod(map(len, parts)) for parts in choices)) > MOST_VARIANTS:
        raise ArenaError(f"that makes {count:,} variants, and the limit is {MOST_VARIANTS}; tune fewer flags at a time")
    variants = ["".join(each).strip() for parts in choices for each in product(*parts)]
    if twice := next((each for each in variants if variants.count(each) > 1), None):
        raise ArenaError(f"the variant '{printable(twice)}' is there twice; give each choice once")
    if len(variants) < 2:
        raise ArenaError(f"a race needs two variants or more; put the choices in braces, {_EXAMPLE}")
    return variants


def _choices(argument: str) -> list[list[str]]:
    """Its parts, each with one choice or with several. A doubled brace stands for itself."""
    if argument.startswith("-"):
        flag = printable(argument.split()[0], 40)
        raise ArenaError(f"tune has no option {flag}; if it is the bot's, put the whole BOT in quotes, {_EXAMPLE}")
    parts: list[list[str]] = []
    for doubled, choices, text, stray in _PARTS.findall(argument):
        if stray:
            cure = f"each pair holds choices with commas between, {_EXAMPLE}. For a brace itself, write two"
            raise ArenaError(f"cannot read the braces in '{printable(argument)}'; {cure}")
        parts.append([choice.strip() for choice in choices.split(",")] if choices else [doubled[:1] + text])
    return parts
