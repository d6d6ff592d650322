"""A seat whose bot is a process that the arena started. It may play many games, and be started again between them."""

import secrets
import time

import trio

from arena.core.errors import MachineError
from arena.core.interface import Round
from arena.core.protocol import notices, requests
from arena.core.protocol.requests import Opening, PeerError, Quit, Request
from arena.core.system import describe_exit
from arena.launch.output import Output
from arena.launch.process import LaunchError, Process
from arena.launch.program import Conditions, Program
from arena.launch.stopwatch import Stopwatch
from arena.launch.watchdog import LOOK_SECONDS, Watchdog
from arena.results.records.game import Clock
from arena.server.net.link import Link
from arena.server.net.peer import Peer
from arena.server.net.reactor import TICK, Reactor
from arena.server.table.line_seat import LineSeat
from arena.server.table.table import Table

_LOOKS_A_MOVE = 10
_NOTABLE_SHARE = 0.2
"""Of a turn that outlasts the clock: if this much of it was not the bot's own time, that is reported."""


class ProcessSeat(LineSeat):
    """Starts a bot's process, times it by its own time, holds it to its limits, and says why it went."""

    def __init__(
        self,
        name: str,
        clock: Clock,
        program: Program,
        conditions: Conditions,
        reactor: Reactor,
        log_wire: bool = False,
        shown: bool = False,
    ) -> None:
        """With `shown`, its standard error is passed through, and not kept."""
        super().__init__(name, clock)
        self.wake_at = 0.0
        self.gone: str | None = "crash"
        """Why there is no process: a key of `FORFEIT_REASONS`."""
        self.trouble: str | None = None
        """What happened to the process, in words."""
        self.greeted = False
        """Whether any of its processes has said `HELLO`."""
        self.hello: list[str] = []
        """The words after its latest `HELLO`."""
        self.never_greeted = False
        """Whether one has run through its whole start-up time without doing so."""
        self.failure: MachineError | None = None
        """Why its process was lost, if that was not its own doing."""
        self.held_up: dict[int, float] = {}
        """For each turn that load or a pause took past its clock, the seconds that were not charged."""
        self.look_seconds = max(TICK, min(clock.ms / 1000 / _LOOKS_A_MOVE, LOOK_SECONDS))
        self.errors, self.wire = Output(), Output()
        self.errors_at_faults: list[str] = []
        """The end of its standard error at each fault of its latest game."""
        self.program, self._conditions, self._reactor, self._log_wire = program, conditions, reactor, log_wire
        self._shown = shown
        self._process: Process | None = None
        self._watchdog: Watchdog | None = None
        self._stopwatch: Stopwatch | None = None
        self._settled = trio.Event()
        self._started_at = 0.0
        self._games_left: int | None = None

    def is_running(self) -> bool:
        return self._process is not None and not self._process.has_ended()

    async def start(self) -> None:
        """Start a new process and wait for its `HELLO`. If that fails, `gone` and `trouble` say why.

        If the failure is not the bot's, this raises `MachineError`.
        """
        self.stop()
        self.turn, self.spent, self.quitting, self.trouble = 0, 0.0, False, None
        try:
            self._process = process = Process(
                self.program, self._conditions, "shown" if self._shown else "logged" if self._log_wire else "bot"
            )
        except LaunchError as error:
            self.gone, self.trouble = "crash", f"failed: {error}"
            return
        self.gone, self.errors, self._settled = None, process.output, trio.Event()
        self._watchdog = Watchdog(process, self._conditions.limits) if self._conditions.limits else None
        self._started_at = self._reactor.now()
        self._stopwatch = Stopwatch(process.pid, self._started_at)
        self.wake_at = self._started_at + LOOK_SECONDS
        self._reactor.add_timer(self)
        peer = Peer(self._reactor, Link(self._reactor, process.watchable_ends()), self._tap if self._log_wire else None)
        self.attach(peer)
        peer.send(notices.GREETING)
        await self._settled.wait()
        if self._watchdog and not self.gone:  # what it took at its start counts, however short the game
            self.wake(self._reactor.now())
        if self.failure:
            raise self.failure

    def sit_down(self, table: Table) -> None:
        """With no process, it forfeits from its first card."""
        super().sit_down(table)
        self.out, self.errors_at_faults, self.held_up = self.gone, [], {}
        self._mark(0, 0)

    def take_turn(self, state: Round) -> None:
        if self._log_wire:
            self._mark(state.number, state.trick_number)
        super().take_turn(state)

    def _mark(self, round_number: int, trick: int) -> None:
        if self._process and self._process.marked:
            self._process.marked.mark(round_number, trick)

    def request(self, request: Request) -> None:
        if self._settled.is_set() or isinstance(request, Quit):
            super().request(request)
        elif isinstance(request, Opening) and request.verb == "HELLO":
            self._games_left, self.answers = requests.games_asked(request.words), requests.answers_named(request.words)
            self.spent, self.greeted = self._reactor.now() - self._started_at, True
            self.hello = request.words
            assert self.peer is not None
            self.peer.send(notices.welcome(self.name, secrets.token_hex(16)))
            self._settled.set()
            self._reactor.give_way()
        else:
            raise PeerError("syntax", "say HELLO and a name first, as in HELLO alice")

    def time_used(self, asked_at: float, now: float) -> float:
        assert self._stopwatch is not None
        if self._stopwatch.started_at != asked_at:
            self._stopwatch.restart(asked_at)
        used, elapsed = self._stopwatch.read(now, self.look_seconds), now - asked_at
        if elapsed > self.ms / 1000 and elapsed - used > _NOTABLE_SHARE * elapsed:
            self.held_up[self.turn] = elapsed - used
        return used

    def tell_fault(self, line: str) -> None:
        time.sleep(0.005)  # another thread reads what it printed just before
        self.errors_at_faults.append(self.errors.tail())
        super().tell_fault(line)

    def wake(self, now: float) -> None:
        assert self._process is not None and self._stopwatch is not None
        self.wake_at = now + LOOK_SECONDS
        starting = not self._settled.is_set()
        late = starting and self._stopwatch.read(now, LOOK_SECONDS) > self._conditions.startup_ms / 1000
        ended = self._process.has_ended()
        if ended or late:
            self.poll()  # its last lines count
        if self.gone:
            return
        if ended:  # and a child still holds its output open
            self.lost("dropped")
        elif late and not self._settled.is_set():
            self.never_greeted = True
            cure = "it must print HELLO and a name, and flush"
            self._end("crash", f"said no HELLO within {self._conditions.startup_ms / 1000:g} s; {cure}")
        elif self._watchdog:
            thinking = self.table.waited() if self.table and self.table.asked is self else 0.0
            if breach := self._watchdog.breach(now - self._started_at if starting else self.spent + thinking):
                self._end("limit", breach)

    def quit(self, request: Quit) -> None:
        self._end("quit", "said QUIT")

    def lost(self, why: str) -> None:
        if why == "expelled":
            self._end(why, f"was sent away: {self.peer and self.peer.last_error}")
        elif self._process and self._process.wait(0.1):
            if self._process.sandbox_was_killed():
                self.failure = MachineError(f"the sandbox of {self.name} was killed; check this machine's memory")
            self._end(
                "crash", describe_exit(self._process.stop()) + ("" if self._settled.is_set() else " before HELLO")
            )
        else:
            self._end("crash", "closed its standard output")

    def finish_game(self) -> bool:
        """Count a game whose `END` has gone out, and say whether this process is to play another."""
        if self._games_left is not None:
            self._games_left -= 1
        return not (self.gone or self.out or self.quitting or self._games_left == 0)

    def say_goodbye(self) -> None:
        if self.peer:
            self.peer.goodbye("done")
        self._reactor.remove_timer(self)

    def stop(self, grace: float = 0.0) -> None:
        """End the process, once it has had `grace` seconds to end by itself."""
        self.say_goodbye()
        process, peer = self._process, self.peer
        self._process, self.peer, self.gone = None, None, self.gone or "quit"
        if process:
            process.wait(grace)
            process.stop()
        if peer:
            peer.link.abort()

    def _end(self, reason: str, trouble: str) -> None:
        self.gone, self.trouble = reason, trouble
        self.stop()
        self._settled.set()
        if self.table:
            self.table.leave(self, reason)

    def _tap(self, direction: str, line: str) -> None:
        self.wire.add(f"{direction} {line}\n".encode())
