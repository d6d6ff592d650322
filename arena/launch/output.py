"""What a process prints on the side: always read, so that it never blocks, and kept within a bound."""

import os
import re
import secrets
import threading
from contextlib import suppress
from io import FileIO
from textwrap import indent
from typing import IO

from arena.core.text import printable_lines
from arena.results.records.game import when

KEPT_BYTES = 1 << 19
"""This much is kept from the start of an output, and as much again from its end."""
TAIL_LINES = 20


class Output:
    """Keeps the start and the end of what a process prints. Any thread may add to it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._start, self._end = bytearray(), bytearray()
        self._size = 0

    def add(self, data: bytes) -> None:
        with self._lock:
            room = KEPT_BYTES - len(self._start)
            self._start += data[:room]
            self._end += data[room:]
            del self._end[:-KEPT_BYTES]
            self._size += len(data)

    def drain(self, pipe: IO[bytes]) -> threading.Thread:
        """Read an unbuffered pipe to its end, on a thread."""

        def read() -> None:
            with pipe:
                while data := pipe.read(1 << 16):
                    self.add(data)

        thread = threading.Thread(target=read, daemon=True)
        thread.start()
        return thread

    def tail(self) -> str:
        """The last lines, made safe for a terminal."""
        with self._lock:
            last = self._start[-4000:] + self._end[-4000:]
        return printable_lines("\n".join(last[-4000:].decode("utf-8", "replace").splitlines()[-TAIL_LINES:]))

    def take(self) -> bytes:
        """All that is kept, which is then forgotten."""
        with self._lock:
            lost = self._size - len(self._start) - len(self._end)
            kept = bytes(self._start + (f"\n[{lost:,} bytes left out]\n".encode() if lost else b"") + self._end)
            self._start, self._end, self._size = bytearray(), bytearray(), 0
        return kept


class MarkedOutput(Output):
    """Begins each line with the round and trick in which it was printed.

    The marks go into the very pipe that the process prints to, so they keep their place however late that is read.
    """

    def __init__(self) -> None:
        super().__init__()
        reading, writing = os.pipe()
        self.reading_end, self.writing_end = FileIO(reading), FileIO(writing, "w")
        self._token = b"\0" + secrets.token_hex(8).encode()
        self._held, self._prefix, self._starts_line = b"", b"", True

    def mark(self, round_number: int, trick: int) -> None:
        """Round 0 is between games."""
        with suppress(OSError, ValueError):
            self.writing_end.write(self._token + b"%04d%02d" % (round_number, trick))

    def add(self, data: bytes) -> None:
        text, *marked = re.split(self._token + rb"(\d{4})(\d\d)", self._held + data)
        for round_number, trick, later in zip(marked[::3], marked[1::3], marked[2::3], strict=True):
            self._add_lines(text)
            text, self._prefix = later, f"[{when(int(round_number), int(trick))}] ".encode() * bool(int(round_number))
        cut = text.rfind(b"\0", -len(self._token) - 5)
        if cut < 0 or not self._token.startswith(text[cut : cut + len(self._token)]):
            cut = len(text)
        self._held = text[cut:]  # it may be the start of a mark
        self._add_lines(text[:cut])

    def _add_lines(self, text: bytes) -> None:
        if text:
            marked = text[:-1].replace(b"\n", b"\n" + self._prefix) + text[-1:]
            super().add(self._prefix * self._starts_line + marked)
            self._starts_line = text.endswith(b"\n")


def quoted_tail(tail: str) -> str:
    """A bot's `Output.tail`, set apart from our own words."""
    return f"The end of its standard error:\n{indent(tail, '  | ', lambda _: True)}"
