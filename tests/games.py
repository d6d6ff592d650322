"""Games played in this process, by the real table loop."""

import trio

from arena.hearts.deals import new_secret
from arena.house import SIMPLE_BOTS
from arena.records.game import Clock, Heading
from arena.table.house_seat import HouseSeat
from arena.table.hub import open_hub
from arena.table.local import play_game

SECRET = new_secret("tests")


def house_game(number=1, bots=None, run=1):
    bots = bots or {name: SIMPLE_BOTS[name.partition(":")[0]] for name in ("fox", "duck", "random", "duck:2")}

    async def play():
        async with open_hub() as hub:
            seats = [HouseSeat(name, Clock(2000, 5000), bot) for name, bot in bots.items()]
            return await play_game(hub, Heading(number, run, str(number), number, True), SECRET, seats, str(number))

    return trio.run(play)
