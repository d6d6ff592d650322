"""A link that carries the lines in WebSocket frames, and the share of the time that all such links get.

The reactor reads and writes the socket itself, so a clock means the same here as on TCP.
"""

import socket
from collections.abc import Callable
from math import inf

from wsproto.connection import Connection, ConnectionState, ConnectionType
from wsproto.events import CloseConnection, Event, Message, Ping, TextMessage
from wsproto.frame_protocol import CloseReason

from arena.server.net.link import POLL_READS, Link, LinkState
from arena.server.net.reactor import Reactor

READ_SIZE = 2048
SHARE = 0.2
BURST_SECONDS = 0.5
"""This much work may be done at once after a quiet spell."""
CONNECTION_SECONDS = 0.01
"""What each new link is charged, for its HTTP handshake and its end, which are no part of any read."""
PING_SECONDS = 20.0
"""A proxy closes a connection that is silent for long: nginx, after a minute."""
QUIET_SECONDS = 1800.0
"""A link on which no line has passed either way for this long has its input ended."""
MOST_STRAY_FRAMES = 1000
"""Pings, pongs and parts of messages, between two lines of ours."""
_PING_IN_TEXT = TextMessage("PING")
"""A page cannot send or see a real ping. This one is no line, so it keeps no idle connection open."""


class TimeShare:
    """Keeps its links to `SHARE` of the time between them. Once that is used up, they are read in turn."""

    def __init__(self, reactor: Reactor) -> None:
        self.wake_at = -inf
        self._reactor = reactor
        self._queue: dict[WebSocketLink, None] = {}

    def charge(self, seconds: float) -> None:
        self.wake_at = max(self.wake_at, self._reactor.now() - BURST_SECONDS / SHARE) + seconds / SHARE

    def serve(self, link: "WebSocketLink") -> bool:
        if not self._queue and self._reactor.now() >= self.wake_at:
            return link.read()
        link.pause()
        self._queue[link] = None
        self._reactor.add_timer(self)
        return False

    def wake(self, now: float) -> None:
        while self._queue and self._reactor.now() >= self.wake_at:
            del self._queue[link := next(iter(self._queue))]
            link.resume()
            try:
                link.read()
            except Exception as error:  # the others in the queue must not be left paused
                self._reactor.on_error(error)
        if not self._queue:
            self._reactor.remove_timer(self)


class WebSocketLink(Link):
    """Each line goes out as one text message. A message that comes in is one line or more, and needs no newline."""

    def __init__(
        self, reactor: Reactor, sock: socket.socket, share: TimeShare, on_closed: Callable[[Link], None]
    ) -> None:
        """Takes over a socket on which the HTTP handshake is done."""
        super().__init__(reactor, sock, on_closed)
        self._read = lambda _: sock.recv(READ_SIZE)
        self._share, self._frames = share, Connection(ConnectionType.SERVER)
        self._on_lines: Callable[[bytes], None] = self._on_data
        self._close_code: int = CloseReason.NORMAL_CLOSURE
        self._stray_frames = 0
        self._between_lines = False
        self._last_line_at = reactor.now()
        share.charge(CONNECTION_SECONDS)
        reactor.add_timer(_KeepAlive(reactor, self))

    def deliver_to(self, on_data: Callable[[bytes], None]) -> None:
        self._on_lines = on_data
        super().deliver_to(self._unframe)

    def pull(self) -> bool:
        return self._share.serve(self)

    def poll(self) -> None:
        """It does not wait for its turn, since an answer that has arrived is never late."""
        for _ in range(POLL_READS):
            if not self.read():
                return

    def read(self) -> bool:
        """Hand over one read's worth now, and charge for all the play that it sets off."""
        if self._input_over or self.state is LinkState.CLOSED:
            return False
        began = self._reactor.now()
        try:
            return super().pull()
        finally:
            self._share.charge(self._reactor.now() - began)

    def send(self, data: bytes) -> None:
        self._stray_frames, self._last_line_at = 0, self._reactor.now()
        self._send_frames(*(TextMessage(line.decode()) for line in data.splitlines()))

    def close(self) -> None:
        if self._frames.state in (ConnectionState.OPEN, ConnectionState.REMOTE_CLOSING):
            super().send(self._frames.send(CloseConnection(self._close_code)))
        super().close()

    def keep_alive(self, now: float) -> None:
        if now >= self._last_line_at + QUIET_SECONDS:
            self._end_input(CloseReason.GOING_AWAY)
        else:
            self._send_frames(Ping())

    def _send_frames(self, *events: Event) -> None:
        if self._frames.state is ConnectionState.OPEN:
            super().send(b"".join(map(self._frames.send, events)))

    def _unframe(self, data: bytes) -> None:
        if not data:
            self._on_lines(b"")
            return
        self._frames.receive_data(data)
        for event in self._frames.events():
            if isinstance(event, CloseConnection):  # the peer's own, or what a broken frame comes to
                self._end_input(event.code)
            elif event == _PING_IN_TEXT:
                self._send_frames(TextMessage("PONG"))
            elif isinstance(event, Message):
                self._hand_over(
                    event.data.encode() if isinstance(event.data, str) else bytes(event.data), event.message_finished
                )
            elif isinstance(event, Ping):
                self._send_frames(event.response())
            self._stray_frames += event == _PING_IN_TEXT or not (isinstance(event, Message) and event.message_finished)
            if self._stray_frames > MOST_STRAY_FRAMES:
                self._end_input(CloseReason.POLICY_VIOLATION)
            if self._input_over or self.state is not LinkState.OPEN:
                return

    def _hand_over(self, data: bytes, ends_message: bool) -> None:
        if data:
            self._between_lines = data.endswith(b"\n")
        if ends_message:
            data += b"" if self._between_lines else b"\n"
            self._between_lines, self._last_line_at = False, self._reactor.now()
        if data:
            self._on_lines(data)

    def _end_input(self, code: int) -> None:
        if self.state is LinkState.OPEN and not self._input_over:
            self.pause()
            self._input_over, self._close_code = True, code
            self._on_lines(b"")


class _KeepAlive:
    """One link's second timer. Its first is for its backlog."""

    def __init__(self, reactor: Reactor, link: WebSocketLink) -> None:
        self.wake_at = reactor.now() + PING_SECONDS
        self._reactor, self._link = reactor, link

    def wake(self, now: float) -> None:
        self.wake_at = now + PING_SECONDS
        if self._link.state is LinkState.OPEN:
            self._link.keep_alive(now)
        else:
            self._reactor.remove_timer(self)
