"""One game on this machine, among seats that are ready."""

from collections.abc import Sequence

import trio

from arena.net.reactor import Reactor
from arena.records.game import Game, GameInfo
from arena.table.process_seat import ProcessSeat
from arena.table.table import Seat, Table


async def play_game(reactor: Reactor, info: GameInfo, secret: bytes, seats: Sequence[Seat], seeds_label: str) -> Game:
    """A process that is not running forfeits from its first card. Whatever stops the table is raised here."""
    over, ends = trio.Event(), list[Game | Exception]()

    def on_end(table: Table, end: Game | Exception) -> None:
        ends.append(end)
        over.set()

    table = Table(reactor, info, secret, seats, on_end, on_end, seeds_label=seeds_label)
    for seat in seats:
        if isinstance(seat, ProcessSeat) and seat.gone:
            table.leave(seat, seat.gone)
    table.start()
    await over.wait()
    if isinstance(end := ends[0], Exception):
        table.close()
        raise end
    table.announce(end)
    return end
