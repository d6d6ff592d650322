"""What a process prints on the side: always read, so that it never blocks, and kept within a bound."""

import threading
from textwrap import indent
from typing import IO

from arena.text import printable_lines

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


def quoted_tail(tail: str) -> str:
    """A bot's `Output.tail`, set apart from our own words."""
    return f"The end of its standard error:\n{indent(tail, '  | ', lambda _: True)}"
