"""Who sits with whom. A session waits in one of three rooms: a lobby, a private table, or a table of house bots.

Each room is told of every change to its sessions, and starts a table when it can.
"""

from collections.abc import Callable
from functools import partial
from math import inf

from arena.errors import ArenaError
from arena.games.interface import Rules
from arena.net.reactor import Reactor
from arena.protocol.house import HOUSE_NAMES, SHARK_LEVELS
from arena.protocol.requests import Hello, PeerError
from arena.server.access import Access
from arena.server.lobby import Lobbies
from arena.server.session import ACTIVE, CONNECTED, Session, State
from arena.server.settings import Settings
from arena.server.tables import Tables
from arena.table.table import Table
from arena.text import printable

RETURN_SECONDS = 10.0
"""How long the next game waits for a bot that dropped without forfeiting."""
MOST_SHARK_TABLES = 64
_LOOK_SECONDS = 0.1


class Seating:
    """Sends each session to the room that its `HELLO` asked for."""

    def __init__(self, reactor: Reactor, settings: Settings, tables: Tables, access: Access) -> None:
        self.lobbies = Lobbies(reactor, settings, tables, access)
        self.private = PrivateTables(reactor, tables)
        self._house = HouseTables(reactor, tables)

    def check(self, hello: Hello, rules: Rules) -> None:
        """Raise `PeerError` with the `BYE` for a bot that its room cannot take."""
        if hello.table:
            self.private.check(hello.table, rules)
        elif hello.against:
            self._house.check(hello)
        else:
            self.lobbies.check(rules)

    def update(self, session: Session) -> None:
        hello = session.hello
        (self.private if hello.table else self._house if hello.against else self.lobbies).update(session)


class PrivateTables:
    """The first four that name a table play at it until one of them leaves."""

    def __init__(self, reactor: Reactor, tables: Tables) -> None:
        self.by_name: dict[str | None, _PrivateTable] = {}
        self._reactor, self._tables = reactor, tables

    def check(self, name: str | None, rules: Rules) -> None:
        """The first to name a table has chosen its rules."""
        if not (table := self.by_name.get(name)):
            return
        if table.rules != rules:
            cure = f"ask for rules={table.rules.title}, or choose another name for table="
            raise PeerError("field", f"that table plays {table.rules.title}, not {rules.title}; {cure}")
        if len(table.members) == 4:
            raise PeerError("full", "four bots already have that table; choose another name for table=")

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
            table = table or _PrivateTable(session.rules, self._reactor, self._tables, partial(self.by_name.pop, name))
            self.by_name[name] = table
            table.join(session)


class _PrivateTable:
    """The bots that have named one table, across all of their games."""

    def __init__(self, rules: Rules, reactor: Reactor, tables: Tables, forget: Callable[[], object]) -> None:
        self.rules = rules
        self.members: list[Session] = []
        self.wake_at = inf
        self._reactor, self._tables, self._forget = reactor, tables, forget
        self._started = False

    def join(self, session: Session) -> None:
        self.members.append(session)
        self.wake(self._reactor.now())

    def wake(self, now: float) -> None:
        if not self._started:
            self.members = [member for member in self.members if member.state is State.WAITING]
        absent = [member for member in self.members if member.state not in CONNECTED]
        if not self.members:
            self._forget()
        elif len(self.members) < 4 or any(member.table for member in self.members):
            return
        elif not absent:
            self._wait_until(inf)
            if self._tables.can_start:
                self._started = True
                self._tables.start(self.members, self.rules)
        elif now >= self.wake_at or any(each.state is not State.DROPPED or each.out == "dropped" for each in absent):
            self._wait_until(inf)
            self._forget()
            for member in self.members:
                member.dismiss("table", f"{absent[0].name} has left this table; connect again for a new one")
        else:
            self._wait_until(min(self.wake_at, now + RETURN_SECONDS))

    def _wait_until(self, time: float) -> None:
        self.wake_at = time
        self._reactor.update_timer(self)


class HouseTables:
    """Seats each `against=` bot game after game, and sees that `shark` searches only for bots that are there."""

    def __init__(self, reactor: Reactor, tables: Tables) -> None:
        self.wake_at = 0.0
        self._reactor, self._tables = reactor, tables
        self._with_shark: set[Session] = set()
        self._loading: set[Session] = set()

    def check(self, hello: Hello) -> None:
        for name in hello.against:
            if name not in HOUSE_NAMES:
                choices = f"choose from {', '.join(HOUSE_NAMES)}"
                raise PeerError("field", f"no house bot is called '{printable(name, 40)}'; {choices}")
        if _has_shark(hello) and len(self._with_shark) >= MOST_SHARK_TABLES:
            if not (deserted := self._deserted()):
                cure = "try later, or play against=fox"
                raise PeerError("busy", f"shark is playing at {MOST_SHARK_TABLES} tables; {cure}")
            longest_gone = min(deserted, key=lambda session: session.dropped_at or -inf)
            self._tables.abandon(deserted[longest_gone], "its only bot had gone, and another needed the table")

    def wake(self, now: float) -> None:
        """A table that is left to house bots alone is played out in a moment, unless one of them searches."""
        self.wake_at, deserted = now + _LOOK_SECONDS, self._deserted()
        if not deserted:
            self._reactor.remove_timer(self)
        for session, table in deserted.items():
            if session.out:
                self._tables.abandon(table, "its only bot had gone")

    def _deserted(self) -> dict[Session, Table]:
        """The tables against `shark` whose bot has left or dropped."""
        return {each: each.table for each in self._with_shark if each.table and not (each.peer or each.table.is_over)}

    def update(self, session: Session) -> None:
        if _has_shark(session.hello):
            (self._with_shark.add if session.state in ACTIVE else self._with_shark.discard)(session)
            if session.state in (State.AWAY, State.LEFT):
                self._reactor.add_timer(self)
        if session.state is not State.WAITING or not self._tables.can_start or session in self._loading:
            return
        if self._tables.house[session.rules.game].keys() >= set(session.hello.against):
            players: list[Session | str] = [session, *session.hello.against]
            shift = session.games % 4
            self._tables.start(players[-shift:] + players[:-shift], session.rules)
        else:
            self._loading.add(session)
            self._reactor.spawn(partial(self._load, session))

    async def _load(self, session: Session) -> None:
        try:
            for name in session.hello.against:
                await self._tables.load(name, session.rules)
        except ArenaError as error:
            session.dismiss("unsupported", str(error))
        except Exception as error:
            self._tables.log_error(error, "while loading a house bot")
            session.dismiss("abandoned", "the server could not load that house bot; tell its organiser")
        self._loading.remove(session)
        self.update(session)


def _has_shark(hello: Hello) -> bool:
    return any(name in SHARK_LEVELS for name in hello.against)
