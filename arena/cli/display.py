"""Tables, progress bars and cards on the terminal. Results go to standard output, and all else to standard error."""

import csv
import io
import json
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from arena.core.cards import SUIT_SYMBOLS
from arena.core.text import printable_lines, spreadsheet_cell

_SUIT_COLOURS = {"c": 32, "d": 34, "h": 31, "s": 39}
"""The four-colour deck, with spades in the terminal's own ink."""
_QUIET_SECONDS = 10


def tell(text: str) -> None:
    print(printable_lines(text, 1000), file=sys.stderr, flush=True)


def command_line(*words: object) -> str:
    """A command that can be pasted into this system's shell, and that finds `arena` as this one was found."""
    import shutil

    program = ["arena"] if shutil.which("arena") else [sys.argv[0]]
    if program[0].endswith("__main__.py"):
        program = [sys.executable, "-m", "arena"]
    return shell_line(*program, *words)


def shell_line(*words: object) -> str:
    """PowerShell takes a quoted program for a string, so on Windows one in this folder is given by its short path."""
    program, *arguments = map(str, words)
    if os.name != "nt":
        return shlex.join([program, *arguments])
    if Path(program).is_relative_to(Path.cwd()):
        program = f".\\{Path(program).relative_to(Path.cwd())}"
    return "& " * (" " in program) + subprocess.list2cmdline([program, *arguments])


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def rounded(figures: Mapping[str, object]) -> dict[str, object]:
    """As JSON gives them."""
    return {key: round(value, 3) if isinstance(value, float) else value for key, value in figures.items()}


def print_csv(header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(map(spreadsheet_cell, row) for row in rows)


def print_sheet(header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """CSV that may hold any letter. Excel takes it for UTF-8 only after a byte-order mark, needless for ASCII."""
    lines = [list(each) for each in rows]
    if not sys.stdout.isatty() and not all(str(cell).isascii() for line in (header, *lines) for cell in line):
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="replace")
        sys.stdout.write("\ufeff")
    print_csv(header, lines)


def table(header: Sequence[str], rows: Iterable[Sequence[object]], left: Sequence[int] = (0,)) -> str:
    """Columns are aligned right, but for those in `left`. No line is ever wrapped or cut."""
    lines = [list(header), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(widths[at]) if at in left else cell.rjust(widths[at]) for at, cell in enumerate(line)
        ).rstrip()
        for line in lines
    )


def duration(seconds: float) -> str:
    for unit, size in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{max(seconds, 1):.0f} s"


def has_colour(stream: TextIO) -> bool:
    if os.name == "nt" and "WT_SESSION" not in os.environ:  # the old console shows escape codes as they are
        return False
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def cards(names: Iterable[str]) -> str:
    """Two columns for each card: in colour and with symbols on a terminal, and as on the wire elsewhere."""
    if not has_colour(sys.stdout):
        return " ".join(names)
    return " ".join(f"\x1b[{_SUIT_COLOURS[name[1]]}m{name[0]}{SUIT_SYMBOLS[name[1]]}\x1b[0m" for name in names)


@contextmanager
def progress(what: str, total: int, done: int = 0) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with each amount done. Away from a terminal, it prints a line now and then."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

        columns = (what, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), "left")
        with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(what, total=total, completed=done)
            yield lambda amount: bar.advance(task, amount)
        return
    began = told = time.monotonic()
    first = done

    def advance(amount: int) -> None:
        nonlocal done, told
        done += amount
        if (now := time.monotonic()) > told + _QUIET_SECONDS and done > first:
            told = now
            tell(f"{what}: {done}/{total}, about {duration((now - began) * (total - done) / (done - first))} left")

    yield advance
