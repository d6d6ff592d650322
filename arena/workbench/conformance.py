"""`arena conform`: a client's witness is led through recorded transcripts, on its standard streams and over TCP."""

import socket
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import zip_longest
from random import Random
from typing import IO, NamedTuple

from arena.client.running import STARTED_BY_ARENA
from arena.core.errors import ArenaError, CheckError
from arena.core.protocol.lines import CLIENT_LINE_LIMIT, parse_notice
from arena.core.registry import read_rules
from arena.core.system import describe_exit, with_arguments
from arena.core.text import printable
from arena.launch.output import Output, quoted_tail
from arena.launch.process import Process
from arena.launch.program import STARTUP_MS, Conditions, Program
from arena.workbench.check import Result
from arena.workbench.dialogue import Dialogue
from arena.workbench.transcripts import Step, Transcript, recorded

PATIENCE = STARTUP_MS / 1000
"""Seconds for any one line, for a connection, and for the witness to end."""
_PAUSE_SECONDS = 0.001
_FLAGS = ("name", "against", "games", "rules", "token")


class Way(NamedTuple):
    """How a transcript's lines reach the witness."""

    title: str
    tcp: bool
    in_pieces: bool = False
    later: bool = False


STREAMS, TCP = Way("on standard streams", False), Way("over TCP", True)
_HARDER_WAYS = (
    Way("on standard streams, with lines split across reads", False, in_pieces=True),
    Way("over TCP, with lines split across reads", True, in_pieces=True),
    Way("on standard streams, with words from a later protocol", False, later=True),
    Way("over TCP, with words from a later protocol", True, later=True),
)


def conform(witness: Program, only: str = "") -> Iterator[Result]:
    """The tests with `only` in their title. A witness that never speaks is not tried again in that way."""
    transcripts = recorded()
    longest = sorted(transcripts, key=lambda each: len(each.steps))[-3:]
    cases = [(each, way) for way in (STREAMS, TCP) for each in transcripts]
    cases += [(each, way) for way in _HARDER_WAYS for each in longest]
    titled = {f"{each.title}, {way.title}": (each, way) for each, way in cases if way.tcp or not each.drops}
    if not (chosen := {title: case for title, case in titled.items() if only.lower() in title.lower()}):
        raise ArenaError(f"no test has '{printable(only, 60)}' in its title; try --only TCP")
    silent = set()
    for title, (transcript, way) in chosen.items():
        if way.tcp in silent:
            yield Result(title, None)
        else:
            try:
                lead_through(witness, transcript, way)
                yield Result(title, True)
            except CheckError as error:
                silent |= {way.tcp} if isinstance(error, _NoHelloError) else set()
                yield Result(title, False, str(error))


def lead_through(witness: Program, transcript: Transcript, way: Way) -> None:
    """Raises `CheckError` at the first line that the witness says or knows otherwise."""
    transcript = transcript.from_a_later_protocol() if way.later else transcript
    link = _Sockets(witness, transcript) if way.tcp else _Streams(witness, transcript)
    with closing(link):
        try:
            _exchange(link, transcript, way)
            if not link.process.wait(PATIENCE):
                raise CheckError("it is still running after BYE; it must end")
            if status := link.process.stop():
                raise CheckError(f"after BYE done it {describe_exit(status)}; the status must be 0")
        except CheckError as error:
            link.process.wait(0.2)
            printed = link.printed()
            _compare_knowledge(transcript, printed, whole=False)  # that comes first, and may be the cause
            tail = "\n".join([line for line in printed.splitlines() if not line.startswith("KNOWS ")][-10:])
            raise type(error)("\n".join([str(error), *[quoted_tail(tail)] * bool(tail)])) from None
        _compare_knowledge(transcript, link.printed(), whole=True)


class _NoHelloError(CheckError):
    """The witness never spoke."""


def _started(witness: Program, game: str, *arguments: str) -> Program:
    """As a person would start it, so that it reads its own command line."""
    environment = {**witness.environment, STARTED_BY_ARENA: "", "WITNESS_GAME": game}
    return replace(witness, command=with_arguments(witness.command, arguments), environment=environment)


class _Streams:
    """A witness that was given no address."""

    def __init__(self, witness: Program, transcript: Transcript) -> None:
        self._dialogue = Dialogue(_started(witness, transcript.game), shown=False)
        self.process = self._dialogue.process

    def send(self, data: bytes) -> None:
        self.process.stdin.write(data)

    def hear(self) -> bytes:
        return self._dialogue.hear(PATIENCE) or b""

    def printed(self) -> str:
        self.process.stop()
        return self.process.output.take().decode("utf-8", "replace")

    def close(self) -> None:
        self._dialogue.__exit__()


class _Sockets:
    """A witness that connects to us, again after each drop."""

    def __init__(self, witness: Program, transcript: Transcript) -> None:
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._listener.settimeout(0.05)
        self._connection: tuple[socket.socket, IO[bytes]] | None = None
        flags = [word for key, value in transcript.hello.items() if key in _FLAGS for word in (f"--{key}", value)]
        address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self.process = Process(_started(witness, transcript.game, address, *flags), Conditions())
        self._stdout = Output()
        self._drainer = self._stdout.drain(self.process.stdout)

    def send(self, data: bytes) -> None:
        self._connected()[0].sendall(data)

    def hear(self) -> bytes:
        if not (line := self._connected()[1].readline(CLIENT_LINE_LIMIT + 2)):
            raise EOFError
        return line

    def drop(self) -> None:
        for each in self._connection or ():
            each.close()
        self._connection = None

    def printed(self) -> str:
        self.process.stop()
        self._drainer.join(1)
        return b"\n".join([self._stdout.take(), self.process.output.take()]).decode("utf-8", "replace").strip()

    def close(self) -> None:
        self.drop()
        self._listener.close()
        self.process.__exit__()

    def _connected(self) -> tuple[socket.socket, IO[bytes]]:
        deadline = time.monotonic() + PATIENCE
        while not self._connection:
            ended = self.process.has_ended()
            with suppress(TimeoutError):
                sock, _ = self._listener.accept()
                sock.settimeout(PATIENCE)
                sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._connection = sock, sock.makefile("rb")
            if not self._connection and (ended or time.monotonic() > deadline):
                raise EOFError if ended else TimeoutError
        return self._connection


def _exchange(link: _Streams | _Sockets, transcript: Transcript, way: Way) -> None:
    random, has_spoken = Random(transcript.name), False
    for step in transcript.steps[0 if way.tcp else 1 :]:  # a dialogue begins with the greeting
        try:
            if step.kind == "S":
                _send(link, f"{step.text}\n".encode(), random if way.in_pieces else None)
            elif step.kind == "C":
                said, has_spoken = link.hear().decode("utf-8", "replace").strip(), True
                if flaw := _flaw(said, step.text, way):
                    raise CheckError(f"{_place(transcript, step)}: it said '{printable(said)}', {flaw}")
            elif step.kind == "DROP" and isinstance(link, _Sockets):
                link.send(b"TRICK 2c 3c 4c 5c leader=0 winner=3 points=1" * way.in_pieces)  # a line that is cut short
                link.drop()
        except (OSError, EOFError) as error:
            silence = f"it did not {'connect or ' * way.tcp}answer within {PATIENCE:.0f} s"
            cause = silence if isinstance(error, TimeoutError) else "it left too soon"
            raise (CheckError if has_spoken else _NoHelloError)(f"{_place(transcript, step)}: {cause}") from None


def _send(link: _Streams | _Sockets, line: bytes, random: Random | None) -> None:
    cut = random.randrange(1, len(line)) if random else 0
    if cut:
        link.send(line[:cut])
        time.sleep(_PAUSE_SECONDS)
    link.send(line[cut:])


def _flaw(said: str, due: str, way: Way) -> str | None:
    """A HELLO may have further fields and answers. On the streams, only its answers count."""
    (verb, words, fields), (due_verb, due_words, due_fields) = parse_notice(said), parse_notice(due)
    if due_verb != "HELLO":
        return None if said == due else f"not '{due}'"
    if verb != "HELLO" or not words or (way.tcp and words != due_words):
        return f"not HELLO and {f'the name {due_words[0]}' if way.tcp else 'a name'}"
    for key, value in due_fields.items():
        if (way.tcp or key == "answers") and not _items(key, value) <= _items(key, fields.get(key, "")):
            return f"which lacks {key}={value}"
    return None


def _items(key: str, value: str) -> set[str]:
    """Rules may be spelt in several ways."""
    return {read_rules(value).name} if key == "rules" and value else set(value.split(","))


def _compare_knowledge(transcript: Transcript, printed: str, whole: bool) -> None:
    reports = [parse_notice(line)[2] for line in printed.splitlines() if line.startswith("KNOWS ")]
    pairs = zip_longest(transcript.knowledge(), reports if whole else reports[:-1])  # the last may be cut short
    for due, report in pairs:
        if due is None:
            raise CheckError(f"{transcript.name}: it printed a KNOWS line too many, with call={report.get('call')}")
        step, known = due
        if report is None and whole:
            raise CheckError(f"{_place(transcript, step)}: it printed no KNOWS line for call={known['call']}")
        for key, value in known.items() if report is not None else ():
            if report.get(key) != value:
                its = f"{key}={printable(report[key], 300)}" if key in report else f"no {key}="
                raise CheckError(f"{_place(transcript, step)}: in {known['call']} it has {its}, not {key}={value}")


def _place(transcript: Transcript, step: Step) -> str:
    return f"{transcript.name}, line {step.number}"
