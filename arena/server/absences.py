"""The places that are kept for those who have left or dropped."""

from collections import OrderedDict
from math import inf

from arena.server.net.reactor import Reactor
from arena.server.session import Session


class Absences:
    """Lets each session resume for so many seconds. Beyond the `most` that it keeps, the oldest goes early."""

    def __init__(self, reactor: Reactor, seconds: float, most: int) -> None:
        self.wake_at = inf
        self._reactor, self._seconds, self._most = reactor, seconds, most
        self._until: OrderedDict[Session, float] = OrderedDict()

    def begin(self, session: Session) -> None:
        if session not in self._until:
            self._until[session] = self._reactor.now() + self._seconds
            self._reactor.add_timer(self)
            self.wake(self._reactor.now())

    def end(self, session: Session) -> None:
        self._until.pop(session, None)

    def wake(self, now: float) -> None:
        while self._until:
            session, self.wake_at = next(iter(self._until.items()))
            if self.wake_at > now and len(self._until) <= self._most:
                return
            del self._until[session]
            session.expire()
        self._reactor.remove_timer(self)
