"""`against=`: a table of one's own with three house bots."""

from functools import partial
from math import inf

from arena import shark
from arena.errors import ArenaError
from arena.launch.house import HOUSE_NAMES
from arena.net.reactor import Reactor
from arena.protocol.requests import Hello, PeerError
from arena.server.session import Session
from arena.server.tables import Tables
from arena.table.table import Table
from arena.text import printable

MOST_SHARK_TABLES = 64
_LOOK_SECONDS = 0.1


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
            (self._with_shark.add if session.peer or session.table else self._with_shark.discard)(session)
            if session.table and not session.peer:
                self._reactor.add_timer(self)
        if not (session.ready and self._tables.can_start) or session in self._loading:
            return
        if self._tables.house.keys() >= set(session.hello.against):
            players: list[Session | str] = [session, *session.hello.against]
            shift = session.games % 4
            self._tables.start(players[-shift:] + players[:-shift])
        else:
            self._loading.add(session)
            self._reactor.spawn(partial(self._load, session))

    async def _load(self, session: Session) -> None:
        try:
            for name in session.hello.against:
                await self._tables.load(name)
        except ArenaError as error:
            session.dismiss("unsupported", str(error))
        except Exception as error:
            self._tables.log_error(error, "while loading a house bot")
            session.dismiss("abandoned", "the server could not load that house bot; tell its organiser")
        self._loading.remove(session)
        self.update(session)


def _has_shark(hello: Hello) -> bool:
    return any(name in shark.NAMES for name in hello.against)
