"""Who sits with whom. A session waits in one of three rooms: a lobby, a private table, or a table of house bots.

Each room is told of every change to its sessions, and starts a table when it can.
"""

from collections.abc import Callable, Sequence
from functools import partial
from math import inf

from arena.core.interface import Rules
from arena.core.protocol import notices
from arena.core.protocol.house import SHARK_LEVELS
from arena.core.protocol.requests import Hello, PeerError
from arena.server.access import Access
from arena.server.house import House, OwnBots
from arena.server.lobby import Lobbies
from arena.server.net.reactor import Reactor
from arena.server.session import CONNECTED, Caller, Session, State
from arena.server.settings import Settings
from arena.server.tables import Tables

RETURN_SECONDS = 10.0
"""How long the next game waits for a bot that dropped without forfeiting."""


class Seating:
    """Sends each session to the room that its `HELLO` asked for."""

    def __init__(self, reactor: Reactor, settings: Settings, tables: Tables, access: Access, own_bots: OwnBots) -> None:
        self.lobbies = Lobbies(reactor, settings, tables, access)
        self.house = House(reactor, tables, own_bots)
        self.private = PrivateTables(reactor, self.house)

    def check(self, hello: Hello, rules: Rules, caller: Caller) -> None:
        """Raise `PeerError` with the `BYE` for a bot that its room cannot take."""
        if hello.table:
            self.private.check(hello.table, rules)
        elif hello.against:
            self.house.check(hello.against, caller.is_visitor)
        else:
            self.lobbies.check(rules)

    def update(self, session: Session) -> None:
        self.house.update(session)
        if session.hello.table:
            self.private.update(session)
        elif not session.hello.against:
            self.lobbies.update(session)
        elif session.state is State.WAITING:
            players: list[Session | str] = [session, *session.hello.against]
            shift = session.games % 4
            self.house.start(players[-shift:] + players[:-shift], session.rules)


class PrivateTables:
    """The first four that name a table, or fewer with house bots, play at it until one of them leaves."""

    def __init__(self, reactor: Reactor, house: House) -> None:
        self.by_name: dict[str | None, _PrivateTable] = {}
        self._reactor, self._house = reactor, house

    def check(self, name: str | None, rules: Rules) -> None:
        """The first to name a table has chosen its rules."""
        if not (table := self.by_name.get(name)):
            return
        if table.rules != rules:
            cure = f"ask for rules={table.rules.title}, or choose another name for table="
            raise PeerError("field", f"that table plays {table.rules.title}, not {rules.title}; {cure}")
        if table.players or len(table.members) == 4:
            raise PeerError("full", "four bots already have that table; choose another name for table=")

    def fill(self, session: Session, words: Sequence[str]) -> None:
        """Act on a `FILL`, or raise `PeerError` with its `ERROR`."""
        table = self.by_name.get(session.hello.table)
        if not table or table.players:
            raise PeerError("fill", "FILL is for a private table that has not started; ask for one with table=")
        table.fill(session, words)

    def update(self, session: Session) -> None:
        name = session.hello.table
        table = self.by_name.get(name)
        if table and session in table.members:
            table.wake(self._reactor.now())
        elif session.state is State.WAITING:
            try:
                self.check(name, session.rules)
            except PeerError as error:  # it dropped before the first game, and its place was taken
                session.dismiss(error.code, error.text)
                return
            table = table or _PrivateTable(session.rules, self._reactor, self._house, partial(self.by_name.pop, name))
            self.by_name[name] = table
            table.join(session)


class _PrivateTable:
    """The bots that have named one table, across all of their games."""

    def __init__(self, rules: Rules, reactor: Reactor, house: House, forget: Callable[[], object]) -> None:
        self.rules = rules
        self.members: list[Session] = []
        """In order of arrival."""
        self.players: list[Session | str] = []
        """By seat, with house bots by name. It is empty until every seat has a player."""
        self.wake_at = inf
        self._reactor, self._house, self._forget = reactor, house, forget

    def join(self, session: Session) -> None:
        """A person who reloads the page has their place again, since that may choose their partner."""
        end = len(self.members)
        later = (at for at, member in enumerate(self.members) if member.arrived_at > session.arrived_at)
        self.members.insert(next(later, end) if session.detailed else end, session)
        self.wake(self._reactor.now())

    def fill(self, session: Session, words: Sequence[str]) -> None:
        if session is not (host := self._host()):
            raise PeerError("fill", f"only the table's host, {host.name}, may fill it; wait for them")
        others = {str(at): member for at, member in enumerate(self.members) if member is not host}
        if len(words) == 1:
            words = [*others, *[words[0]] * 3][:3]
        if len(words) != 3 or sorted(filter(str.isdigit, words)) != list(others):
            example = ",".join([*others, "fox", "fox", "duck"][:3])
            raise PeerError("fill", f"give one house bot, or three seats with each member once, as in FILL {example}")
        if any(word in SHARK_LEVELS and word not in self._house.names for word in words):
            raise PeerError("fill", f"shark is not installed here; choose from {', '.join(self._house.names)}")
        try:
            self._house.check([word for word in words if word not in others], host.caller.is_visitor)
        except PeerError as error:
            raise PeerError("fill", error.text) from None
        self.players = [host, *(others.get(word, word) for word in words)]
        self.wake(self._reactor.now())

    def wake(self, now: float) -> None:
        if not self.players:
            self._gather()
        if not self.players or any(member.table for member in self.members):
            return
        absent = [member for member in self.members if member.state not in CONNECTED]
        if not absent:
            self._wait_until(inf)
            self._house.start(self.players, self.rules)
        elif now >= self.wake_at or any(each.state is not State.DROPPED or each.out == "dropped" for each in absent):
            self._wait_until(inf)
            self._forget()
            for member in self.members:
                member.dismiss("table", f"{absent[0].name} has left this table; connect again for a new one")
        else:
            self._wait_until(min(self.wake_at, now + RETURN_SECONDS))

    def _gather(self) -> None:
        self.members = [member for member in self.members if member.state is State.WAITING]
        if not self.members:
            self._forget()
        elif len(self.members) == 4:
            self.players = list(self.members)
        else:
            names = [member.name for member in self.members]
            for at, member in enumerate(self.members):
                if member.detailed and member.peer and not member.peer.link.backlog:  # or others could grow that
                    member.peer.send(notices.table(at, names, self.members.index(self._host())))

    def _host(self) -> Session:
        """Of those that can say `FILL`, the first to have said `HELLO`. So a host that resumes is the host again."""
        return min((member for member in self.members if member.detailed), key=lambda member: member.arrived_at)

    def _wait_until(self, time: float) -> None:
        self.wake_at = time
        self._reactor.update_timer(self)
