"""The open lobbies, one for each rule set that the organiser offers. Their tables are drawn by lot."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from math import inf
from random import Random, SystemRandom

from arena.core.interface import Rules
from arena.core.protocol.house import FILLERS
from arena.core.protocol.requests import PeerError
from arena.server.access import Access
from arena.server.net.reactor import Reactor
from arena.server.session import Session, State
from arena.server.settings import Settings
from arena.server.tables import Tables

GATHER_SECONDS = 0.1
"""A draw waits this long after a newcomer, in case more are coming."""
PATIENCE_SECONDS = 1.0
"""The longest that a draw waits for newcomers, and for the lobby's other games to end."""
BRISK_SECONDS = 0.25
"""A draw waits for a game that is younger than this, or than twice the length of the last one. An older one is slow."""


@dataclass
class _Name:
    """One name's connections, in all the lobbies."""

    admitted: set[Session] = field(default_factory=set)
    """Those that are in a draw or at a table."""
    queued: dict[Session, None] = field(default_factory=dict)
    """Those that wait for one of the others to finish a game, in turn."""


class Lobbies:
    """Lets each session into the lobby of its rules, as long as its name sits in few enough rated games."""

    def __init__(self, reactor: Reactor, settings: Settings, tables: Tables, access: Access) -> None:
        self.by_rules = {rules: Lobby(rules, reactor, settings, tables, access) for rules in settings.lobbies}
        self._games_at_once = settings.games_at_once if settings.seed is None else inf
        self._names: dict[str, _Name] = {}

    def waiting(self) -> Iterator[Session]:
        return (session for lobby in self.by_rules.values() for session in lobby.waiting)

    def count_waiting(self) -> int:
        return sum(len(lobby.waiting) for lobby in self.by_rules.values())

    def check(self, rules: Rules) -> None:
        if rules not in self.by_rules:
            offered = " or ".join(f"rules={each.title}" for each in self.by_rules)
            cure = f"play any rules with table= or against=, or ask for {offered}"
            raise PeerError("field", f"this server has no lobby for {rules.title}; {cure}")

    def update(self, session: Session) -> None:
        key, lobby = session.name.lower(), self.by_rules[session.rules]
        name = self._names.setdefault(key, _Name())
        lobby.update(session)
        if session.state is not State.WAITING:
            name.queued.pop(session, None)
        elif session not in lobby.waiting:
            name.queued[session] = None
        if session not in lobby:
            name.admitted.discard(session)
        while name.queued and len(name.admitted) < self._games_at_once:
            del name.queued[first := next(iter(name.queued))]
            name.admitted.add(first)
            self.by_rules[first.rules].enter_draw(first)
        if not name.admitted:
            del self._names[key]

    def is_queued(self, session: Session) -> bool:
        name = self._names.get(session.name.lower())
        return name is not None and session in name.queued


class Lobby:
    """Draws tables by lot from all who wait, so that to arrive together is not to sit together.

    It draws only in `wake`, so the four of a finished game are all back by then.
    """

    def __init__(self, rules: Rules, reactor: Reactor, settings: Settings, tables: Tables, access: Access) -> None:
        self.waiting: dict[Session, float] = {}
        """Those in the next draw, and since when, the longest first."""
        self.wake_at = inf
        self._reactor, self._tables, self._fill_after, self._access = reactor, tables, settings.fill_after, access
        self._rules, self._rated = rules, settings.seed is None
        self._random = SystemRandom() if settings.seed is None else Random(settings.seed)
        self._playing: dict[Session, float] = {}
        """Since when, the latest last."""
        self._brisk_seconds = PATIENCE_SECONDS
        self._gathered_at = -inf
        self._draw_by = inf

    def __contains__(self, session: Session) -> bool:
        return session in self.waiting or session in self._playing

    def update(self, session: Session) -> None:
        if session.table is None and session in self._playing:
            lasted = self._reactor.now() - self._playing.pop(session)
            self._brisk_seconds = min(max(2 * lasted, BRISK_SECONDS), PATIENCE_SECONDS)
        if session.state is not State.WAITING:
            self.waiting.pop(session, None)
        elif session in self.waiting:
            self.enter_draw(session)
        self._schedule()

    def enter_draw(self, session: Session) -> None:
        now = self._reactor.now()
        self.waiting.setdefault(session, now)
        self._draw_by = min(self._draw_by, now + PATIENCE_SECONDS)
        if not session.games:
            self._gathered_at = now + GATHER_SECONDS
        self._schedule()

    def wake(self, now: float) -> None:
        if now >= self._due():
            self._draw(now)
        self._schedule()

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
        self._tables.start(players, self._rules, self._rated)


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
