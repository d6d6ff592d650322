"""A bot's stay on the server, from `HELLO` to `BYE`, across any number of games and connections."""

import secrets
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from arena.core.interface import Rules
from arena.core.protocol import notices
from arena.core.protocol.requests import Hello, Quit, Wish
from arena.results.records.game import FAULTS_ALLOWED, Clock, Game
from arena.server.net.peer import Peer
from arena.server.table.line_seat import LineSeat
from arena.server.table.table import Table

Goodbye = tuple[str, str]
"""The code and the text of a `BYE`."""


class Caller(NamedTuple):
    """Where a connection comes from."""

    host: str
    is_visitor: bool = False
    """It came through the viewer's WebSocket."""
    is_exposed: bool = False
    """Its lines may cross a network in the clear, and the organiser has not allowed that for tokens."""


class State(Enum):
    """Where a session is."""

    NEW = auto()
    WAITING = auto()
    """Connected, and ready for a table."""
    PLAYING = auto()
    AWAY = auto()
    """Its connection has dropped, and it still holds its seat."""
    LEFT = auto()
    """It has gone for good, and `duck` is finishing its game."""
    DROPPED = auto()
    """It has neither connection nor seat, and may resume."""
    DISMISSED = auto()
    """It has had its `BYE`. The connection may have been dead by then, so a resumption says it again."""
    CLOSED = auto()


CONNECTED = (State.WAITING, State.PLAYING)
ACTIVE = (*CONNECTED, State.AWAY, State.LEFT)
"""The states in which a session takes up one of the server's places."""

_TRANSITIONS = {
    State.NEW: {"connect": State.WAITING},
    State.WAITING: {"sit": State.PLAYING, "drop": State.DROPPED, "dismiss": State.DISMISSED, "leave": State.CLOSED},
    State.PLAYING: {"stand": State.WAITING, "drop": State.AWAY, "dismiss": State.DISMISSED, "leave": State.LEFT},
    State.AWAY: {"connect": State.PLAYING, "stand": State.DROPPED, "dismiss": State.DISMISSED, "leave": State.LEFT},
    State.LEFT: {"stand": State.CLOSED, "dismiss": State.CLOSED},
    State.DROPPED: {"connect": State.WAITING, "sit": State.AWAY, "dismiss": State.DISMISSED, "leave": State.CLOSED},
    State.DISMISSED: {"leave": State.CLOSED},
    State.CLOSED: {},
}
"""An event that is not listed leaves the state as it is."""


class Session(LineSeat):
    """The seat of a bot that has connected. It tells `on_change` of every event, with the state that it was in."""

    is_ready = True
    """For another game. A bot always is."""

    def __init__(
        self,
        hello: Hello,
        rules: Rules,
        clock: Clock,
        caller: Caller,
        now: Callable[[], float],
        on_change: Callable[["Session", State], None],
        on_wish: Callable[["Session", Wish], None],
    ) -> None:
        super().__init__(hello.name, clock)
        self.hello, self.rules, self.caller, self.arrived_at = hello, rules, caller, now()
        self.answers, self.detailed = hello.answers, hello.detail
        self.key = hello.person or secrets.token_hex(16)
        self.games = 0
        self.state = State.NEW
        self.goodbye: Goodbye | None = None
        """Why it was dismissed, or left."""
        self._now, self._on_change, self._on_wish = now, on_change, on_wish

    @property
    def can_sit(self) -> bool:
        """Whether a table may start with it."""
        return self.state is State.WAITING

    def welcome(self, peer: Peer) -> None:
        """Take a first connection, or one that resumes."""
        self._hang_up(("replaced", "another connection has resumed this place"))
        self.attach(peer)
        self.take_pending()
        lines = [notices.welcome(self.name, self.key), *map(notices.replayed, self.outbox)]
        if self.table and self.table.asked is self:
            lines.append(self.table.open_prompt())
        peer.send("".join(lines))
        self._change("connect")

    def sit_down(self, table: Table) -> None:
        super().sit_down(table)
        self.games += 1
        self._change("sit")

    def goodbye_after(self, game: Game, seat: int) -> Goodbye | None:
        """Why it is to play no more, now that this game is over."""
        if sum(fault.seat == seat and fault.kind == "timeout" for fault in game.faults) >= FAULTS_ALLOWED:
            return "idle", "three moves ran out of time; answer each prompt with PLAY, and flush the line"
        return ("done", "") if self.quitting or self.games == self.hello.games else None

    def stand_up(self) -> None:
        super().stand_up()
        self._change("stand")

    def dismiss(self, code: str, text: str) -> None:
        """Send it away. Any table that it sits at has been closed."""
        super().stand_up()
        self._change("dismiss", (code, text))

    def wish(self, request: Wish) -> None:
        self._on_wish(self, request)

    def quit(self, request: Quit) -> None:
        self._leave("crash" if request.crashed else "quit", ("done", ""))

    def kick(self) -> None:
        self._leave("expelled", ("kicked", "the organiser has removed you from this server"))

    def expire(self) -> None:
        """Its time to resume is up."""
        self._change("leave")

    def lost(self, why: str) -> None:
        if why == "expelled":
            self._leave(why, (why, ""))
            return
        self.flush()
        self._hang_up(("dropped", "your input ended; keep it open, or come back with HELLO name resume=KEY"))
        self.dropped_at = self._now()
        if self.table:
            self.table.wake_soon()  # with no clock, it was not going to look again
        self._change("drop")

    def _leave(self, reason: str, goodbye: Goodbye) -> None:
        self.flush()
        self._change("leave", goodbye)
        if self.table:
            self.table.leave(self, reason)

    def _change(self, event: str, goodbye: Goodbye | None = None) -> None:
        """The one place where the state changes."""
        was, self.state = self.state, _TRANSITIONS[self.state].get(event, self.state)
        self.goodbye = self.goodbye or goodbye
        if self.goodbye:
            self._hang_up(self.goodbye)
        self._on_change(self, was)

    def _hang_up(self, goodbye: Goodbye) -> None:
        peer, self.peer = self.peer, None
        if peer:
            peer.goodbye(*goodbye)
