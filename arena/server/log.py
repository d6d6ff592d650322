"""The server's log. A terminal or a pipe that is not being read must not stop the tables, so a thread writes it."""

import logging
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from logging.handlers import QueueListener
from queue import SimpleQueue

from arena.core.text import printable

Log = Callable[[str], None]
LINES_KEPT = 50_000
"""How many lines may wait. Beyond that they are counted and left out."""


class _Descriptor(logging.Handler):
    """Writes with no lock and no buffer, since the process would wait for either at its exit."""

    def __init__(self, descriptor: int) -> None:
        super().__init__()
        self._descriptor, self.formatter = descriptor, logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S")

    def handle(self, record: logging.LogRecord) -> bool:
        data = f"{self.format(record)}\n".encode("utf-8", "replace")
        with suppress(OSError):  # nobody is reading any more
            while data:
                data = data[os.write(self._descriptor, data) :]
        return True


@contextmanager
def open_log(descriptor: int = 2) -> Iterator[Log]:
    waiting, left_out = SimpleQueue[logging.LogRecord](), 0

    def log(text: str) -> None:
        nonlocal left_out
        if waiting.qsize() >= LINES_KEPT:
            left_out += 1
            return
        for line in [f"{left_out:,} lines were left out, because the log was not being read"] * bool(left_out) + [text]:
            waiting.put(logging.makeLogRecord({"msg": printable(line, 4200)}))
        left_out = 0

    listener = QueueListener(waiting, _Descriptor(descriptor))
    listener.start()
    try:
        yield log
    finally:
        (stopping := threading.Thread(target=listener.stop, daemon=True)).start()
        stopping.join(1.0)
