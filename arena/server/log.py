"""The server's log. A terminal or a pipe that is not being read must not stop the tables, so a thread writes it."""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from arena.core.text import printable

Log = Callable[[str], None]
LINES_KEPT = 50_000
"""How many lines may wait. Beyond that they are counted and left out."""


@contextmanager
def open_log(descriptor: int = 2) -> Iterator[Log]:
    waiting: deque[tuple[float, str]] = deque()
    has_lines, closing = threading.Event(), threading.Event()
    left_out = 0

    def log(text: str) -> None:
        nonlocal left_out
        if len(waiting) >= LINES_KEPT:
            left_out += 1
            return
        if left_out:
            waiting.append((time.time(), f"{left_out:,} lines were left out, because the log was not being read"))
            left_out = 0
        waiting.append((time.time(), text))
        if not has_lines.is_set():
            has_lines.set()

    def write() -> None:
        with suppress(OSError):  # nobody is reading any more
            while not closing.is_set() or waiting:
                has_lines.wait()
                closing.wait(0.05)  # so that a busy server's lines go out together
                has_lines.clear()
                data = "".join(_line(*waiting.popleft()) for _ in range(len(waiting))).encode("utf-8", "replace")
                while data:
                    data = data[os.write(descriptor, data) :]

    writer = threading.Thread(target=write, daemon=True)
    writer.start()
    try:
        yield log
    finally:
        closing.set()
        has_lines.set()
        writer.join(1.0)


def _line(when: float, text: str) -> str:
    return f"{time.strftime('%H:%M:%S', time.localtime(when))} {printable(text, 4200)}\n"
