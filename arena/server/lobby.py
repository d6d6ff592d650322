"""The open lobby. Tables are drawn by lot from all who wait, so that to arrive together is not to sit together."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from math import inf
from random import Random, SystemRandom

from arena.launch.house import FILLERS
from arena.server.session import Session
from arena.server.settings import Settings
from arena.server.tables import Tables
from arena.table.hub import Hub

GATHER_SECONDS = 0.1
"""A draw waits this long after a newcomer, in case more are coming."""
PATIENCE_SECONDS = 1.0
"""The longest that a draw waits for newcomers, and for the lobby's other games to end."""


class Lobby:
    def __init__(self, hub: Hub, settings: Settings, tables: Tables) -> None:
        self.waiting: dict[Session, float] = {}
        """Since when, the longest first."""
        self.wake_at = inf
        self._hub, self._tables, self._fill_after = hub, tables, settings.fill_after
        self._rated = settings.seed is None
        self._random = SystemRandom() if settings.seed is None else Random(settings.seed)
        self._playing: set[Session] = set()
        self._gathered_at = -inf
        self._draw_by = inf

    def update(self, session: Session) -> None:
        now = self._hub.now()
        if session.table is None:
            self._playing.discard(session)
        if session.ready:
            self.waiting.setdefault(session, now)
            self._draw_by = min(self._draw_by, now + PATIENCE_SECONDS)
            if not session.games:
                self._gathered_at = now + GATHER_SECONDS
        else:
            self.waiting.pop(session, None)
        self.wake(now)

    def wake(self, now: float) -> None:
        if now >= self._due():
            self._draw(now)
        self.wake_at = self._due()
        (self._hub.add_sleeper if self.wake_at < inf else self._hub.remove_sleeper)(self)

    def _due(self) -> float:
        if not (self.waiting and self._tables.can_start):
            return inf
        all_here = self._draw_by < inf and not self._playing
        fill_at = next(iter(self.waiting.values())) + self._fill_after
        return min(fill_at, self._draw_by, self._gathered_at if all_here else inf)

    def _draw(self, now: float) -> None:
        self._draw_by = inf
        for four in full_tables(list(self.waiting), self._random):
            self._seat(four)
        for row in zip_longest(*_by_name(self.waiting)):  # fewer than four names are left
            few = [session for session in row if session]
            if any(now >= self.waiting[session] + self._fill_after for session in few):
                self._seat(few)

    def _seat(self, sessions: list[Session]) -> None:
        for session in sessions:
            del self.waiting[session]
            self._playing.add(session)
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
