"""Standard output and error, when they are closed or their reader goes away."""

import errno
import io
import os
import sys
from collections.abc import Callable
from typing import Any, TextIO

from arena.core.errors import ArenaError

READER_GONE_STATUS = 141
"""What a shell reports for a program that SIGPIPE ended."""


class ReaderGone(BaseException):
    """The program that read standard output has had enough, as `head` does.

    It is no `BrokenPipeError`, which typer turns into exit status 1, and which a bot's pipe or a socket raises too.
    """


class _Pipe(io.FileIO):
    """An output that calls `on_lost` once when nobody can read it, and discards everything from then on."""

    def __init__(self, descriptor: int, on_lost: Callable[[], None], closed_at_start: bool) -> None:
        super().__init__(descriptor, "w", closefd=False)
        self.on_lost = on_lost
        self._has_reader = not closed_at_start

    def write(self, data: Any) -> int:
        if self._has_reader:
            try:
                return super().write(data)
            except OSError as error:
                if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows gives the second
                    self.on_lost, self._has_reader = _carry_on, False  # or the flush at exit would fail again
                    raise
        on_lost, self.on_lost, self._has_reader = self.on_lost, _carry_on, False
        on_lost()
        return len(data)


def _carry_on() -> None:
    pass


def _reader_gone() -> None:
    raise ReaderGone


def _was_closed() -> None:
    raise ArenaError("standard output is closed, so the result has nowhere to go; send it to a file, as in > FILE")


def prepare() -> None:
    """Make a lost standard output end the command, and a lost standard error cost nothing."""
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:  # or else a database would be opened as a closed stream
        os.set_inheritable(spare, True)
    os.close(spare)
    sys.stdout = _guarded(sys.stdout, 1, _reader_gone if sys.stdout else _was_closed)
    sys.stderr = _guarded(sys.stderr, 2, _carry_on)


def _guarded(stream: TextIO | None, descriptor: int, on_lost: Callable[[], None]) -> TextIO:
    if stream is None:
        return io.TextIOWrapper(io.BufferedWriter(_Pipe(descriptor, on_lost, True)), "utf-8", "replace")
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    stream.reconfigure(errors="replace")  # a console that cannot show a suit symbol is no reason to stop
    if stream.isatty() or stream not in (sys.__stdout__, sys.__stderr__):
        return stream
    buffer = io.BufferedWriter(_Pipe(descriptor, on_lost, False))
    return io.TextIOWrapper(buffer, stream.encoding, "replace", None, stream.line_buffering or stream.write_through)


def outlive_reader(consequence: str) -> None:
    """For a command whose work is worth more than its output: it says `consequence` on standard error, and goes on."""
    pipe = getattr(getattr(sys.stdout, "buffer", None), "raw", None)
    if isinstance(pipe, _Pipe):
        pipe.on_lost = lambda: print(
            f"warning: nobody reads standard output; {consequence}", file=sys.stderr, flush=True
        )
