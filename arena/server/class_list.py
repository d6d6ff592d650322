"""Names for the roster, from a class list as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from arena.errors import ArenaError
from arena.names import in_latin, name_for, names_apart
from arena.protocol.requests import NAME_RULE
from arena.store.roster import MOST_ENTRANTS
from arena.text import plain_ascii, printable, read_text, start_of, suggestion

FILE_LIMIT = 8 << 20
_TITLE_ROWS = 10
_HANDLES = "bot botname team teamname username user userid login loginid netid handle"
_WHOLE = "name fullname student studentname entrant player participant"
_FIRST = "firstname first givenname forename prenom vorname nombre"
_LAST = "lastname last surname familyname nom nachname apellido apellidos"
_SUMS = "total totals grandtotal sum average mean count"
_OTHER = "email emailaddress mail studentid studentnumber id"
_IDS = "id identifier studentid studentnumber idnumber sid sisuserid"


class ClassList(NamedTuple):
    """The people that a file lists."""

    names: dict[str, str]
    """Each name for the roster, and what the list had for it."""
    source: str
    """Which part of the file they are from, in words."""
    rows: dict[str, dict[str, str]]
    """By name, each cell of its row, under its heading in bare lower-case letters."""


def read_class_list(text: str, column: str | None = None) -> ClassList:
    """`column` is a heading, or a number from 1."""
    rows = _rows(text)
    header, columns = _choose(rows, column)
    footer = ""
    while len(rows) > header + 2 and _key(next(filter(None, rows[-1][1]))) in _SUMS.split():
        footer = f"; the sums from line {rows.pop()[0]} on are left out"
    people: dict[str, tuple[int, str]] = {}
    for line, cells in rows[header + 1 :]:
        listed = " ".join(" ".join(cells[at] for at in columns if at < len(cells)).split())
        if header >= 0 and _is_canvas_row(cells, listed):
            footer += f"; line {line} is Canvas's own, and is left out"
            continue
        if not re.search("[A-Za-z0-9]", in_latin(text := listed.partition("@")[0])):
            found = f"'{printable(listed, 40)}' gives no name, which is {NAME_RULE}" if listed else "there is no name"
            raise ArenaError(f"line {line}: {found}; mend the line, or choose another --column")
        if (key := text.casefold()) in people:
            raise ArenaError(
                f"lines {people[key][0]} and {line} both give {name_for(text)}; change one, or choose a --column"
            )
        people[key] = line, listed
    texts = [listed.partition("@")[0] for _, listed in people.values()]
    names = {
        name: printable(listed) for name, (_, listed) in zip(names_apart(texts, texts), people.values(), strict=True)
    }
    if len(names) < len(people):
        raise ArenaError("two rows give the same name; change one, or choose another --column")
    if not 0 < len(names) <= MOST_ENTRANTS:
        raise ArenaError(f"it lists {len(names):,} names; give a list of 1 to {MOST_ENTRANTS:,}, one on each row")
    keys, by_line = list(map(_key, rows[header][1] if header >= 0 else [])), dict(rows)
    whole = {
        name: dict(zip(keys, by_line[line], strict=False))
        for name, (line, _) in zip(names, people.values(), strict=True)
    }
    if header < 0:
        return ClassList(names, f"column {columns[0] + 1}, with no row taken as headings{footer}", whole)
    headings = " and ".join(f"'{printable(rows[header][1][at], 40)}'" for at in columns)
    return ClassList(names, f"under {headings} on line {rows[header][0]}{footer}", whole)


def read_class_file(path: Path, column: str | None) -> ClassList:
    if start_of(path, 4) in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        raise ArenaError(f"{path} is in a spreadsheet's own format; open it, and save it as CSV")
    text = read_text(path, FILE_LIMIT)
    try:
        return read_class_list(text, column)
    except ArenaError as error:
        raise ArenaError(f"{path}: {error}") from None


def full_name(row: Mapping[str, str]) -> str:
    """Nothing if the list has only logins."""
    first, last, whole = (
        next((row[key] for key in keys.split() if key in row), "") for keys in (_FIRST, _LAST, _WHOLE)
    )
    return f"{first} {last or whole}".strip() if first else whole or last


def spellings(row: Mapping[str, str]) -> list[str]:
    """Each way in which a row may name its student: a login, an address or a name."""
    first, _, rest = full_name(row).partition(" ")
    cells = [text.partition("@")[0] for text in row.values() if any(map(str.isalpha, text))]
    return [*cells, f"{first} {rest}", f"{rest} {first}"]


def ids(row: Mapping[str, str]) -> list[str]:
    """Moodle's worksheet writes one as "Participant 123", and a spreadsheet may make it 123.0."""
    found = (row.get(word, "") for word in _IDS.split())
    return [re.sub(r"^\D+ (?=\d+$)|\.0+$", "", text) for text in found if text]


def _is_canvas_row(cells: list[str], listed: str) -> bool:
    """Its gradebook has two rows about the assignments above the students, and its test student below them."""
    keys = [_key(cell) for cell in cells]
    posting = not listed and not {"manualposting", "muted"}.isdisjoint(keys)
    return posting or "pointspossible" in keys or "Student, Test" in cells or cells[:2] == ["Student", "Test"]


def _rows(text: str) -> list[tuple[int, list[str]]]:
    """The rows that hold anything, each with its line number."""
    if declared := re.match(r'"?sep=(.)"?\n', text):
        text, delimiter = text[declared.end() - 1 :], declared[1]
    else:
        sample = re.sub(r'"[^"]*"', "", text[:20_000]).split("\n")
        delimiter = max("\t;,", key=lambda mark: (sum(mark in line for line in sample), mark != ","))
    try:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    except (csv.Error, ValueError, TypeError) as error:
        raise ArenaError(f"it cannot be read as CSV ({error}); check its quotes, or save it again as CSV") from None
    return [(line, cells) for line, cells in rows if any(cells) and not re.match(r"#\s*\S", cells[0])]


def _choose(rows: list[tuple[int, list[str]]], column: str | None) -> tuple[int, list[int]]:
    """The place of the row of headings, or -1, and the columns that make up a name."""
    numbered = int(column) - 1 if column and re.fullmatch("[1-9][0-9]{0,3}", column) else None
    for at, (_, cells) in enumerate(rows[:_TITLE_ROWS]):
        keys = [_key(cell) for cell in cells]
        if column and numbered is None:
            if _key(column) in keys:
                return at, [keys.index(_key(column))]
            continue
        handle, whole, first, last, other = (
            [keys.index(word) for word in words.split() if word in keys][:1]
            for words in (_HANDLES, _WHOLE, _FIRST, _LAST, _OTHER)
        )
        if found := handle or (first + (last or whole) if first else whole or last) or other:
            return at, found if numbered is None or numbered >= len(cells) else [numbered]
    if column and numbered is None:
        headings = [printable(cell, 40) for _, cells in rows[:1] for cell in cells[:30]]
        raise ArenaError(f"no column is headed '{printable(column, 40)}'; {suggestion(column, headings)}")
    if numbered is None and any(sum(map(bool, cells)) > 1 for _, cells in rows):
        raise ArenaError("cannot tell which column has the names; head it 'name', or give --column a heading or number")
    return -1, [
        numbered
        if numbered is not None
        else next((at for _, cells in rows for at, cell in enumerate(cells) if cell), 0)
    ]


def _key(heading: str) -> str:
    return re.sub("[^a-z0-9]", "", plain_ascii(heading).lower()) or heading
