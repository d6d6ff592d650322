"""`against=`: a table of one's own with three house bots."""

from functools import partial

from arena import shark
from arena.errors import ArenaError
from arena.launch.house import HOUSE_NAMES
from arena.protocol.requests import Hello, PeerError
from arena.server.session import Session
from arena.server.tables import Tables
from arena.table.hub import Hub
from arena.text import printable

MOST_SHARK_TABLES = 64


class HouseTables:
    def __init__(self, hub: Hub, tables: Tables) -> None:
        self._hub, self._tables = hub, tables
        self._with_shark: set[Session] = set()
        self._loading: set[Session] = set()

    def check(self, hello: Hello) -> None:
        for name in hello.against:
            if name not in HOUSE_NAMES:
                choices = f"choose from {', '.join(HOUSE_NAMES)}"
                raise PeerError("field", f"no house bot is called '{printable(name, 40)}'; {choices}")
        if _has_shark(hello) and len(self._with_shark) >= MOST_SHARK_TABLES:
            raise PeerError("busy", f"shark is playing at {MOST_SHARK_TABLES} tables; try later, or play against=fox")

    def update(self, session: Session) -> None:
        if _has_shark(session.hello):
            (self._with_shark.add if session.peer or session.table else self._with_shark.discard)(session)
        if not (session.ready and self._tables.can_start) or session in self._loading:
            return
        if self._tables.house.keys() >= set(session.hello.against):
            players: list[Session | str] = [session, *session.hello.against]
            shift = session.games % 4
            self._tables.start(players[-shift:] + players[:-shift])
        else:
            self._loading.add(session)
            self._hub.spawn(partial(self._load, session))

    async def _load(self, session: Session) -> None:
        try:
            for name in session.hello.against:
                await self._tables.load(name)
        except ArenaError as error:
            session.dismiss("unsupported", str(error))
        self._loading.remove(session)
        self.update(session)


def _has_shark(hello: Hello) -> bool:
    return any(name in shark.NAMES for name in hello.against)
