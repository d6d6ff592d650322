"""Talking to one bot a line at a time, with no table and no event loop."""

import queue
import threading
import time
from contextlib import suppress
from math import inf
from typing import Self

from arena.core.errors import CheckError
from arena.core.protocol import notices
from arena.core.protocol.lines import CLIENT_LINE_LIMIT, LineSplitter
from arena.core.system import describe_exit
from arena.launch.process import Process
from arena.launch.program import Conditions, Program
from arena.launch.stopwatch import Stopwatch
from arena.launch.watchdog import LOOK_SECONDS, Watchdog

_READING_SECONDS = 0.01


class Dialogue:
    """One process of a bot, whose lines the caller reads and writes."""

    def __init__(self, program: Program, shown: bool, conditions: Conditions | None = None) -> None:
        """Starts the bot and greets it. With `shown`, its standard error is passed through."""
        self._program, self._conditions = program, conditions or Conditions()
        self.process = Process(program, self._conditions, "shown" if shown else "bot")
        limits = self._conditions.limits
        self._watchdog = Watchdog(self.process, limits) if limits else None
        self._stopwatch, self._watch_at = Stopwatch(self.process.pid, time.monotonic()), time.monotonic()
        self._splitter = LineSplitter(CLIENT_LINE_LIMIT)
        self._lines: queue.Queue[bytes | None] = queue.Queue(1000)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        self.say(notices.GREETING)

    @property
    def partial(self) -> bytes:
        """What it has written since its last newline."""
        return self._splitter.partial

    def own_time(self) -> float:
        """The clock that it is timed by, in seconds. It stands still while load or a pause keeps the bot waiting."""
        return self._stopwatch.read(time.monotonic(), _READING_SECONDS)

    def twin(self) -> "Dialogue":
        return Dialogue(self._program, False, self._conditions)

    def say(self, line: str) -> None:
        with suppress(OSError, ValueError):  # it has ended, which `hear` will tell
            self.process.stdin.write(line.encode())

    def hear(self, seconds: float = inf) -> bytes | None:
        """Its next line, or `None` for one that is too long. Raises `TimeoutError`, or `EOFError` once it has left."""
        timed = seconds < inf
        deadline = self.own_time() + seconds if timed else inf
        while True:
            over = not self._reader.is_alive()
            ended = over or self.process.has_ended()  # a child of its own may still hold the pipe
            with suppress(queue.Empty):
                return self._lines.get(not over, _READING_SECONDS if timed else LOOK_SECONDS)
            if ended:
                raise EOFError
            if self._watchdog and time.monotonic() >= self._watch_at:
                self._watch_at = time.monotonic() + LOOK_SECONDS
                if breach := self._watchdog.breach(None):
                    raise CheckError(f"it {breach}, which is a contest's limit")
            if timed and self.own_time() >= deadline:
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
