"""Carrying the lines of a bot that speaks on standard input and output to a server, and back."""

import random
import sys
import threading
import time
from collections.abc import Mapping
from contextlib import suppress

from arena.client.connection import Connection, Endpoint, UnavailableError, describe
from arena.core.errors import CheckError
from arena.core.protocol.lines import CLIENT_LINE_LIMIT
from arena.core.protocol.requests import answers_named, games_asked
from arena.core.registry import read_rules
from arena.core.text import printable
from arena.launch.program import Program
from arena.workbench.diagnosis import hear_hello
from arena.workbench.dialogue import Dialogue

LONGEST_PAUSE = 5.0
"""Seconds between two attempts of `--forever`."""


class RemoteBot:
    """A bot that plays on a server. Drops are mended without the bot noticing."""

    def __init__(
        self, program: Program, endpoint: Endpoint, name: str, fields: Mapping[str, object], startup_ms: int
    ) -> None:
        """`fields` are added to those of the bot's own `HELLO`."""
        self._program, self._endpoint, self._name, self._startup_ms = program, endpoint, name, startup_ms
        self._chosen = {key: value for key, value in fields.items() if value is not None}
        self._games_left: int | None = None
        self._pause, self._last_problem = 0.0, ""
        self._is_first = True

    def play(self, forever: bool) -> None:
        """With `forever`, each new connection gets a new process, since a bot ends at `BYE` and counts its turns."""
        while self._games_left != 0:
            with Dialogue(self._program, shown=True) as bot:
                connection = self._connect(hear_hello(bot, self._startup_ms / 1000, strict=False), forever)
                try:
                    if not self._relay(bot, connection, forever):
                        return
                    problem = f"{self._endpoint} has said goodbye"
                except UnavailableError as error:
                    if not forever:
                        raise
                    problem = str(error)
            if self._games_left != 0:
                self._wait(problem)

    def _fields(self, hello: list[str]) -> dict[str, object]:
        own = {key.lower(): value for key, equals, value in (word.partition("=") for word in hello) if equals}
        fields = own | self._chosen
        if self._games_left is None:
            self._games_left = games_asked([f"games={fields.get('games')}"])
        return fields | ({"games": self._games_left} if self._games_left else {})

    def _connect(self, hello: list[str], forever: bool) -> Connection:
        fields, answers = self._fields(hello), answers_named(hello)
        rules = read_rules(str(fields.pop("rules", "plain")))
        if self._is_first and (note := rules.note_if_unasked(self._name, answers)):
            print(printable(note, 600), file=sys.stderr)
        self._is_first = False
        while True:
            try:
                return Connection(self._endpoint, self._name, fields, rules, answers)
            except UnavailableError as error:
                if not forever:
                    raise
                self._wait(str(error))

    def _wait(self, problem: str) -> None:
        """At random within a growing pause, so that a whole class does not come back in the same instant."""
        if problem != self._last_problem:
            print(printable(f"{problem.partition(';')[0]}; trying again until Ctrl-C", 600), file=sys.stderr)
        self._pause, self._last_problem = min(2 * self._pause + 0.25, LONGEST_PAUSE), problem
        time.sleep(self._pause * random.uniform(0.5, 1))

    def _relay(self, bot: Dialogue, connection: Connection, forever: bool) -> bool:
        """Carry one connection's lines, and say whether there is to be another."""
        left, playing, goodbye = threading.Event(), False, ""
        with connection:
            threading.Thread(target=_carry, args=(bot, connection, left), daemon=True).start()
            for line in describe(connection.lines()):
                if line.startswith("GAME "):
                    playing = True
                elif line.startswith("END "):
                    playing, self._pause, self._last_problem = False, 0.0, ""
                    self._games_left = self._games_left and self._games_left - 1
                elif line.startswith("FAULT "):
                    print(printable(line.strip()), file=sys.stderr)
                elif line.startswith("BYE "):
                    playing, goodbye = playing and left.is_set(), line.split()[1]
                bot.say(line)
        if forever and goodbye != "done" and not playing:  # how the bot takes the end of its input does not matter
            return True
        bot.end_input()
        if (bot.process.wait(2) and bot.process.stop()) or playing:
            when = "in the middle of a game" if playing else "at the end"
            raise CheckError(f"{self._name} {bot.how_it_left()} {when}; for a diagnosis, try it with `arena check`")
        return False


def _carry(bot: Dialogue, connection: Connection, left: threading.Event) -> None:
    with suppress(EOFError):
        while True:
            line = bot.hear()
            text = "?" * (CLIENT_LINE_LIMIT + 1) if line is None else line.decode("utf-8", "replace")
            connection.send(f"{text}\n")
    left.set()
    connection.leave(crashed=True)
