"""Every session that is here or may come back, by its resume key."""

from collections import Counter, OrderedDict
from collections.abc import Iterator
from math import inf

from arena.net.reactor import Reactor
from arena.protocol.requests import PeerError
from arena.server.session import Session

RESUME_SECONDS = 60.0
MOST_ABSENT = 20_000
"""Beyond this many places kept for bots that have left or dropped, the oldest goes early."""


class Register:
    def __init__(self, reactor: Reactor) -> None:
        self.wake_at = inf
        self.active: set[Session] = set()
        """Those that are connected or hold a seat."""
        self.active_by_host: Counter[str] = Counter()
        self._reactor = reactor
        self._by_key: dict[str, Session] = {}
        self._absent: OrderedDict[Session, float] = OrderedDict()

    def __iter__(self) -> Iterator[Session]:
        return iter(list(self._by_key.values()))

    def find(self, name: str, key: str) -> Session:
        session = self._by_key.get(key)
        if session is None or not session.resumable or session.name.lower() != name.lower():
            cause = "the server has restarted, or that key is wrong or over a minute past its END"
            raise PeerError("resume", f"no place is kept: {cause}; say HELLO without resume=")
        return session

    def update(self, session: Session) -> None:
        active = session.peer is not None or session.table is not None
        if active != (session in self.active):
            self.active ^= {session}
            self.active_by_host[session.host] += 1 if active else -1
            if not self.active_by_host[session.host]:
                del self.active_by_host[session.host]
        if active:
            self._by_key[session.key] = session
            self._absent.pop(session, None)
        elif not session.resumable:
            self._by_key.pop(session.key, None)
            self._absent.pop(session, None)
        elif session not in self._absent:
            self._absent[session] = self._reactor.now() + RESUME_SECONDS
            self._reactor.add_timer(self)
            self.wake(self._reactor.now())

    def wake(self, now: float) -> None:
        while self._absent:
            session, self.wake_at = next(iter(self._absent.items()))
            if self.wake_at > now and len(self._absent) <= MOST_ABSENT:
                return
            session.resumable = False
            self.update(session)
        self._reactor.remove_timer(self)
