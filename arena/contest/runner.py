"""A worker's table: seating the bots of each task, and keeping their processes between games where that is allowed."""

import sys
from collections.abc import Iterator

import trio

from arena.contest.tasks import Incident, Played, Setup, Task, located
from arena.core.bots.house import house_player
from arena.core.errors import ArenaError
from arena.core.registry import note_if_other_game
from arena.launch import classroom
from arena.launch.bots import Bot
from arena.launch.building import build
from arena.launch.process import end_all_descendants
from arena.launch.program import Program
from arena.results.records.game import Game, when
from arena.server.net.reactor import Reactor
from arena.server.table.house_seat import house_seat
from arena.server.table.local import play_game
from arena.server.table.process_seat import ProcessSeat
from arena.server.table.seat import Seat

GRACE_SECONDS = 0.5
"""How long a bot has to end by itself after `BYE`."""


class GameRunner:
    """Plays a worker's games, one after another."""

    def __init__(self, reactor: Reactor) -> None:
        self._reactor = reactor
        self._thinkers = trio.CapacityLimiter(1)
        self._programs: dict[tuple[Bot, str], Program] = {}
        self._kept: dict[tuple[Bot, int], ProcessSeat] = {}
        """An entry that has both seats of a side has a process for each."""

    async def play(self, task: Task) -> Played:
        setup, seats = task.setup, []
        for index, bot in enumerate(task.bots):  # one at a time, so that one core is enough
            try:
                seats.append(await self.seat(bot, setup, task.bots[:index].count(bot)))
            except ArenaError as error:
                error.bot = bot.name
                raise
        processes = {index: seat for index, seat in enumerate(seats) if isinstance(seat, ProcessSeat)}
        game = await play_game(self._reactor, task.info, setup.secret, seats, task.seeds_label)
        if failure := next(filter(None, (seat.failure for seat in processes.values())), None):
            raise failure
        held_up = [seconds for seat in processes.values() for seconds in seat.held_up.values()]
        incidents = [found for index, seat in processes.items() for found in _incidents(game, index, seat)]

        untrusted = setup.conditions.limits is not None
        leaving = [seat for seat in processes.values() if not seat.finish_game() or untrusted]
        _dismiss(leaving, 0 if untrusted and not setup.keep_logs else GRACE_SECONDS)
        if untrusted:
            self._kept.clear()
            end_all_descendants()
        logs: dict[str, bytes] = {}
        if setup.keep_logs and len(leaving) < len(processes):
            await trio.sleep(0.02)  # for what a bot that plays on prints at END
        for index, seat in processes.items() if setup.keep_logs else ():
            which = f"-seat-{index}" if len(game.seats_of_entry(index)) > 1 else ""
            stem = f"game-{game.id}-{seat.name.replace(':', '+')}{which}"
            logs |= {f"{stem}.wire.txt": seat.wire.take(), f"{stem}.stderr.txt": seat.errors.take()}
        warnings = [seat.program.warning for seat in processes.values() if seat.program.warning]
        notes = [
            note for seat in processes.values() if (note := note_if_other_game(seat.name, seat.hello, setup.rules))
        ]
        programs = [
            processes[at].program.how if at in processes else f"the house bot {bot.house}"
            for at, bot in enumerate(task.bots)
        ]
        spent = [seat.spent for seat in seats]
        return Played(game, incidents, warnings, logs, spent, held_up, notes=notes, programs=programs)

    def close(self) -> None:
        _dismiss(list(self._kept.values()), GRACE_SECONDS)

    async def seat(self, bot: Bot, setup: Setup, copy: int = 0) -> Seat:
        if bot.house:
            player = house_player(bot.house, setup.rules, lambda text: print(text, file=sys.stderr))
            return house_seat(bot.name, setup.clock, player, self._reactor, self._thinkers)
        if (bot, copy) not in self._kept:
            key = bot, repr(setup.conditions)  # on a cluster, a worker outlives a contest
            if key not in self._programs:
                self._programs[key] = build(located(bot), setup.conditions, lambda _: None)
            program = self._programs[key]
            classroom.check_rules(bot.name, program, setup.rules)
            self._kept[bot, copy] = ProcessSeat(
                bot.name, setup.clock, program, setup.conditions, self._reactor, setup.keep_logs
            )
        seat = self._kept[bot, copy]
        if not (seat.is_running() or seat.never_greeted):
            await seat.start()
        return seat


def _dismiss(seats: list[ProcessSeat], grace: float) -> None:
    for seat in seats if grace else ():  # with none, a bot would only waste a core on an exit that is cut short
        seat.say_goodbye()
    for seat in seats:
        seat.stop(grace)


def _incidents(game: Game, index: int, seat: ProcessSeat) -> Iterator[Incident]:
    forfeits = [forfeit for forfeit in game.forfeits if forfeit.seat == index]
    if forfeits and seat.trouble:
        place = f"{when(forfeits[0].round, forfeits[0].trick)}: " if game.seats[index].turns else ""
        yield Incident(index, f"{place}it {seat.trouble}", seat.errors.tail(), seat.greeted)
    told = f" (the last ERROR: {seat.peer.last_error})" if seat.peer and seat.peer.last_error else ""
    for fault, errors in zip([each for each in game.faults if each.seat == index], seat.errors_at_faults, strict=True):
        yield Incident(index, f"{fault}{told}", errors)
