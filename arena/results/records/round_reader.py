"""A round back from JSON. Its game says which keys it has, and how long each list is."""

import json
from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any, Literal

import msgspec

from arena.core.cards import NAMES, NUMBERS
from arena.core.errors import CheckError
from arena.core.interface import RoundRecord, Rules
from arena.results.records.typed import MISMATCH, Points, Unsigned


def read_round(data: dict[str, Any], number: int, rules: Rules, where: str) -> RoundRecord:
    """A key that follows from the others is right if the rules write it again as it was."""
    record = rules.round_from_json(_Reader(data, rules, where), number)
    for key, value in rules.round_to_json(record, number).items():
        if data.get(key) != value:
            raise CheckError(f"{where}: '{key}' must be {json.dumps(value)}, by its other keys; export it again")
    return record


class _Reader:
    """The `RoundReader` of one round of an export."""

    def __init__(self, data: dict[str, Any], rules: Rules, where: str) -> None:
        self._data, self._rules, self._where = data, rules, where

    def cards(self, key: str, *sizes: int) -> bytes:
        wanted = f"{' lists of '.join(map(str, sizes))} cards" if sizes else "a card"
        found = self._value(key, _lists_of(_one_of(NAMES), *sizes), f"{wanted}, spelled like Td")
        hands = found if len(sizes) == 2 else [found] if sizes else [[found]]
        return bytes([NUMBERS[card] for hand in hands for card in hand])

    def bids(self, key: str, least: int, most: int) -> bytes:
        bids = tuple(self._rules.words[len(NAMES) :])
        wanted = f"{least if least == most else f'{least} to {most}'} of {', '.join(bids)}"
        return bytes(map(self._rules.words.index, self._value(key, _list_of(_one_of(bids), least, most), wanted)))

    def micros(self, key: str, size: int) -> tuple[int, ...]:
        return tuple(self._value(key, _lists_of(Unsigned, size), f"{size} whole numbers, none below 0"))

    def points(self) -> tuple[int, ...]:
        return tuple(self._value("points", Points, "4 whole numbers"))

    def _value(self, key: str, kind: Any, wanted: str) -> Any:
        try:
            return msgspec.convert(self._data.get(key, []), kind)
        except MISMATCH:
            wanted = "empty in this round" if wanted.startswith("0 ") else wanted
            raise CheckError(f"{self._where}: '{key}' must be {wanted}; export it again") from None


@cache
def _one_of(words: Sequence[str]) -> Any:
    return Literal[words]


def _list_of(kind: Any, least: int, most: int) -> Any:
    return Annotated[list[kind], msgspec.Meta(min_length=least, max_length=most)]


@cache
def _lists_of(kind: Any, *sizes: int) -> Any:
    return _list_of(_lists_of(kind, *sizes[1:]), sizes[0], sizes[0]) if sizes else kind
