"""The opponents that a server provides: seating them beside sessions, and the limits on those that are costly."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial
from math import inf

from arena.core.bots.house import installed_names
from arena.core.errors import ArenaError
from arena.core.interface import Rules
from arena.core.protocol.house import HOUSE_NAMES, SIMPLE_NAMES
from arena.core.protocol.requests import PeerError
from arena.core.text import printable
from arena.server.net.reactor import Reactor
from arena.server.session import ACTIVE, Session, State
from arena.server.table.seat import Seat
from arena.server.table.table import Table
from arena.server.tables import Tables

MOST_SHARK_TABLES = 64
MOST_VISITORS_SHARK_TABLES = 32
_LOOK_SECONDS = 0.1

OwnBots = Mapping[str, Callable[[Reactor, Rules, int], Awaitable[Seat]]]
"""Programs on this machine that `arena play --web` offers beside the house bots.

Each makes a seat for one game, and is told how many seats it has at that table already.
"""


class House:
    """Starts each table that has house bots by name, and sees that `shark` searches only for bots that are there.

    An own bot's process is limited as `shark` is.
    """

    def __init__(self, reactor: Reactor, tables: Tables, own_bots: OwnBots) -> None:
        self.names = [*own_bots, *installed_names()]
        """Those that can play here."""
        self.wake_at = 0.0
        self._reactor, self._tables = reactor, tables
        self._own_bots = {name.lower(): make_seat for name, make_seat in own_bots.items()}
        self._with_shark: dict[Session, tuple[Session, ...]] = {}
        """Each session that plays against `shark`, with all that share its table."""
        self._loading: set[Session] = set()

    def check(self, names: Sequence[str], for_visitor: bool) -> None:
        """Raise `PeerError` if a table with these cannot be had."""
        for name in names:
            if name not in HOUSE_NAMES and name not in self._own_bots:
                choices = f"choose from {', '.join(self.names)}"
                raise PeerError("field", f"no house bot is called '{printable(name, 40)}'; {choices}")
        if _has_shark(names):
            if for_visitor:
                parties = {party for session, party in self._with_shark.items() if session.caller.is_visitor}
                self._make_room(parties, MOST_VISITORS_SHARK_TABLES, "visitors' tables")
            self._make_room(set(self._with_shark.values()), MOST_SHARK_TABLES, "tables")

    def start(self, players: Sequence[Session | str], rules: Rules) -> None:
        """At once or, if a bot must be loaded first, as soon as that is done and the sessions are all still waiting."""
        party = tuple(player for player in players if isinstance(player, Session))
        names = [player for player in players if isinstance(player, str)]
        if _has_shark(names):
            self._with_shark |= dict.fromkeys(party, party)
        if not self._can_start(party):
            return
        if self._tables.house[rules.game].keys() >= set(names):
            self._tables.start(players, rules)
        else:
            self._loading.update(party)
            self._reactor.spawn(partial(self._load_and_start, players, party, rules))

    def update(self, session: Session) -> None:
        if session.state not in ACTIVE or not (session.table or session.is_ready):
            self._with_shark.pop(session, None)
        elif session in self._with_shark and session.state in (State.AWAY, State.LEFT):
            self._reactor.add_timer(self)

    def wake(self, now: float) -> None:
        """A table that is left to house bots alone is played out in a moment, unless one of them searches."""
        self.wake_at, deserted = now + _LOOK_SECONDS, _deserted(set(self._with_shark.values()))
        if not deserted:
            self._reactor.remove_timer(self)
        for party, table in deserted.items():
            if all(session.out for session in party):
                self._tables.abandon(table, "its only bot had gone" if len(party) == 1 else "all its bots had gone")

    def _make_room(self, parties: set[tuple[Session, ...]], most: int, what: str) -> None:
        if len(parties) < most:
            return
        if not (deserted := _deserted(parties)):
            raise PeerError("busy", f"shark is playing at {most} {what}; try later, or play against=fox")
        longest_gone = min(deserted, key=lambda party: max(session.dropped_at or -inf for session in party))
        self._tables.abandon(deserted[longest_gone], "its only bot had gone, and another needed the table")

    def _can_start(self, party: Sequence[Session]) -> bool:
        is_ready = all(session.can_sit and session not in self._loading for session in party)
        return is_ready and self._tables.can_start

    async def _load_and_start(self, players: Sequence[Session | str], party: Sequence[Session], rules: Rules) -> None:
        ready: list[Seat | str] = []
        goodbye = None
        try:
            for at, player in enumerate(players):
                copies = players[:at].count(player)
                ready.append(await self._load(player, rules, copies) if isinstance(player, str) else player)
        except ArenaError as error:
            goodbye = "unsupported", str(error)
        except Exception as error:
            self._tables.log_error(error, "while loading a house bot")
            goodbye = "abandoned", "the server could not load that house bot; tell its organiser"
        if goodbye:
            for session in party:
                session.dismiss(*goodbye)
        self._loading.difference_update(party)
        if self._can_start(party):
            self._tables.start(ready, rules)
            return
        for seat in ready:
            if not isinstance(seat, str | Session):
                seat.stand_up()

    async def _load(self, name: str, rules: Rules, copies: int) -> Seat | str:
        if make_seat := self._own_bots.get(name):
            return await make_seat(self._reactor, rules, copies)
        await self._tables.load(name, rules)
        return name


def _has_shark(names: Sequence[str]) -> bool:
    return any(name not in SIMPLE_NAMES for name in names)


def _deserted(parties: set[tuple[Session, ...]]) -> dict[tuple[Session, ...], Table]:
    """The tables of those whose bots have all left or dropped."""
    return {
        party: table
        for party in parties
        if (table := party[0].table) and not table.is_over and not any(session.peer for session in party)
    }
