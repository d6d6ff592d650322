"""The client at the far end of a link: its bytes become requests, and its mistakes get their `ERROR` or `BYE`."""

from collections.abc import Callable
from typing import Protocol

from arena.core.protocol import notices, requests
from arena.core.protocol.lines import CLIENT_LINE_LIMIT, LineSplitter
from arena.core.protocol.requests import PeerError, Quit, Request, Wish
from arena.server.net.link import Link, LinkState
from arena.server.net.reactor import Reactor

SYNTAX_ERRORS = 3
"""How many are answered between two prompts."""
JUNK_LINES = 1000
"""How many lines that are not accepted may come between two prompts. Each 100 bytes of them count as one more."""
JUNK_FORGIVEN = 100
"""Lines a second."""
BACKLOG_LIMIT = 1 << 16

Tap = Callable[[str, str], None]
"""Gets each line with its direction: "<" from the client, ">" to it."""


class RequestHandler(Protocol):
    """Whoever a peer is talking to just now: a handshake, or a seat."""

    def request(self, request: Request) -> None:
        """Act on a message, or raise `PeerError` to refuse it."""

    def lost(self, why: str) -> None:
        """The input ended ("dropped"), or the peer was sent away ("expelled")."""


class Peer:
    """Reads a link's bytes as requests for its handler, and holds the client to the limits on junk and backlog."""

    __slots__ = (
        "_detailed", "_errors", "_handler", "_junk", "_junk_at", "_reactor", "_unread", "is_orderly", "last_error",
        "link", "splitter", "tap",
    )  # fmt: skip

    def __init__(self, reactor: Reactor, link: Link, tap: Tap | None = None) -> None:
        self.link, self.tap = link, tap
        self.splitter = LineSplitter(CLIENT_LINE_LIMIT)
        self.last_error: str | None = None
        self.is_orderly = False
        """It has no tap, and nothing has come through `receive` since its last prompt: no junk, no half a line."""
        self._reactor = reactor
        self._handler: RequestHandler | None = None
        """`None` once it has had its `BYE`, or the link has gone to another reader."""
        self._junk = self._errors = self._junk_at = 0.0
        self._unread = b""
        self._detailed = False

    def hand_to(
        self, handler: RequestHandler, on_data: Callable[[bytes], None] | None = None, detailed: bool = False
    ) -> None:
        """`on_data` sees the bytes first, and passes to `receive` whatever it does not deal with itself."""
        self._handler, self._detailed = handler, detailed
        self.link.deliver_to(on_data or self.receive)

    def send_prompt(self, lines: str) -> None:
        """Each prompt forgives the junk and the errors before it."""
        self._junk = self._errors = 0.0
        self.is_orderly = not self.tap and self.splitter.between_lines
        self.send(lines)

    def send(self, lines: str) -> None:
        if self.tap:
            for line in lines.splitlines():
                self.tap(">", requests.redacted(line))
        self.link.send(lines.encode())

    def goodbye(self, code: str, text: str = "") -> None:
        self._handler = None
        if self.link.state is LinkState.OPEN:
            self.send(notices.bye(code, text))
            self.link.close()

    def detach(self) -> bytes:
        """Stop reading the link, and return the bytes that followed the line being handled."""
        self._handler = None
        return self._unread

    def receive(self, data: bytes) -> None:
        self.is_orderly = False
        if not data and self._handler:
            self._handler.lost("dropped")
        while data and self._handler:
            piece, newline, data = data.partition(b"\n")
            self._unread = data
            lines = self.splitter.feed(piece + newline)
            for line in lines:
                self._handle(line)
            if not lines and not self.splitter.partial:  # more of a line that is already too long
                self._count_junk(len(piece))
        if len(self.link.backlog) > BACKLOG_LIMIT:
            self._expel("slow", f"{BACKLOG_LIMIT} bytes are waiting for you; read every line, not only when you play")

    @property
    def is_behind(self) -> bool:
        """Whether it has stopped reading. A short backlog may be just the writes that the reactor has put off."""
        return len(self.link.backlog) > BACKLOG_LIMIT // 2

    def _handle(self, line: bytes | None) -> None:
        if self.tap and line is not None:
            self.tap("<", requests.redacted(line.decode("utf-8", "replace")))
        try:
            if (request := requests.parse(line, self._detailed)) and self._handler:
                self._handler.request(request)
                if not isinstance(request, Quit | Wish):  # those are accepted any number of times
                    return
        except PeerError as error:
            self.refuse(error)
        self._count_junk(CLIENT_LINE_LIMIT if line is None else len(line))

    def refuse(self, error: PeerError) -> None:
        self._errors += error.code == "syntax"
        if error.code != "syntax" or self._errors <= SYNTAX_ERRORS:
            self.last_error = error.text
            self.send(notices.error(error.code, error.text))

    def _count_junk(self, size: int) -> None:
        now = self._reactor.now()
        self._junk = max(0.0, self._junk - (now - self._junk_at) * JUNK_FORGIVEN) + 1 + size / 100
        self._junk_at = now
        if self._junk > JUNK_LINES:
            self._expel(
                "flood", "too much that is no message; answer each prompt with one PLAY line, ended by a newline"
            )

    def _expel(self, code: str, text: str) -> None:
        if handler := self._handler:
            self.last_error = text
            self.goodbye(code, text)
            handler.lost("expelled")
