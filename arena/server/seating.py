"""Who sits with whom. A session waits in one of three rooms: the lobby, a private table, or a table of house bots.

Each room is told of every change to its sessions, and starts a table when it can.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import zip_longest
from math import inf
from random import Random, SystemRandom

from arena.errors import ArenaError
from arena.net.reactor import Reactor
from arena.protocol.house import FILLERS, HOUSE_NAMES, SHARK_LEVELS
from arena.protocol.requests import Hello, PeerError
from arena.server.access import Access
from arena.server.session import ACTIVE, CONNECTED, Session, State
from arena.server.settings import Settings
from arena.server.tables import Tables
from arena.table.table import Table
from arena.text import printable

GATHER_SECONDS = 0.1
"""A draw waits this long after a newcomer, in case more are coming."""
PATIENCE_SECONDS = 1.0
"""The longest that a draw waits for newcomers, and for the lobby's other games to end."""
BRISK_SECONDS = 0.25
"""A draw waits for a game that is younger than this, or than twice the length of the last one. An older one is slow."""
RETURN_SECONDS = 10.0
"""How long the next game waits for a bot that dropped without forfeiting."""
MOST_SHARK_TABLES = 64
_LOOK_SECONDS = 0.1


class Seating:
    """Sends each session to the room that its `HELLO` asked for."""

    def __init__(self, reactor: Reactor, settings: Settings, tables: Tables, access: Access) -> None:
        self.lobby = Lobby(reactor, settings, tables, access)
        self.private = PrivateTables(reactor, tables)
        self._house = HouseTables(reactor, tables)

    def check(self, hello: Hello) -> None:
        """Raise `PeerError` with the `BYE` for a bot that its room cannot take."""
        self.private.check(hello)
        self._house.check(hello)

    def update(self, session: Session) -> None:
        (self.private if session.hello.table else self._house if session.hello.against else self.lobby).update(session)


@dataclass
class _Name:
    """One name's connections in the lobby."""

    admitted: set[Session] = field(default_factory=set)
    """Those that are in the draw or at a table."""
    queued: dict[Session, None] = field(default_factory=dict)
    """Those that wait for one of the others to finish a game, in turn."""


class Lobby:
    """Draws tables by lot from all who name no table, so that to arrive together is not to sit together.

    It draws only in `wake`, so the four of a finished game are all back by then.
    """

    def __init__(self, reactor: Reactor, settings: Settings, tables: Tables, access: Access) -> None:
        self.waiting: dict[Session, float] = {}
        """Those in the next draw, and since when, the longest first."""
        self.wake_at = inf
        self._reactor, self._tables, self._fill_after, self._access = reactor, tables, settings.fill_after, access
        self._rated = settings.seed is None
        self._games_at_once = settings.games_at_once if self._rated else inf
        self._random = SystemRandom() if settings.seed is None else Random(settings.seed)
        self._names: dict[str, _Name] = {}
        self._playing: dict[Session, float] = {}
        """Since when, the latest last."""
        self._brisk_seconds = PATIENCE_SECONDS
        self._gathered_at = -inf
        self._draw_by = inf

    def update(self, session: Session) -> None:
        now, key = self._reactor.now(), session.name.lower()
        name = self._names.setdefault(key, _Name())
        if session.table is None and session in self._playing:
            self._brisk_seconds = min(max(2 * (now - self._playing.pop(session)), BRISK_SECONDS), PATIENCE_SECONDS)
        if session.state is not State.WAITING:
            self.waiting.pop(session, None)
            name.queued.pop(session, None)
        elif session in self.waiting:
            self._enter_draw(session, now)
        else:
            name.queued[session] = None
        if session not in self.waiting and session not in self._playing:
            name.admitted.discard(session)
        while name.queued and len(name.admitted) < self._games_at_once:
            del name.queued[first := next(iter(name.queued))]
            name.admitted.add(first)
            self._enter_draw(first, now)
        if not name.admitted:
            del self._names[key]
        self._schedule()

    def is_queued(self, session: Session) -> bool:
        name = self._names.get(session.name.lower())
        return name is not None and session in name.queued

    def wake(self, now: float) -> None:
        if now >= self._due():
            self._draw(now)
        self._schedule()

    def _enter_draw(self, session: Session, now: float) -> None:
        self.waiting.setdefault(session, now)
        self._draw_by = min(self._draw_by, now + PATIENCE_SECONDS)
        if not session.games:
            self._gathered_at = now + GATHER_SECONDS

    def _schedule(self) -> None:
        self.wake_at = self._due()
        self._reactor.update_timer(self)

    def _due(self) -> float:
        if not (self.waiting and self._tables.can_start):
            return inf
        all_slow_at = next(reversed(self._playing.values()), -inf) + self._brisk_seconds
        all_here_at = max(self._gathered_at, all_slow_at) if self._draw_by < inf else inf
        fill_at = next(iter(self.waiting.values())) + self._fill_after
        return min(fill_at, self._draw_by, all_here_at)

    def _draw(self, now: float) -> None:
        checked: set[Session] = set()
        while unchecked := self.waiting.keys() - checked:  # one that is dismissed lets in the next of its name
            checked |= unchecked
            for session in unchecked:
                if refusal := self._access.refusal(session.hello):
                    session.dismiss(*refusal)
        self._draw_by = inf
        for four in full_tables(list(self.waiting), self._random):
            self._seat(four, now)
        for row in zip_longest(*_by_name(self.waiting)):  # fewer than four names are left
            few = [session for session in row if session]
            if any(now >= self.waiting[session] + self._fill_after for session in few):
                self._seat(few, now)

    def _seat(self, sessions: list[Session], now: float) -> None:
        if not self._tables.can_start:
            return
        for session in sessions:
            del self.waiting[session]
            self._playing[session] = now
        players: list[Session | str] = [*sessions, *FILLERS[: 4 - len(sessions)]]
        self._random.shuffle(players)
        self._tables.start(players, self._rated)


def full_tables(queue: Sequence[Session], random: Random) -> list[list[Session]]:
    """As many tables of four different names as can be made, from those nearest the front of the queue."""
    counts = Counter(session.name.lower() for session in queue)
    tables = len(queue) // 4
    while (possible := sum(min(count, tables) for count in counts.values()) // 4) < tables:
        tables = possible
    eligible = {session for group in _by_name(queue) for session in group[:tables]}
    groups = _by_name([session for session in queue if session in eligible][: 4 * tables])
    random.shuffle(groups)
    dealt = [session for group in groups for session in group]
    return [dealt[first::tables] for first in range(tables)]  # no group is long enough to come round to a table twice


def _by_name(sessions: Iterable[Session]) -> list[list[Session]]:
    groups: dict[str, list[Session]] = {}
    for session in sessions:
        groups.setdefault(session.name.lower(), []).append(session)
    return list(groups.values())


class PrivateTables:
    """The first four that name a table play at it until one of them leaves."""

    def __init__(self, reactor: Reactor, tables: Tables) -> None:
        self.by_name: dict[str | None, _PrivateTable] = {}
        self._reactor, self._tables = reactor, tables

    def check(self, hello: Hello) -> None:
        if (table := self.by_name.get(hello.table)) and len(table.members) == 4:
            raise PeerError("full", "four bots already have that table; choose another name for table=")

    def update(self, session: Session) -> None:
        name = session.hello.table
        table = self.by_name.get(name)
        if table and session in table.members:
            table.wake(self._reactor.now())
        elif session.state is State.WAITING:
            try:
                self.check(session.hello)
            except PeerError as error:  # it dropped before the first game, and its place was taken
                session.dismiss(error.code, error.text)
                return
            table = table or _PrivateTable(self._reactor, self._tables, partial(self.by_name.pop, name))
            self.by_name[name] = table
            table.join(session)


class _PrivateTable:
    """The bots that have named one table, across all of their games."""

    def __init__(self, reactor: Reactor, tables: Tables, forget: Callable[[], object]) -> None:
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
                self._tables.start(self.members)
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
    return any(name in SHARK_LEVELS for name in hello.against)
