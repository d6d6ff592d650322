"""The tables in play: starting each, and seeing its game stored, announced and logged."""

from collections import Counter
from collections.abc import Callable, Sequence

import trio

from arena.client import Player
from arena.house import SIMPLE_BOTS
from arena.launch.house import distinct, house_player
from arena.net.reactor import Reactor
from arena.records.game import Fault, Game, GameInfo
from arena.server.log import Log
from arena.server.recorder import Recorder
from arena.server.session import Session
from arena.server.settings import Settings
from arena.store.database import Database
from arena.store.games import ClashError
from arena.store.runs import Run
from arena.system import usable_cores
from arena.table.house_seat import house_seat
from arena.table.table import Seat, Table
from arena.text import in_brief


class Tables:
    def __init__(
        self,
        reactor: Reactor,
        settings: Settings,
        database: Database,
        run: Run,
        log: Log,
        on_free: Callable[[list[Session]], None],
        on_recovered: Callable[[], None],
    ) -> None:
        """`on_free` gets the sessions of a table whose `END` has gone out, or that was abandoned."""
        self.live: dict[int, Table] = {}
        self.recorder = Recorder(database, run, log, self._announce, self._not_stored, on_recovered)
        self.house: dict[str, type[Player]] = dict(SIMPLE_BOTS)
        """The house bots that are ready to play."""
        self.closing = False
        self.counts: Counter[str] = Counter()
        """Since the start: "games", "abandoned", "faults", "forfeits" and "errors"."""
        self._reactor, self._settings, self._run, self._log, self._on_free = reactor, settings, run, log, on_free
        self._thinkers = trio.CapacityLimiter(max(1, usable_cores() - 1))
        self._loader = trio.CapacityLimiter(1)
        reactor.spawn(self.recorder.run)

    @property
    def can_start(self) -> bool:
        return not self.closing and self.recorder.can_take_a_game

    async def load(self, name: str) -> None:
        self.house[name] = await trio.to_thread.run_sync(
            house_player, name, self._log, limiter=self._loader, abandon_on_cancel=True
        )

    def start(self, players: Sequence[Session | str], rated: bool = False) -> None:
        """A string is a house bot's name."""
        names = iter(distinct(player for player in players if isinstance(player, str)))
        seats: list[Seat] = [
            house_seat(next(names), self._settings.clock(), self.house[player], self._reactor, self._thinkers)
            if isinstance(player, str)
            else player
            for player in players
        ]
        number = self.recorder.next_id()
        info = GameInfo(number, self._run.id, f"{self._run.id}/{number}", number, rated)
        table = Table(self._reactor, info, self._run.secret, seats, self._store, self._failed, self._report)
        self.live[number] = table
        table.start()

    def abandon(self, table: Table, reason: str) -> None:
        """End a game that will leave no record, and send its bots away."""
        number = table.info.id
        del self.live[number]
        self.counts["abandoned"] += 1
        self._log(f"game {number} is abandoned, and counts for nobody: {reason}")
        table.close()
        sessions = [seat for seat in table.seats if isinstance(seat, Session)]
        for session in sessions:
            session.part("abandoned", f"game {number} counts for nobody: {reason}; connect again for another")
        self._on_free(sessions)

    def log_error(self, error: Exception, where: str = "outside any game") -> None:
        self.counts["errors"] += 1
        cause = str(error) if isinstance(error, ClashError) else in_brief(error)
        self._log(f"error {where}: {cause}")

    def _failed(self, table: Table, error: Exception) -> None:
        self.log_error(error, f"in game {table.info.id}")
        if not any(game.id == table.info.id for game in self.recorder.waiting):  # or else it only awaits its `END`
            self.abandon(table, "the server failed at this table")

    def _not_stored(self, game: Game, error: Exception) -> None:
        self.log_error(error, f"at the end of game {game.id}")
        if table := self.live.get(game.id):
            self.abandon(table, "the server failed as it ended")

    def _report(self, table: Table, fault: Fault) -> None:
        self.counts["faults"] += 1
        self._log(f"game {table.info.id}: fault by {table.seats[fault.seat].name} in {fault}")

    def _store(self, table: Table, game: Game) -> None:
        self.recorder.add(game)

    def _announce(self, game: Game) -> None:
        table = self.live[game.id]
        table.announce(game)
        self.counts.update(games=1, forfeits=len(game.forfeits))
        result = ", ".join(f"{name} {score}" for name, score in zip(game.players, game.scores, strict=True))
        forfeits = "".join(f"; {game.players[forfeit.seat]} in {forfeit}" for forfeit in game.forfeits)
        self._log(f"game {game.id} is over: {result}{forfeits}")
        sessions = {index: seat for index, seat in enumerate(table.seats) if isinstance(seat, Session)}
        for index, session in sessions.items():
            session.finish(game, index)
        del self.live[game.id]
        self._on_free(list(sessions.values()))
