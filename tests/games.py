"""Games played in this process, by the real table loop."""

import trio

from arena.games.deals import new_secret
from arena.house import SIMPLE_BOTS
from arena.net.reactor import open_reactor
from arena.records.game import Clock, GameInfo
from arena.table.house_seat import HouseSeat
from arena.table.local import play_game

SECRET = new_secret("tests")


def house_game(number=1, bots=None, run=1):
    bots = bots or {name: SIMPLE_BOTS[name.partition(":")[0]] for name in ("fox", "duck", "random", "duck:2")}

    async def play():
        async with open_reactor() as reactor:
            seats = [HouseSeat(name, Clock(2000, 5000), bot) for name, bot in bots.items()]
            return await play_game(
                reactor, GameInfo(number, run, str(number), number, True), SECRET, seats, str(number)
            )

    return trio.run(play)
