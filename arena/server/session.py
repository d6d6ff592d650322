"""A bot's stay on the server, from `HELLO` to `BYE`, across any number of games and connections.

A session is at a `table`, or `ready` for one, or dropped, or has had its `farewell`. After every change it calls
`on_change`, and the rooms and the register read its state for themselves.
"""

import secrets
from collections.abc import Callable

from arena.net.peer import Peer
from arena.protocol import notices
from arena.protocol.requests import Hello
from arena.records.game import FAULTS_ALLOWED, Clock, Game
from arena.table.line_seat import LineSeat


class Session(LineSeat):
    def __init__(
        self, hello: Hello, clock: Clock, host: str, now: Callable[[], float], on_change: Callable[["Session"], None]
    ) -> None:
        super().__init__(hello.name, clock)
        self.hello, self.host = hello, host
        self.key = secrets.token_hex(16)
        self.games = 0
        self.farewell: tuple[str, str] | None = None
        """Its `BYE`. The connection may have been dead by then, so a resumption says it again."""
        self.resumable = True
        self._now, self._on_change = now, on_change

    @property
    def ready(self) -> bool:
        return self.peer is not None and self.table is None

    def welcome(self, peer: Peer) -> None:
        """Take a first connection, or one that resumes."""
        self._hang_up("replaced", "another connection has resumed this place")
        self.attach(peer)
        self.delivered = len(self.outbox)
        lines = [notices.welcome(self.name, self.key), *map(notices.replayed, self.outbox)]
        if self.table and self.table.asked is self:
            lines.append(self.table.open_prompt())
        peer.send("".join(lines))
        if self.farewell:
            self._hang_up(*self.farewell)
        else:
            self._on_change(self)

    def finish(self, game: Game, seat: int) -> None:
        """Count a game whose `END` has gone out. The caller reports the change, once all four seats are settled."""
        self.games += 1
        if sum(fault.seat == seat and fault.kind == "timeout" for fault in game.faults) >= FAULTS_ALLOWED:
            self.part("idle", "three moves ran out of time; answer each prompt with PLAY, and flush the line")
        elif self.quitting or self.games == self.hello.games:
            self.part("done")

    def part(self, code: str, text: str = "") -> None:
        if self.farewell is None:
            self.farewell = code, text
            self._hang_up(code, text)

    def dismiss(self, code: str, text: str = "") -> None:
        self.part(code, text)
        self._on_change(self)

    def quit(self) -> None:
        self.flush()
        self._leave("quit", "done")

    def kick(self, code: str, text: str) -> None:
        self.flush()
        self._leave("expelled", code, text)

    def lost(self, why: str) -> None:
        if why == "expelled":
            self._leave(why, why)
            return
        self.flush()
        self._hang_up("dropped", "your input ended; keep it open, or come back with HELLO name resume=KEY")
        self.dropped_at = self._now()
        if self.table:
            self.table.wake_at = 0  # with no clock, it was not going to look again
        self._on_change(self)

    def _leave(self, reason: str, code: str, text: str = "") -> None:
        self.resumable = False
        self.dismiss(code, text)
        if self.table:
            self.table.leave(self, reason)

    def _hang_up(self, code: str, text: str) -> None:
        peer, self.peer = self.peer, None
        if peer:
            peer.goodbye(code, text)
