"""Having a server referee files and pipes: the work of `arena belote --server`.

One thread sends the input while the caller's reads the answers, so neither a large file nor a quiet pipe stalls the
other. Each file has a connection of its own, which keeps the server's line numbers those of the file.
"""

import re
import select
import socket
import ssl
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeVar

from arena.belote import notation
from arena.belote.lines import CHUNK, Source, too_long
from arena.belote.reports import Report
from arena.belote.scoring import STANDARD_INPUT, WELCOME, at_terminal, opened, standard_report
from arena.belote.stream import Stream
from arena.belote.wire import is_quit
from arena.core.errors import ArenaError
from arena.core.text import printable

ANSWER_LIMIT = 4096
_SCORES = re.compile(r"[0-9]+ [0-9]+(?: [1-4])?")
_SENTENCE_AND_EVIDENCE = re.compile(r"(.*?!) (line [0-9]+ \(.*)")
_Result = TypeVar("_Result")


class Remote(NamedTuple):
    """How to reach the server that is to referee."""

    name: str
    connect: Callable[[], socket.socket]
    """Gives a socket whose time-out is how long to wait for `READY`."""
    token: Callable[[socket.socket], object]
    """Gives any token to send on it."""


def score(files: Sequence[str], server: Remote) -> int:
    """Like `scoring.score`, with the server as the referee."""
    report = standard_report()
    for file in files or [STANDARD_INPUT]:
        report.file = None if file == STANDARD_INPUT else file
        with opened(file) as source, server.connect() as sock:
            _Call(server, sock, source, report, typed=at_terminal(file)).run()
    return int(report.failed)


class _SharedSocket:
    """A socket that one thread writes while another reads. OpenSSL allows only one of them in at a time."""

    def __init__(self, sock: socket.socket) -> None:
        self.patience = sock.gettimeout()
        self._socket, self._lock = sock, threading.Lock()
        sock.setblocking(False)

    def send(self, text: str) -> None:
        """A failure is left to the reader, which may yet find the server's reason."""
        data = memoryview(text.encode("utf-8", "replace"))
        with suppress(OSError):
            while data:
                data = data[self._when_ready(partial(self._socket.send, data), writing=True) :]

    def batches(self) -> Iterator[list[str]]:
        """The server's lines, until it closes, is silent past `patience`, or sends a line that no arena would."""
        unended = b""
        with suppress(OSError):
            while len(unended) <= ANSWER_LIMIT and (data := self._when_ready(lambda: self._socket.recv(CHUNK))):
                *lines, unended = (unended + data).split(b"\n")
                yield [line.decode("utf-8", "replace").removesuffix("\r") for line in lines]

    def _when_ready(self, operation: Callable[[], _Result], *, writing: bool = False) -> _Result:
        readers, writers = ([], [self._socket]) if writing else ([self._socket], [])
        while True:
            with suppress(BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError), self._lock:
                return operation()
            if not any(select.select(readers, writers, [], self.patience)):
                raise TimeoutError


class _Call:
    """One input, from `BELOTE` to `BYE`."""

    def __init__(self, server: Remote, sock: socket.socket, source: Source, report: Report, *, typed: bool) -> None:
        self._server, self._source, self._report, self._typed = server, source, report, typed
        self._token = str(server.token(sock) or "")
        if self._token and self._token.split() != [self._token]:
            raise ArenaError("a token cannot hold a space; check --token and $ARENA_TOKEN")
        self._wire = _SharedSocket(sock)
        self._titles = notation.Titles()
        self._titles.over = typed
        self._count = 0
        self._ready = False
        self._failure: Exception | None = None

    def run(self) -> None:
        name, token = self._server.name, self._token
        self._wire.send(f"BELOTE token={token}\n" if token else "BELOTE\n")
        goodbye = self._listen()
        if self._failure:
            raise self._failure
        if goodbye is None and self._ready:
            raise ArenaError(f"lost {name} before its last answer; check that it is running, and send the deals again")
        if goodbye is None:
            raise ArenaError(f"{name} did not say READY; check that this is the port of `arena serve`")
        code, _, text = goodbye.partition(" ")
        if code == "token":
            text = "this server has a roster; pass a token from the organiser with --token or $ARENA_TOKEN"
        if code != "done":
            raise ArenaError(f"{name} said goodbye ({printable(code)}): {printable(text, 600)}")
        if self._titles.over:
            return
        if self._titles.count:
            stream = Stream(self._report)
            stream.line = self._count
            stream.end(deal_required=True)
        else:
            self._report.no_deal(self._source.name)

    def _listen(self) -> str | None:
        """Report each answer, and return what follows `BYE`."""
        for batch in self._wire.batches():
            for answer in batch:
                verb, _, rest = answer.partition(" ")
                if verb == "BYE":
                    self._report.flush()
                    return rest
                if not self._ready:
                    if verb == "READY":
                        self._begin()
                elif _SCORES.fullmatch(answer):
                    self._report.write(answer + "\n")
                elif verb == "ERROR":
                    self._error(*rest.partition(" ")[::2])
            self._report.flush()
        return None

    def _error(self, code: str, text: str) -> None:
        self._report.failed = True
        text = printable(text, ANSWER_LIMIT)
        if parts := _SENTENCE_AND_EVIDENCE.fullmatch(text):
            self._report.error(parts[1], parts[2])
        elif code != "skipped" or self._typed:
            self._report.say(f"Error: {text}\n")

    def _begin(self) -> None:
        self._ready, self._wire.patience = True, None
        if self._typed:
            self._report.say(WELCOME)
        threading.Thread(target=self._send_input, daemon=True).start()

    def _send_input(self) -> None:
        try:
            for batch in self._source.batches():
                self._wire.send("".join([self._for_the_wire(line) + "\n" for line in batch]))
        except Exception as error:  # `run` raises it
            self._failure = error
        with suppress(ValueError):  # the socket is closed, since `run` is over
            self._wire.send("QUIT\n")

    def _for_the_wire(self, line: str) -> str:
        """The wire knows no titles, and only a person at the terminal may say QUIT."""
        titles = self._titles
        if not titles.over:
            self._count += 1
            titles.over = too_long(line)
            if (words := notation.words_of(line)) and titles.passes(words):
                self._report.title(self._count, line)
                return ""
        return f",{line}" if is_quit(line) and not self._typed else line
