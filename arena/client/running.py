"""Running a bot: over TCP, or over standard input and output when the arena started the program."""

from __future__ import annotations

import os
import stat
import sys

from arena.core.bots.driver import BotError, Driver, answers_of
from arena.core.bots.player import BasePlayer, check_is_a_bot
from arena.core.errors import ArenaError
from arena.core.protocol.lines import parse_notice
from arena.core.text import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

STARTED_BY_ARENA = "ARENA_STDIO"
"""Set in the environment of each bot that the arena starts."""
_USAGE = """usage: python {file} [HOST:PORT]

It plays on that server, or else on this machine's. With no server, try: arena match {file}"""
_wire: list[int] = []
"""The real standard output, once it has been claimed."""


def run(
    bot: type[BasePlayer],
    server: str | None = None,
    *,
    name: str | None = None,
    games: int | None = None,
    table: str | None = None,
    against: str | None = None,
    ms: int | None = None,
    token: str | None = None,
    tls: bool | str = False,
    rules: str | None = None,
) -> None:
    """Play on `server`, a "HOST:PORT", until it says goodbye. A dropped connection is resumed.

    With no `server`, it is the program's first argument, or else this machine's. `name` defaults to the class's.
    `games`, `table`, `against`, `ms`, `token` and `rules` are the fields of `HELLO`; the token may also come from
    `ARENA_TOKEN`, and the rules are by default "plain", or "belote" for a `BelotePlayer`.
    An address that ends in a fingerprint needs no `tls`. Otherwise that is true to trust the system's authorities, or
    the path of a certificate to trust. A token goes to another machine only under TLS.
    When the arena started this program, or a game's lines are piped in, it plays over those instead, and then exits.
    On any failure this prints the reason and raises `SystemExit`.
    """
    check_is_a_bot(bot, "run")
    answers = answers_of(bot)
    if not server and sys.argv[1:2] in (["--help"], ["-h"]):
        print(_USAGE.format(file=printable(sys.argv[0])))
        sys.exit(0)
    try:
        if os.environ.get(STARTED_BY_ARENA) or (not (server or sys.argv[1:]) and _greeted_on_standard_input()):
            _play_on_pipes(bot, answers)
            sys.exit(0)
        from arena.client.connection import Connection, Endpoint, describe
        from arena.core.protocol.requests import client_name
        from arena.core.registry import read_rules

        endpoint = Endpoint.parse(server or "".join(sys.argv[1:2]), tls)
        fields = {"games": games, "table": table, "against": against, "ms": ms, "token": token}
        name, wanted = name or client_name(bot.__name__), read_rules(rules or bot._arena_rules)
        bot._arena_new_view(0, wanted.name)  # so that it is refused before it takes a seat
        with Connection(endpoint, name, fields, wanted, answers) as connection:
            if note := wanted.note_if_unasked(name, answers):
                print(printable(note, 600), file=sys.stderr)
            play(bot, describe(connection.lines()), connection.send)
    except ArenaError as error:
        print(error if isinstance(error, BotError) else f"arena: {error}", file=sys.stderr)
        sys.exit(error.status)
    except KeyboardInterrupt:
        sys.exit(130)


def _play_on_pipes(bot: type[BasePlayer], answers: tuple[str, ...]) -> None:
    wire = claim_standard_output()
    rules = f" rules={bot._arena_rules}" * (bot._arena_rules != "plain")
    asked = f" answers={','.join(answers)}" * bool(answers)
    os.write(wire, f"HELLO bot{rules}{asked}\n".encode())
    play(bot, _lines_until_bye(), lambda line: os.write(wire, line.encode()))


def _lines_until_bye() -> Iterator[str]:
    """From standard input. `sys.stdin` would run a decoder that is written in Python for each prompt."""
    partial = ""
    while text := os.read(0, 1 << 16).decode("utf-8", "replace") or (partial and "\n"):
        lines = (partial + text).split("\n")
        partial = lines.pop()
        for line in lines:
            if line[:3] == "BYE" and not line[3:4].strip():
                return
            yield line


def _greeted_on_standard_input() -> bool:
    """Whether lines are being piped in, as from `arena rerun --lines`. An idle pipe is given two seconds."""
    import threading
    from contextlib import suppress

    start: list[bytes] = []
    with suppress(OSError):
        if stat.S_IFMT(os.fstat(0).st_mode) in (stat.S_IFIFO, stat.S_IFREG):
            pipe = os.dup(0)
            reader = threading.Thread(target=lambda: start.append(os.read(pipe, 6)), daemon=True)
            reader.start()
            reader.join(2)
            if not start and os.name == "nt":
                release_standard_input()
    return start == [b"ARENA "]


def release_standard_input() -> None:
    """Point standard input at nothing, for a process in which a thread waits on a duplicate of it.

    On Windows, loading numpy's libraries touches standard input, and hangs while a read of it is pending (numpy 24290).
    """
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)


def claim_standard_output() -> int:
    """Keep the real standard output for the protocol, and send all that the bot prints to standard error."""
    if not _wire:
        _wire.append(os.dup(1))
        os.dup2(2, 1)
        sys.stdout.flush()
        sys.stdout = sys.stderr
    return _wire[0]


def play(bot: type[BasePlayer], lines: Iterable[str], send: Callable[[str], object]) -> None:
    driver = Driver(bot)
    for line in lines:
        if answer := driver.hear(line):
            send(answer)
        elif line[:5] == "FAULT" and "rerun" not in (fields := parse_notice(line)[2]):
            rule = driver.view.reasons.get(fields.get("rule", ""), "the answer came too late")
            print(f"{printable(line.strip())}: {rule}\nThe position: {driver.view.describe()}", file=sys.stderr)
