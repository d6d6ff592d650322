"""From a new connection to a session: the handshake, the limits on places, and resumption."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from arena.core.errors import ArenaError
from arena.core.protocol import notices, requests
from arena.core.protocol.requests import Hello, Opening, PeerError, Quit, Request, is_name
from arena.core.registry import PLAIN, read_rules
from arena.people.names import name_for
from arena.server.absences import Absences
from arena.server.access import Access
from arena.server.log import Log
from arena.server.net.link import Link
from arena.server.net.peer import Peer
from arena.server.net.reactor import Reactor
from arena.server.net.sockets import PER_ADDRESS, is_loopback
from arena.server.person import PersonSession
from arena.server.referee import RefereeService
from arena.server.seating import Seating
from arena.server.session import ACTIVE, CONNECTED, Caller, Goodbye, Session, State
from arena.server.settings import Settings
from arena.server.visitors import VisitorCount

HELLO_SECONDS = 30.0
RESUME_SECONDS = 60.0
MOST_ABSENT = 20_000
"""Beyond this many places kept for bots that have left or dropped, the oldest goes early."""
PERSONS_RESUME_SECONDS = 1800.0
MOST_ABSENT_PERSONS = 1000

_OTHER_PROTOCOLS = {
    re.compile(rb"(GET|HEAD|POST|PUT|DELETE|OPTIONS|PATCH|CONNECT|TRACE|PRI) "): (
        "http",
        "this port is for bots, and speaks no HTTP; a viewer has a port of its own, by default 2627",
    ),
    re.compile(rb"\x16\x03"): ("tls", "this server has no certificate, and speaks no TLS; connect without it"),
}


class Sessions:
    """Every session that is here or may come back. It admits each `HELLO`, and reports each change to the seating."""

    def __init__(
        self, reactor: Reactor, settings: Settings, access: Access, seating: Seating, capacity: int, log: Log
    ) -> None:
        self.access = access
        self.active = 0
        """How many are connected or hold a seat."""
        self._reactor, self._settings, self._seating, self._capacity = reactor, settings, seating, capacity
        self._log = log
        self._active_by_host: Counter[str] = Counter()
        self._visitors = VisitorCount(capacity)
        self._by_key: dict[str, Session] = {}
        self._absent_bots = Absences(reactor, RESUME_SECONDS, MOST_ABSENT)
        self._absent_persons = Absences(reactor, PERSONS_RESUME_SECONDS, MOST_ABSENT_PERSONS)
        self._closed = False

    def __iter__(self) -> Iterator[Session]:
        return iter(list(self._by_key.values()))

    def admit(self, hello: Hello, peer: Peer, caller: Caller) -> None:
        """Welcome a bot, or raise `PeerError` with its `BYE`."""
        typed = hello.name
        if not is_name(typed):
            hello = hello._replace(name=name_for(typed))
        if hello.resume is not None or hello.person in self._by_key:
            self._resume(hello.name, hello.resume or hello.person or "", peer, caller)
            return
        self.access.check_exposure(hello.token, caller)
        try:
            rules = read_rules(hello.rules)
        except ArenaError as error:
            raise PeerError("field", str(error)) from None
        rated, host = self._settings.is_rated(hello), caller.host
        self.access.check(hello.name, hello.token, rated, is_person=bool(hello.person))
        crowded = self._active_by_host[host] >= PER_ADDRESS and not is_loopback(host)
        if crowded or self.active >= self._capacity:  # dropped bots hold seats without connections
            raise PeerError("busy", "every place is taken; try again in a minute")
        if refusal := self._visitors.refusal(caller):
            raise PeerError(*refusal)
        self._seating.check(hello, rules, caller)
        wish = f"table {hello.table}" if hello.table else ", ".join(hello.against) or "the open lobby"
        self._log(f"{hello.name} connected from {host}, for {wish}" + f", under {rules.title}" * (rules != PLAIN))
        if note := rules.note_if_unasked(hello.name, hello.answers):
            self._log(note)
        if rated:
            hello = hello._replace(ms=None, detail=False)
        clock, kind = self._settings.clock(hello.ms), PersonSession if hello.person else Session
        session = kind(hello, rules, clock, caller, self._reactor.now, self._changed, self._seating.grant)
        if isinstance(session, PersonSession):
            session.typed = session.person = typed
        self._by_key[session.key] = session
        session.welcome(peer)
        if self._seating.lobbies.is_queued(session):
            self._log(f"{hello.name} is in the lobby already, so this connection waits its turn; see --games-at-once")

    def kick(self, name: str) -> int:
        """Send away every session of this name, for good, and say how many were connected or seated."""
        sessions = [session for session in self if session.name.lower() == name.lower()]
        removed = sum(session.state in (*CONNECTED, State.AWAY) for session in sessions)
        for session in sessions:
            session.kick()
        return removed

    def seat_waiting(self) -> None:
        """After a time in which no table could start."""
        for session in self:
            if session.state is State.WAITING:
                self._seating.update(session)

    def close(self, goodbye: Goodbye) -> None:
        self._closed = True
        for session in self:
            session.dismiss(*goodbye)

    def _resume(self, name: str, key: str, peer: Peer, caller: Caller) -> None:
        session = self._by_key.get(key)
        if session is None or session.state is State.LEFT or session.name.lower() != name.lower():
            cause = "the server has restarted, or that key is wrong or too long past its END"
            raise PeerError("resume", f"no place is kept: {cause}; say HELLO without resume=")
        self.access.check_exposure(session.hello.token, caller)
        if session.table is None and (refusal := self.access.refusal(session.hello)):  # a game in play may be finished
            session.dismiss(*refusal)
        self._log(f"{session.name} resumed from {caller.host}")
        session.welcome(peer)

    def _changed(self, session: Session, was: State) -> None:
        if self._closed:
            return
        state = session.state
        if was in ACTIVE and state not in (*CONNECTED, State.LEFT):
            self._log(f"{session.name} left ({session.goodbye[0]})" if session.goodbye else f"{session.name} dropped")
        if change := (state in ACTIVE) - (was in ACTIVE):
            self.active += change
            self._visitors.add(session.caller, change)
            self._active_by_host[host := session.caller.host] += change
            if not self._active_by_host[host]:
                del self._active_by_host[host]
        if state is State.CLOSED:
            self._by_key.pop(session.key, None)
        absences = self._absent_persons if session.person else self._absent_bots
        if state in (*ACTIVE, State.CLOSED):
            absences.end(session)
        else:
            absences.begin(session)
        self._seating.update(session)


class Handshakes:
    """Greets each new connection, and passes it on once it has said what it wants."""

    def __init__(self, reactor: Reactor, sessions: Sessions, referee: RefereeService, log: Log, log_wire: bool) -> None:
        self.log = log
        self._reactor, self._sessions, self._referee, self._log_wire = reactor, sessions, referee, log_wire
        self._open: set[_Handshake] = set()
        self._connections = 0

    def greet(self, link: Link, caller: Caller) -> None:
        self._connections += 1
        tap = partial(self._tap, self._connections) if self._log_wire else None
        handshake = _Handshake(self, Peer(self._reactor, link, tap), caller, self._reactor.now() + HELLO_SECONDS)
        self._open.add(handshake)
        self._reactor.add_timer(handshake)

    def pass_on(self, opening: Opening, peer: Peer, caller: Caller) -> None:
        """Raises `PeerError` with the `BYE` for a client that is refused."""
        if opening.verb == "HELLO":
            self._sessions.admit(requests.read_hello(opening.words), peer, caller)
        elif caller.is_visitor:
            raise PeerError("unsupported", "the referee is not on the WebSocket; say BELOTE on the port for bots")
        else:
            self._sessions.access.check_exposure(token := requests.read_belote(opening.words), caller)
            self._sessions.access.check(None, token)
            self.log(f"{caller.host} connected, for Belote")
            self._referee.serve(peer)

    def is_open(self, handshake: "_Handshake") -> bool:
        return handshake in self._open

    def forget(self, handshake: "_Handshake") -> None:
        self._open.discard(handshake)
        self._reactor.remove_timer(handshake)

    def close(self, goodbye: Goodbye) -> None:
        for peer in [*(handshake.peer for handshake in self._open), *self._referee.peers]:
            peer.goodbye(*goodbye)

    def _tap(self, connection: int, direction: str, line: str) -> None:
        self.log(f"#{connection} {direction} {line}")


class _Handshake:
    """One connection, from the greeting to its `HELLO` or `BELOTE`."""

    def __init__(self, all_open: Handshakes, peer: Peer, caller: Caller, deadline: float) -> None:
        self.peer, self.wake_at = peer, deadline
        self._all, self._caller = all_open, caller
        self._first_bytes = b""
        peer.hand_to(self, self._sniff)
        peer.send(notices.GREETING)

    def _sniff(self, data: bytes) -> None:
        """Turning HTTP away also keeps a web page from smuggling a `HELLO` in the body of a request."""
        self._first_bytes += data[: 8 - len(self._first_bytes)]
        for pattern, goodbye in _OTHER_PROTOCOLS.items():
            if pattern.match(self._first_bytes):
                self._refuse(*goodbye)
                return
        self.peer.receive(data)

    def request(self, request: Request) -> None:
        if isinstance(request, Quit):
            self._refuse("done", "")
        elif not isinstance(request, Opening):
            raise PeerError("syntax", "say HELLO and a name first, as in HELLO alice")
        else:
            try:
                self._all.pass_on(request, self.peer, self._caller)
                self._all.forget(self)
            except PeerError as error:
                self._refuse(error.code, error.text)

    def lost(self, why: str) -> None:
        self._refuse("dropped", "your input ended before HELLO; send HELLO and a name, then a newline")

    def wake(self, now: float) -> None:
        self.peer.link.poll()
        if self._all.is_open(self):
            self._refuse("idle", f"no HELLO came in {HELLO_SECONDS:.0f} s; send HELLO, a name and a newline, and flush")

    def _refuse(self, code: str, text: str) -> None:
        self._all.log(f"{self._caller.host} left before playing ({code}) {text}".rstrip())
        self.peer.goodbye(code, text)
        self._all.forget(self)
