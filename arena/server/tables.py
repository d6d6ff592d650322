"""The tables in play: starting each, and seeing its game stored, announced and logged."""

from collections.abc import Callable, Sequence

import trio

from arena.client import Player
from arena.house import SIMPLE_BOTS
from arena.launch.house import distinct, house_player
from arena.records.game import Fault, Game, Heading
from arena.server.log import Log
from arena.server.recorder import Recorder
from arena.server.session import Session
from arena.server.settings import Settings
from arena.store.database import Database
from arena.store.games import last_id
from arena.store.runs import Run
from arena.system import usable_cores
from arena.table.house_seat import house_seat
from arena.table.hub import Hub
from arena.table.table import Seat, Table


class Tables:
    def __init__(
        self,
        hub: Hub,
        settings: Settings,
        database: Database,
        run: Run,
        log: Log,
        on_free: Callable[[list[Session]], None],
        on_recovered: Callable[[], None],
    ) -> None:
        """`on_free` gets the sessions of a table whose `END` has gone out."""
        self.live: dict[int, Table] = {}
        self.recorder = Recorder(database, log, self._announce, on_recovered)
        self.house: dict[str, type[Player]] = dict(SIMPLE_BOTS)
        """The house bots that are ready to play."""
        self.closing = False
        self._hub, self._settings, self._run, self._log, self._on_free = hub, settings, run, log, on_free
        self._last_id = last_id(database)
        self._thinkers = trio.CapacityLimiter(max(1, usable_cores() - 1))
        self._loader = trio.CapacityLimiter(1)
        hub.spawn(self.recorder.run)

    @property
    def can_start(self) -> bool:
        return not (self.closing or self.recorder.problem)

    async def load(self, name: str) -> None:
        self.house[name] = await trio.to_thread.run_sync(
            house_player, name, self._log, limiter=self._loader, abandon_on_cancel=True
        )

    def start(self, players: Sequence[Session | str], rated: bool = False) -> None:
        """A string is a house bot's name."""
        names = iter(distinct(player for player in players if isinstance(player, str)))
        seats: list[Seat] = [
            house_seat(next(names), self._settings.clock(), self.house[player], self._hub, self._thinkers)
            if isinstance(player, str)
            else player
            for player in players
        ]
        self._last_id = number = self._last_id + 1
        heading = Heading(number, self._run.id, f"{self._run.id}/{number}", number, rated)
        table = self.live[number] = Table(self._hub, heading, self._run.secret, seats, self._store, self._report)
        table.start()

    def _report(self, table: Table, fault: Fault) -> None:
        self._log(f"game {table.heading.id}: fault by {table.seats[fault.seat].name} in {fault}")

    def _store(self, table: Table, game: Game) -> None:
        self.recorder.add(game)

    def _announce(self, game: Game) -> None:
        table = self.live.pop(game.id)
        table.announce(game)
        result = ", ".join(f"{name} {score}" for name, score in zip(game.players, game.scores, strict=True))
        forfeits = "".join(f"; {game.players[forfeit.seat]} in {forfeit}" for forfeit in game.forfeits)
        self._log(f"game {game.id} is over: {result}{forfeits}")
        sessions = {index: seat for index, seat in enumerate(table.seats) if isinstance(seat, Session)}
        for index, session in sessions.items():
            session.finish(game, index)
        self._on_free(list(sessions.values()))
