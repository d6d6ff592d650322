"""A new connection, from the greeting to its `HELLO` or `BELOTE`."""

import re
from functools import partial

from arena.net.link import Link
from arena.net.peer import Peer, Tap
from arena.net.reactor import Reactor
from arena.protocol import notices, requests
from arena.protocol.requests import Opening, PeerError, Quit, Request
from arena.server.hall import Hall
from arena.server.log import Log
from arena.server.referee import RefereeService

HELLO_SECONDS = 30.0

_STRANGERS = {
    re.compile(rb"(GET|HEAD|POST|PUT|DELETE|OPTIONS|PATCH|CONNECT|TRACE|PRI) "): (
        "http",
        "this port is for bots, and speaks no HTTP; a viewer has a port of its own, by default 2627",
    ),
    re.compile(rb"\x16\x03"): ("tls", "this server has no certificate, and speaks no TLS; connect without it"),
}


class Door:
    def __init__(self, reactor: Reactor, hall: Hall, belote: RefereeService, log: Log, log_wire: bool) -> None:
        self.reactor, self.hall, self.belote, self.log = reactor, hall, belote, log
        self.callers: set[_Caller] = set()
        self._log_wire = log_wire
        self._connections = 0

    def greet(self, link: Link, host: str) -> None:
        self._connections += 1
        tap = partial(self._tap, self._connections) if self._log_wire else None
        self.callers.add(_Caller(self, link, host, tap))

    def _tap(self, connection: int, direction: str, line: str) -> None:
        self.log(f"#{connection} {direction} {line}")


class _Caller:
    def __init__(self, door: Door, link: Link, host: str, tap: Tap | None) -> None:
        self.peer = Peer(door.reactor, link, self, tap)
        self.wake_at = door.reactor.now() + HELLO_SECONDS
        self._door, self._host = door, host
        self._first_bytes = b""
        link.on_data = self._sniff
        door.reactor.add_timer(self)
        self.peer.send(notices.GREETING)

    def _sniff(self, data: bytes) -> None:
        """Turning HTTP away also keeps a web page from smuggling a `HELLO` in the body of a request."""
        self._first_bytes += data[: 8 - len(self._first_bytes)]
        for pattern, goodbye in _STRANGERS.items():
            if pattern.match(self._first_bytes):
                self.turn_away(*goodbye)
                return
        self.peer.receive(data)

    def request(self, request: Request) -> None:
        if isinstance(request, Quit):
            self.turn_away("done", "")
        elif not isinstance(request, Opening):
            raise PeerError("syntax", "say HELLO and a name first, as in HELLO alice")
        else:
            try:
                self._open(request)
            except PeerError as error:
                self.turn_away(error.code, error.text)

    def _open(self, opening: Opening) -> None:
        door = self._door
        if opening.verb == "HELLO":
            door.hall.enter(requests.read_hello(opening.words), self.peer, self._host)
        else:
            door.hall.check_access(None, requests.read_belote(opening.words))
            door.log(f"{self._host} connected, for Belote")
            door.belote.serve(self.peer)
        self._leave()

    def lost(self, why: str) -> None:
        self.turn_away("dropped", "your input ended before HELLO; send HELLO and a name, then a newline")

    def wake(self, now: float) -> None:
        self.peer.link.poll()
        if self in self._door.callers:
            self.turn_away(
                "idle", f"no HELLO came in {HELLO_SECONDS:.0f} s; send HELLO, a name and a newline, and flush"
            )

    def turn_away(self, code: str, text: str) -> None:
        self._door.log(f"{self._host} left before playing ({code}) {text}".rstrip())
        self.peer.goodbye(code, text)
        self._leave()

    def _leave(self) -> None:
        self._door.callers.discard(self)
        self._door.reactor.remove_timer(self)
