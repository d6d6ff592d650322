"""A bot's variants, from a BOT argument with choices in braces."""

import re
from collections.abc import Sequence
from itertools import product
from math import prod

from arena.errors import ArenaError
from arena.text import printable

MOST_VARIANTS = 64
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
    """Its parts, each with one choice or with several."""
    parts = re.split(r"\{([^{}]*,[^{}]*)\}", argument)
    if any(brace in text for text in parts[::2] for brace in "{}"):
        cure = f"each pair holds choices with commas between, {_EXAMPLE}"
        raise ArenaError(f"cannot read the braces in '{printable(argument)}'; {cure}")
    return [[choice.strip() for choice in text.split(",")] if at % 2 else [text] for at, text in enumerate(parts)]
