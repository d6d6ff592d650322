"""Reading a TOML file that a person typed, with each mistake put into words."""

import re
import tomllib
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, date, datetime, time
from typing import Annotated, Any, cast

import msgspec

from arena.core.errors import ArenaError
from arena.core.system import split_command
from arena.core.text import MOST_DEPTH, TOO_DEEP_OR_HUGE, is_deep_or_huge, printable, suggestion

FILE_LIMIT = 1 << 20
A_MOMENT = "a date or a time, such as 2027-01-31, 2027-01-31T18:00:00 or 2027-01-31T18:00:00+01:00"
_STRING_OR_COMMENT = re.compile(
    r""" \"{3}(?:\\.|.)*?(?:\"{3,5}|\Z) | '{3}.*?(?:'{3,5}|\Z) | "(?:\\.|[^"\n])*+"? | '[^'\n]*+'? | \#[^\n]*+ """,
    re.DOTALL | re.VERBOSE,
)
_DEEP_KEY = re.compile(rf"(?:\.[ \t\w-]++){{{MOST_DEPTH}}}")
_PASTED = re.compile(r"[“”„«»\u00a0\u00ad\u2000-\u200f\u202f\u2060\u3000\ufeff]|(?<=[\s=\[])[‘’–—]")


def parse_toml(text: str, example: str) -> dict[str, Any]:
    """`example` is a right line, for the message about a wrong one."""
    with suppress(RecursionError):
        # tomllib's memory grows with the square of a dotted key's length, so such a key is looked for first.
        if not _DEEP_KEY.search(_STRING_OR_COMMENT.sub("_", text)) and not is_deep_or_huge(
            data := _parse(text, example)
        ):
            return data
    raise ArenaError(f"it has {TOO_DEEP_OR_HUGE}; write each line as key = value, as in {example}")


def read_moment(value: object) -> datetime | None:
    """From TOML or from a command. A day means its end. A time may have no zone."""
    with suppress(ValueError, OverflowError, OSError):
        if isinstance(value, str):
            text = re.sub(r" *(UTC|GMT|Z)$", "Z", value.strip().upper())
            value = (date if len(text) <= 10 else datetime).fromisoformat(text)
        if isinstance(value, date):
            moment = value if isinstance(value, datetime) else datetime.combine(value, time(23, 59, 59))
            moment.astimezone(UTC)
            return moment
    return None


def character_in_words(character: str) -> str:
    name = unicodedata.name(character, "control character").lower()
    return f"{'an' if name[0] in 'aeio' else 'a'} {name} (U+{ord(character):04X})"


def check_not_pasted(text: str, start: int, line: str) -> None:
    """`line` begins at `start` in the text."""
    if odd := _PASTED.search(line):
        what = f"{character_in_words(odd[0])} in column {odd.start() + 1}"
        cure = 'type the line again, with straight quotes ("), plain spaces and hyphens'
        raise ArenaError(f"line {text.count(chr(10), 0, start) + 1} has {what}, as a word processor writes; {cure}")


def _parse(text: str, example: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except ValueError as error:
        place = re.search(r"at line (\d+)", str(error))
        *before, line = text.split("\n")[: int(place[1]) if place else None]
        check_not_pasted(text, sum(map(len, before)) + len(before), line)
        if "\\" in line:
            cure = "write paths with / in place of \\"
        elif "overwrite" in str(error) or "twice" in str(error):
            cure = "each key, name and table may be there only once"
        else:
            cure = f"write each line as key = value, with text in quotes, as in {example}"
        raise ArenaError(f"{printable(str(error))}, in '{printable(line.strip(), 80)}'; {cure}") from None


class TomlTable:
    """One table of a file, whose values are checked as they are read."""

    def __init__(self, data: object, name: str, known: Collection[str] | None, top: Collection[str] = ()) -> None:
        """`known` has its keys, if they are fixed. `top` has those that belong above every table."""
        if not isinstance(data, dict):
            raise ArenaError(f"{name} must be a table: put [{name}] on a line, and its keys below")
        self.data: dict[str, Any] = data
        self._known = known
        self._where = f" in [{name}]" if name else ""
        for key in data:
            if known is not None and key not in known:
                misplaced = key in top
                cure = "move it above the first [table]" if misplaced else suggestion(key, known)
                raise ArenaError(f"there is no key '{printable(key, 40)}'{self._where}; {cure}")

    def wrong(self, key: str, wanted: str) -> ArenaError:
        if odd := isinstance(text := self.data[key], str) and not text.isprintable() and _PASTED.search(text):
            wanted = f"typed again, since it has {character_in_words(odd[0])}"
        shown = text.isoformat() if isinstance(text, date | time) else repr(text)
        return ArenaError(f"{printable(key, 40)}{self._where} is {printable(shown, 60)}; it must be {wanted}")

    def table(self, key: str, known: Collection[str] | None) -> "TomlTable":
        return TomlTable(self.data.get(key, {}), key, known, self._known or ())

    def value(self, key: str, kind: Any, wanted: str, default: object = None) -> Any:
        """`kind` is a type for msgspec, and `wanted` is the same in words."""
        try:
            return msgspec.convert(self.data[key], kind) if key in self.data else default
        except msgspec.ValidationError:
            raise self.wrong(key, wanted) from None

    def number(self, key: str, default: int, least: int, most: int) -> int:
        wanted = f"a whole number from {least} to {most}, with no quotes"
        return int(self.value(key, Annotated[int, msgspec.Meta(ge=least, le=most)], wanted, default))

    def amount(self, key: str, default: float, most: float, least: float = 0) -> float:
        wanted = f"a number from {least:g} to {most:g}, with no quotes"
        return float(self.value(key, Annotated[float, msgspec.Meta(ge=least, le=most)], wanted, default))

    def moment(self, key: str) -> datetime | None:
        if (value := self.data.get(key)) is None:
            return None
        if moment := read_moment(value):
            return moment
        raise self.wrong(key, A_MOMENT)

    def flag(self, key: str) -> bool | None:
        return cast(bool | None, self.value(key, bool, "true or false, with no quotes"))

    def text(self, key: str, longest: int = 1000) -> str | None:
        value = self.data.get(key)
        if value is not None and not (isinstance(value, str) and 0 < len(value) <= longest and value.isprintable()):
            raise self.wrong(key, f"one line of text in quotes, of 1 to {longest} characters, with / in any path")
        return value

    def words(self, key: str) -> list[str]:
        value = self.data[key]
        if isinstance(value, list) and all(isinstance(word, str) and word.isprintable() for word in value):
            return value
        return list(split_command((value and self.text(key)) or ""))
