"""A table as a spreadsheet or a course site saves it, with every cell kept as it was."""

import csv
import io
import re
from typing import NamedTuple

from arena.core.errors import ArenaError

_SAMPLE = 20_000


class Sheet(NamedTuple):
    """A whole file."""

    rows: dict[int, list[str]]
    """By the number of the line that each ends on."""
    separator: str

    def filled(self) -> dict[int, list[str]]:
        """The rows that hold anything, with no space around a cell, and all of one width."""
        width = max(map(len, self.rows.values()), default=0)
        rows = {line: [" ".join(cell.split()) for cell in cells] for line, cells in self.rows.items()}
        return {line: cells + [""] * (width - len(cells)) for line, cells in rows.items() if any(cells)}


def read_sheet(text: str, most_columns: int, most_cells: int) -> Sheet:
    if declared := re.match(r'"?sep=(.)"?\n', text):
        text, separator = text[declared.end() - 1 :], declared[1]
    else:
        sample = re.sub(r'"[^"]*"', "", text[:_SAMPLE]).split("\n")
        separator = max("\t;,|", key=lambda mark: sum(mark in line for line in sample))
    text = re.sub(f'(?m)(?<={re.escape(separator)}) +(?=")', "", text)
    try:
        reader = csv.reader(io.StringIO(text), delimiter=separator, strict=True)
        rows = dict((reader.line_num, row) for row in reader if row)  # noqa: C402 (the reader counts as it goes)
    except (csv.Error, ValueError, TypeError) as error:
        raise ArenaError(f"it cannot be read as CSV ({error}); check its quotes, or save it again as CSV") from None
    width = max(map(len, rows.values()), default=0)
    if width > most_columns or width * len(rows) > most_cells:
        limits = f"{most_columns:,} columns or {most_cells:,} cells"
        raise ArenaError(f"it has more than {limits}; remove the columns that do not say who a student is")
    return Sheet(rows, separator)
