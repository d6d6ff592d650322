"""One game on this machine, among seats that are ready."""

from collections.abc import Sequence

import trio

from arena.records.game import Game, Heading
from arena.table.hub import Hub
from arena.table.process_seat import ProcessSeat
from arena.table.table import Seat, Table


async def play_game(hub: Hub, heading: Heading, secret: bytes, seats: Sequence[Seat], seeds_label: str) -> Game:
    """A process that is not running forfeits from its first card."""
    over, games = trio.Event(), []

    def on_over(table: Table, game: Game) -> None:
        table.announce(game)
        games.append(game)
        over.set()

    table = Table(hub, heading, secret, seats, on_over, seeds_label=seeds_label)
    for seat in seats:
        if isinstance(seat, ProcessSeat) and seat.gone:
            table.leave(seat, seat.gone)
    table.start()
    await over.wait()
    return games[0]
