"""Games played in this process, by the real table loop."""

import trio

from arena.core.deals import new_secret
from arena.core.protocol.lines import parse_notice
from arena.core.registry import PLAIN
from arena.results.records.game import Clock, GameInfo
from arena.server.net.reactor import open_reactor
from arena.server.table.house_seat import HouseSeat
from arena.server.table.local import play_game
from arena.server.table.seat import Seat
from tests.named import SIMPLE_BOTS

SECRET = new_secret("tests")


class RandomSeat(Seat):
    """Answers on the spot from `legal=`, but for a share of `mistakes`, and keeps every line that it is told."""

    can_time_out = False
    leaves_at = None

    def __init__(self, name, random, answers=(), mistakes=0):
        super().__init__(name, Clock(0, 0))
        self.answers, self.heard, self._random, self._mistakes = answers, [], random, mistakes

    def flush(self):
        self.heard += self.take_pending()

    def ask(self, prompt):
        self.heard += [*self.take_pending(), prompt]
        if self.turn == self.leaves_at:
            self.table.leave(self, "quit")
            return None
        if self._random.random() < self._mistakes:
            return "what"
        return self._random.choice(parse_notice(prompt)[2]["legal"].split(","))


def seated_game(seats, number=1, rules=PLAIN, run=1):
    async def play():
        async with open_reactor() as reactor:
            info = GameInfo(number, run, str(number), number, True, rules=rules)
            return await play_game(reactor, info, SECRET, seats, str(number))

    return trio.run(play)


def house_game(number=1, bots=None, run=1, rules=PLAIN):
    bots = bots or {name: SIMPLE_BOTS[name.partition(":")[0]] for name in ("fox", "duck", "random", "duck:2")}
    return seated_game([HouseSeat(name, Clock(2000, 5000), bot) for name, bot in bots.items()], number, rules, run)
