"""The tables in play: starting, announcing and abandoning each, and logging what happens there."""

from collections import Counter
from collections.abc import Sequence

import trio

from arena.core.bots.house import house_player, simple_bots
from arena.core.interface import Rules
from arena.core.protocol.house import distinct
from arena.core.registry import GAMES
from arena.core.system import usable_cores
from arena.core.text import in_brief
from arena.results.records.game import Fault, Game, GameInfo
from arena.results.records.run import Run
from arena.results.store.database import Database
from arena.results.store.games import ClashError
from arena.server.log import Log
from arena.server.net.reactor import Reactor
from arena.server.recorder import Recorder
from arena.server.session import Session
from arena.server.settings import Settings
from arena.server.table.house_seat import house_seat
from arena.server.table.seat import Seat
from arena.server.table.table import DesertedError, Table


class Tables:
    """The host of every table on a server."""

    def __init__(self, reactor: Reactor, settings: Settings, database: Database, run: Run, log: Log) -> None:
        self.live: dict[int, Table] = {}
        self.recorder = Recorder(database, run, log)
        self.house = {name: simple_bots(game.rule_sets[0]) for name, game in GAMES.items()}
        """For each game, the house bots that are ready to play."""
        self.counts: Counter[str] = Counter()
        """Since the start: "games", "abandoned", "faults", "forfeits" and "errors"."""
        self._reactor, self._settings, self._run, self._log = reactor, settings, run, log
        self._closing = False
        self.thinkers = trio.CapacityLimiter(max(1, usable_cores() - 1))
        self._loader = trio.CapacityLimiter(1)

    @property
    def can_start(self) -> bool:
        return not self._closing and self.recorder.can_take_a_game

    def start_no_more(self) -> None:
        self._closing = True

    async def load(self, name: str, rules: Rules) -> None:
        self.house[rules.game][name] = await trio.to_thread.run_sync(
            house_player, name, rules, self._log, limiter=self._loader, abandon_on_cancel=True
        )

    def start(self, players: Sequence[Seat | str], rules: Rules, rated: bool = False) -> None:
        """A string is a house bot's name."""
        names = iter(distinct(player for player in players if isinstance(player, str)))
        house = self.house[rules.game]
        seats: list[Seat] = [
            house_seat(next(names), self._settings.clock(), house[player], self._reactor, self.thinkers)
            if isinstance(player, str)
            else player
            for player in players
        ]
        info = GameInfo.on_server(self.recorder.next_id(), self._run.id, rated, rules)
        table = self.live[info.id] = Table(self._reactor, info, self._run.secret, info.deal, seats, self)
        table.start()

    def fault_made(self, table: Table, fault: Fault) -> None:
        self.counts["faults"] += 1
        self._log(f"game {table.info.id}: fault by {table.players[fault.seat]} in {fault}")

    def is_deserted(self, table: Table) -> bool:
        """House bots play out a game in one go, which would cost the other tables more than the visitors' share."""
        sessions = (seat for seat in table.seats if isinstance(seat, Session))
        return not table.info.rated and all(each.caller.is_visitor and each.out for each in sessions)

    def game_over(self, game: Game) -> None:
        self.recorder.add(game)

    def announce(self, game: Game) -> tuple[Table, dict[int, Session]]:
        """Send a stored game's `END`, and give its table and the sessions there, by seat."""
        table = self.live[game.id]
        table.announce()
        self.counts.update(games=1, forfeits=len(game.forfeits))
        result = ", ".join(f"{name} {score}" for name, score in zip(game.players, game.scores, strict=True))
        forfeits = "".join(f"; {game.players[forfeit.seat]} in {forfeit}" for forfeit in game.forfeits)
        self._log(f"game {game.id} is over: {result}{forfeits}")
        return table, {index: seat for index, seat in enumerate(table.seats) if isinstance(seat, Session)}

    def free(self, table: Table) -> None:
        """Forget a table and its house bots. Its sessions are left to the caller."""
        del self.live[table.info.id]
        for seat in table.seats:
            if not isinstance(seat, Session):
                seat.stand_up()

    def table_failed(self, table: Table, error: Exception) -> None:
        if isinstance(error, DesertedError):
            self.abandon(table, "its visitors had all forfeited")
            return
        self.log_error(error, f"in game {table.info.id}")
        if not any(game.id == table.info.id for game in self.recorder.waiting):  # or else it only awaits its `END`
            self.abandon(table, "the server failed at this table")

    def give_up(self, game: Game, error: Exception) -> None:
        """For a finished game that no further attempt could store or announce."""
        self.log_error(error, f"at the end of game {game.id}")
        if table := self.live.get(game.id):
            self.abandon(table, "the server failed as it ended")

    def abandon(self, table: Table, reason: str) -> None:
        """End a game that will leave no record, and send its bots away."""
        number = table.info.id
        self.free(table)
        self.counts["abandoned"] += 1
        self._log(f"game {number} is abandoned, and counts for nobody: {reason}")
        table.close()
        for seat in table.seats:
            if isinstance(seat, Session):
                seat.dismiss("abandoned", f"game {number} counts for nobody: {reason}; connect again for another")

    def log_error(self, error: Exception, where: str = "outside any game") -> None:
        self.counts["errors"] += 1
        cause = str(error) if isinstance(error, ClashError) else in_brief(error)
        self._log(f"error {where}: {cause}")
