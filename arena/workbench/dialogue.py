"""Talking to one bot a line at a time, with no table and no event loop."""

import queue
import threading
import time
from contextlib import suppress
from math import inf
from typing import Self

from arena.launch.process import Process
from arena.launch.program import Conditions, Program
from arena.launch.system import describe_exit
from arena.protocol import notices
from arena.protocol.lines import CLIENT_LINE_LIMIT, LineSplitter

_LOOK_SECONDS = 0.1


class Dialogue:
    def __init__(self, program: Program, shown: bool) -> None:
        """Starts the bot and greets it. With `shown`, its standard error is passed through."""
        self.process = Process(program, Conditions(), "shown" if shown else "bot")
        self._splitter = LineSplitter(CLIENT_LINE_LIMIT)
        self._lines: queue.Queue[bytes | None] = queue.Queue(1000)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        self.say(notices.GREETING)

    @property
    def partial(self) -> bytes:
        """What it has written since its last newline."""
        return self._splitter.partial

    def say(self, line: str) -> None:
        with suppress(OSError, ValueError):  # it has ended, which `hear` will tell
            self.process.stdin.write(line.encode())

    def hear(self, seconds: float = inf) -> bytes | None:
        """Its next line, or `None` for one that is too long. Raises `TimeoutError`, or `EOFError` once it has left."""
        deadline = time.monotonic() + seconds
        while True:
            over = not self._reader.is_alive()
            ended = over or self.process.has_ended()  # a child of its own may still hold the pipe
            with suppress(queue.Empty):
                return self._lines.get(not over, max(0, min(_LOOK_SECONDS, deadline - time.monotonic())))
            if ended:
                raise EOFError
            if time.monotonic() >= deadline:
                raise TimeoutError

    def end_input(self) -> None:
        self.process.stdin.close()

    def how_it_left(self) -> str:
        return describe_exit(self.process.stop()) if self.process.wait(1) else "closed its standard output"

    def _read(self) -> None:
        with suppress(OSError), self.process.stdout as pipe:
            while data := pipe.read(1 << 16):
                for line in self._splitter.feed(data):
                    self._lines.put(line)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.process.stop()
        self.end_input()
