"""House bots in seats. They are told the same lines as anyone, so they cannot know more."""

import trio

from arena.core.bots.driver import Driver, answers_of
from arena.core.bots.player import BasePlayer
from arena.results.records.game import Clock
from arena.server.net.reactor import Reactor
from arena.server.table.seat import Seat


class HouseSeat(Seat):
    """Answers on the spot. It is told its clock and pays its bank, but is never timed out."""

    can_time_out = False

    def __init__(self, name: str, clock: Clock, bot: type[BasePlayer]) -> None:
        super().__init__(name, clock)
        self.answers, self._driver = answers_of(bot), Driver(bot)

    def ask(self, prompt: str) -> str | None:
        return self._choose(self.take_pending(), prompt)

    def _choose(self, pending: list[str], prompt: str) -> str:
        hear = self._driver.hear
        for line in pending:
            hear(line)
        return str(hear(prompt)).split()[2]


class ThinkingSeat(HouseSeat):
    """Thinks on a thread, so that other tables go on meanwhile."""

    def __init__(
        self, name: str, clock: Clock, bot: type[BasePlayer], reactor: Reactor, thinkers: trio.CapacityLimiter
    ) -> None:
        super().__init__(name, clock, bot)
        self._reactor, self._thinkers = reactor, thinkers

    def ask(self, prompt: str) -> str | None:
        pending, table = self.take_pending(), self.table
        assert table is not None

        async def think() -> None:
            try:
                async with self._thinkers:  # the wait for a turn to think is not its own time
                    if table.asked is not self:  # the table was abandoned
                        return
                    began = self._reactor.now()
                    word = await trio.to_thread.run_sync(self._choose, pending, prompt)
            except Exception as error:
                table.fail(error)
                return
            if table.asked is self:
                table.answer(word, self._reactor.now() - began)

        self._reactor.spawn(think)
        return None


def house_seat(
    name: str, clock: Clock, bot: type[BasePlayer], reactor: Reactor, thinkers: trio.CapacityLimiter
) -> Seat:
    return ThinkingSeat(name, clock, bot, reactor, thinkers) if bot._arena_searches else HouseSeat(name, clock, bot)
