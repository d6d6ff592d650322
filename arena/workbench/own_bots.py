"""An author's bots as opponents on the page of `arena play --web`."""

from collections.abc import Callable, Sequence
from functools import partial

import trio

from arena.contest.match import ready_bots
from arena.core.errors import ArenaError
from arena.core.interface import Rules
from arena.core.protocol.house import RESERVED_NAMES, distinct
from arena.core.registry import note_if_other_game
from arena.launch.bots import find_bot
from arena.launch.building import prepare
from arena.launch.program import Conditions, Program
from arena.results.records.game import USUAL_CLOCK
from arena.server.house import OwnBots
from arena.server.net.reactor import Reactor
from arena.server.table.process_seat import ProcessSeat

Announce = Callable[[str], None]


class _OneGameSeat(ProcessSeat):
    """Its process ends with its game, so that the next game is played by the code as it is then."""

    def __init__(self, name: str, program: Program, reactor: Reactor, announce: Announce) -> None:
        super().__init__(name, USUAL_CLOCK, program, Conditions(), reactor, shown=True)
        self._announce, self._has_announced = announce, False

    def stand_up(self) -> None:
        super().stand_up()
        self.stop(0.5)

    def stop(self, grace: float = 0.0) -> None:
        super().stop(grace)
        if self.trouble and not self._has_announced:
            self._has_announced = True
            self._announce(f"{self.name} {self.trouble}; for a diagnosis, try it with `arena check`")


def offer(arguments: Sequence[str], rules: Rules, announce: Announce) -> tuple[list[str], OwnBots]:
    """The name for `against=` of each BOT argument, and a maker of seats for each that is no house bot."""
    different = list(dict.fromkeys(arguments))
    names, own_bots = {}, {}
    for argument, bot in zip(different, ready_bots(different, rules, announce), strict=True):
        is_reserved = bot.name.lower().partition(":")[0] in RESERVED_NAMES
        names[argument] = name = bot.house or "my-" * is_reserved + bot.name
        if not bot.house:
            own_bots[name] = partial(_start, argument, name, announce)
    return [names[argument] for argument in arguments], own_bots


async def _start(
    argument: str, name: str, announce: Announce, reactor: Reactor, rules: Rules, copies: int
) -> ProcessSeat:
    try:
        program = await trio.to_thread.run_sync(
            lambda: prepare(find_bot(argument), rules, lambda _: None), abandon_on_cancel=True
        )
    except ArenaError as error:
        announce(str(error))
        raise ArenaError(
            f"your bot {name} cannot play {rules.title} as it is now; see why in the terminal where arena play runs"
        ) from None
    seat = _OneGameSeat(distinct([name], taken=[name] * copies)[0], program, reactor, announce)
    await seat.start()
    if seat.gone:
        seat.stop()
        raise ArenaError(f"your bot {name} could not start; see why in the terminal where arena play runs")
    for note in filter(None, (note_if_other_game(name, seat.hello, rules), rules.note_if_unasked(name, seat.answers))):
        announce(note)
    return seat
