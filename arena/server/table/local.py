"""One game on this machine, among seats that are ready."""

from collections.abc import Sequence

import trio

from arena.results.records.game import Fault, Game, GameInfo
from arena.server.net.reactor import Reactor
from arena.server.table.seat import Seat
from arena.server.table.table import Table


class _LocalHost:
    """Passes a table's end to the task that waits for it."""

    def __init__(self) -> None:
        self._send, self.ends = trio.open_memory_channel[Game | Exception](2)

    def game_over(self, game: Game) -> None:
        self._send.send_nowait(game)

    def table_failed(self, table: Table, error: Exception) -> None:
        self._send.send_nowait(error)

    def fault_made(self, table: Table, fault: Fault) -> None:
        """The record will tell of it."""

    def is_deserted(self, table: Table) -> bool:
        return False


async def play_game(reactor: Reactor, info: GameInfo, secret: bytes, seats: Sequence[Seat], seeds_label: str) -> Game:
    """Whatever stops the table is raised here."""
    host = _LocalHost()
    table = Table(reactor, info, secret, seeds_label, seats, host)
    table.start()
    end = await host.ends.receive()
    if isinstance(end, Game):
        table.announce()
    else:
        table.close()
    for seat in seats:
        seat.stand_up()
    if isinstance(end, Exception):
        raise end
    return end
