"""Private tables: the first four that name one play at it until one of them leaves."""

from math import inf

from arena.net.reactor import Reactor
from arena.protocol.requests import Hello, PeerError
from arena.server.session import Session
from arena.server.tables import Tables

RETURN_SECONDS = 10.0
"""How long the next game waits for a bot that dropped without forfeiting."""
_FULL = "four bots already have that table; choose another name for table="


class PrivateTables:
    def __init__(self, reactor: Reactor, tables: Tables) -> None:
        self.reactor, self.tables = reactor, tables
        self.parties: dict[str | None, _Party] = {}

    def check(self, hello: Hello) -> None:
        if self._is_full(hello.table):
            raise PeerError("full", _FULL)

    def update(self, session: Session) -> None:
        name = session.hello.table
        party = self.parties.get(name)
        if party is None or session not in party.members:
            if not session.ready:
                return
            if self._is_full(name):  # it dropped before the first game, and its place was taken
                session.dismiss("full", _FULL)
                return
            party = self.parties.setdefault(name, _Party(self, name))
            party.members.append(session)
        party.wake(self.reactor.now())

    def _is_full(self, name: str | None) -> bool:
        return name in self.parties and len(self.parties[name].members) == 4


class _Party:
    def __init__(self, room: PrivateTables, name: str | None) -> None:
        self.members: list[Session] = []
        self.wake_at = inf
        self._room, self._name = room, name
        self._started = False

    def wake(self, now: float) -> None:
        if not self._started:
            self.members = [member for member in self.members if member.ready]
        absent = [member for member in self.members if member.peer is None]
        if not self.members:
            self._disband()
        elif len(self.members) < 4 or any(member.table for member in self.members):
            return
        elif not absent:
            self._wait_until(inf)
            if self._room.tables.can_start:
                self._started = True
                self._room.tables.start(self.members)
        elif now >= self.wake_at or any(member.farewell or member.out == "dropped" for member in absent):
            self._disband()
            for member in self.members:
                if not member.farewell:
                    member.dismiss("table", f"{absent[0].name} has left this table; connect again for a new one")
        else:
            self._wait_until(min(self.wake_at, now + RETURN_SECONDS))

    def _wait_until(self, time: float) -> None:
        self.wake_at = time
        (self._room.reactor.add_timer if time < inf else self._room.reactor.remove_timer)(self)

    def _disband(self) -> None:
        self._wait_until(inf)
        del self._room.parties[self._name]
