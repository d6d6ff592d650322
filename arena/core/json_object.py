"""Reading JSON that may come from anyone."""

import json
from typing import Any, TypeVar

from arena.core.cards import NUMBERS
from arena.core.errors import CheckError

_T = TypeVar("_T")


class JsonObject:
    """A JSON object whose values come out only with the type and range asked for."""

    def __init__(self, data: object, where: str) -> None:
        self._data = data if isinstance(data, dict) else {}
        self._where = where

    def _wrong(self, key: str, wanted: str) -> CheckError:
        return CheckError(f"{self._where}: '{key}' must be {wanted}; export it again")

    def check_absent(self, key: str, reason: str) -> None:
        if self._data.get(key) is not None:
            raise self._wrong(key, f"left out, since {reason}")

    def check_equal(self, key: str, value: object, reason: str) -> None:
        if self._data.get(key) != value:
            raise self._wrong(key, f"{json.dumps(value)}, {reason}")

    def number(self, key: str, least: int = 0, most: int = 2**31 - 1) -> int:
        value = self._data.get(key)
        if type(value) is not int or not least <= value <= most:
            raise self._wrong(key, f"a whole number from {least} to {most}")
        return value

    def optional_number(self, key: str, least: int) -> int | None:
        return None if self._data.get(key) is None else self.number(key, least)

    def mapping(self, key: str) -> dict[str, Any]:
        if not isinstance(value := self._data.get(key), dict):
            raise self._wrong(key, "an object")
        return value

    def flag(self, key: str) -> bool:
        if not isinstance(value := self._data.get(key), bool):
            raise self._wrong(key, "true or false")
        return value

    def optional_flag(self, key: str) -> bool:
        return key in self._data and self.flag(key)

    def text(self, key: str, most: int = 64) -> str:
        value = self._data.get(key)
        if not (isinstance(value, str) and len(value) <= most and value.isprintable()):
            raise self._wrong(key, "a short line of text")
        return value

    def optional_text(self, key: str, most: int = 64) -> str | None:
        return None if self._data.get(key) is None else self.text(key, most)

    def choice(self, key: str, choices: list[_T]) -> _T:
        if (value := self._data.get(key)) not in choices:
            raise self._wrong(key, f"one of {', '.join(map(str, choices))}")
        return choices[choices.index(value)]

    def items(self, key: str, least: int, most: int) -> list[Any]:
        value = self._data.get(key)
        if not isinstance(value, list) or not least <= len(value) <= most:
            raise self._wrong(key, f"a list of {least}" + (f" to {most}" if most > least else ""))
        return value

    def objects(self, key: str, least: int, most: int) -> list["JsonObject"]:
        return [JsonObject(item, f"{self._where}, {key}[{at}]") for at, item in enumerate(self.items(key, least, most))]

    def numbers(self, key: str, count: int, least: int = 0) -> tuple[int, ...]:
        values = self.items(key, count, count)
        if not all(type(value) is int and least <= value < 2**32 for value in values):
            raise self._wrong(key, f"{count} whole numbers")
        return tuple(values)

    def cards(self, key: str, count: int) -> bytes:
        try:
            return bytes(NUMBERS[card] for card in self.items(key, count, count))
        except (KeyError, TypeError):
            raise self._wrong(key, f"{count} cards, spelled like Td") from None

    def each(self, key: str, least: int, most: int) -> list["JsonObject"]:
        """Each item of a list, wrapped so that it can be asked for under the list's key."""
        return [JsonObject({key: item}, self._where) for item in self.items(key, least, most)]
