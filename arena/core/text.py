"""Text that comes from users: reading it as they save it, and showing it safely."""

from __future__ import annotations

import os
from itertools import takewhile

from arena.core.errors import ArenaError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from pathlib import Path

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
MOST_DEPTH = 16
MOST_DIGITS = 4000
TOO_DEEP_OR_HUGE = f"values nested more than {MOST_DEPTH} deep, or a number of more than {MOST_DIGITS:,} digits"


def printable(text: str, limit: int = 200) -> str:
    """One line of at most `limit` characters, with nothing that a terminal would obey."""
    if len(text) <= limit and text.isprintable():
        return text
    shown = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text[: limit + 1])
    return shown if len(shown) <= limit else shown[: limit - 3] + "..."


def printable_lines(text: str, limit: int = 400) -> str:
    """Like `printable`, but line breaks and indentation stay."""
    return "\n".join(printable(line.expandtabs(4), limit) for line in text.splitlines())


def in_brief(error: BaseException) -> str:
    """An unexpected exception on one line: the first of its causes, and the place in the code that raised it."""
    import traceback

    while error.__cause__:
        error = error.__cause__
    frames = traceback.extract_tb(error.__traceback__)
    place = f", at {frames[-1].filename.rpartition(os.sep)[2]} line {frames[-1].lineno}" if frames else ""
    return f"{type(error).__name__}: {printable(str(error))}{place}"


def listed(names: Sequence[str], most: int = 6) -> str:
    """The first few, and a count of the rest."""
    return ", ".join(map(printable, names[:most])) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def shared_length(sequences: Iterable[Sequence[str]]) -> int:
    """How far they all begin alike."""
    return sum(1 for _ in takewhile(lambda items: len(set(items)) == 1, zip(*sequences, strict=False)))


def plain_ascii(text: str) -> str:
    """Letters lose their accents, and whatever has no ASCII form is dropped."""
    import unicodedata

    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()


def spreadsheet_cell(value: object) -> object:
    """A CSV cell that no spreadsheet will run as a formula."""
    return "'" + value if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")) else value


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The end of a message about a mistyped word: the nearest right one, or else all of them."""
    import difflib

    known = list(choices)
    nearest = difflib.get_close_matches(word.lower(), known, n=1)
    return f"did you mean '{nearest[0]}'?" if nearest else f"choose from {', '.join(known)}"


def encoding_of(data: bytes) -> str:
    """The first of `_ENCODINGS` that it can be in. The library's own choice takes some UTF-8, as of Иван, for Latin."""
    from charset_normalizer import from_bytes

    fitting = from_bytes(data, cp_isolation=_ENCODINGS, threshold=float("inf"), preemptive_behaviour=False)
    return min((each.encoding for each in fitting), key=_ENCODINGS.index).replace("utf_8", "utf_8_sig")


def decoded(data: bytes) -> str:
    """What a person saved, with LF line ends."""
    return data.decode(encoding_of(data), "replace").replace("\r\n", "\n").replace("\r", "\n")


def start_of(path: Path, size: int) -> bytes:
    """Nothing if it is no plain file, or cannot be read."""
    try:
        if not path.is_file():
            return b""
        with path.open("rb") as file:
            return file.read(size)
    except (OSError, ValueError):
        return b""


def read_text(path: Path, limit: int) -> str:
    """A small text file that a person saved."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise ArenaError(f"cannot read {path}: {error.strerror}; check the path") from None
    if len(data) > limit:
        raise ArenaError(f"{path} is larger than the limit of {limit:,} bytes; check that it is the right file")
    if "\0" in (text := decoded(data)):
        raise ArenaError(f"{path} is not a text file; save it as plain UTF-8 text")
    return text


def is_deep_or_huge(value: object) -> bool:
    """Whether parsed JSON or TOML holds what Python would fail to print, copy or compare."""
    level, largest = [value], 10**MOST_DIGITS
    for _ in range(MOST_DEPTH + 1):
        if any(isinstance(each, int) and abs(each) >= largest for each in level):
            return True
        holders = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        if not (level := [inner for holder in holders for inner in holder]):
            return False
    return True
