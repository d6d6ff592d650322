"""Bytes to and from one peer, never blocking. The only code that reads or writes a seat's socket or pipes."""

import os
import socket
import ssl
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from functools import partial

from arena.server.net.reactor import Reactor

READ_SIZE = 16384
"""A whole TLS record, so that nothing stays behind in OpenSSL where epoll cannot see it."""
SHORT_READ = 448
"""Until one is filled. Python has memory at hand for so much, and would have to ask `malloc` for more."""
POLL_READS = 64
LINGER_SECONDS = 2.0
LINGER_BYTES = 1 << 20

_NOT_NOW = (BlockingIOError, InterruptedError, ssl.SSLWantReadError, ssl.SSLWantWriteError)


def _ignore(*_: object) -> None:
    pass


class LinkState(Enum):
    """How far a link is through closing. It only ever moves down this list, and `abort` skips to the end."""

    OPEN = auto()
    DRAINING = auto()
    """`close` has been called. The backlog is still being written, and what arrives is thrown away."""
    LINGERING = auto()
    """All has been written and the output is shut. The peer is given a moment to close its own."""
    CLOSED = auto()


_OPEN = LinkState.OPEN  # looking a member up in its class is slow in Python 3.11, and this is done for each card


class Link:
    """A socket or a pair of pipes. `send` and `close` never call back, so a caller's state cannot change under it."""

    __slots__ = (
        "_close_at", "_descriptor", "_discarded", "_ends", "_input_over", "_on_closed", "_on_data", "_reactor", "_read",
        "_size", "_watched", "_write", "backlog", "state", "wake_at",
    )  # fmt: skip

    def __init__(
        self, reactor: Reactor, ends: socket.socket | tuple[int, int], on_closed: Callable[["Link"], None] = _ignore
    ) -> None:
        """Takes over a socket, or a pair of pipe descriptors to read and to write."""
        self._reactor, self._ends, self._on_closed = reactor, ends, on_closed
        self._read: Callable[[int], bytes]
        self._write: Callable[[bytes], int]
        if isinstance(ends, socket.socket):
            ends.setblocking(False)
            self._descriptor, self._read, self._write = ends.fileno(), ends.recv, ends.send
        else:
            for descriptor in ends:
                os.set_blocking(descriptor, False)
            self._descriptor, self._read, self._write = ends[0], partial(os.read, ends[0]), partial(os.write, ends[1])
        self.state = LinkState.OPEN
        self.backlog = b""
        """What the peer has not yet had room for. Whoever sends keeps this within bounds."""
        self.wake_at = self._close_at = 0.0
        self._on_data: Callable[[bytes], None] = _ignore
        self._size = READ_SIZE if isinstance(ends, ssl.SSLSocket) else SHORT_READ
        self._discarded = 0
        self._watched = self._input_over = False
        self.resume()

    def deliver_to(self, on_data: Callable[[bytes], None]) -> None:
        """It gets what arrives from now on, and `b""` once, at the end of input or a reset."""
        if self.state is _OPEN:
            self._on_data = on_data

    def pull(self) -> bool:
        """Hand over one read's worth, and say whether there was any."""
        read, on_data = self._read, self._on_data  # CPython 3.11 is slow to call what a slot holds directly
        try:
            data = read(self._size)
        except _NOT_NOW:
            return False
        except OSError:
            data = b""
        if len(data) == SHORT_READ:
            self._size = READ_SIZE
        elif not data:
            self.pause()
            self._input_over = True
        on_data(data)
        return True

    def poll(self) -> None:
        """Hand over what has arrived, out of turn. In TLS a read gives one record, so one may not be enough."""
        for _ in range(POLL_READS):
            if not (self._watched and self.pull()):
                return

    def send(self, data: bytes) -> None:
        """Nothing is sent after `close`."""
        if self.state is not _OPEN:
            return
        if self.backlog:
            self.backlog += data
        elif (writes := self._reactor.writes) is not None:
            self.backlog = data
            writes.links.append(self)
        else:
            try:
                if (sent := self._write(data)) == len(data):
                    return
            except OSError:  # `flush` will meet the same, and knows what each kind means
                sent = 0
            self.backlog = data[sent:]
            self.flush()

    def pause(self) -> None:
        """Stop reading, so that the peer is slowed."""
        if self._watched:
            self._watched = False
            self._reactor.unwatch(self._descriptor)

    def resume(self) -> None:
        if not (self._watched or self._input_over or self.state is LinkState.CLOSED):
            self._watched = True
            self._reactor.watch(self._descriptor, self.pull)

    def close(self) -> None:
        """Deliver what was sent, then close. Closing with input unread would be a reset, and lose the `BYE`."""
        self._become(LinkState.DRAINING)

    def abort(self) -> None:
        self.flush()
        self._become(LinkState.CLOSED)

    def wake(self, now: float) -> None:
        self.flush()
        if self.state is _OPEN:
            if not self.backlog:
                self._reactor.remove_timer(self)
        elif now >= self._close_at or (self.state is LinkState.LINGERING and self._input_over):
            self._become(LinkState.CLOSED)

    def flush(self) -> None:
        """Write what the peer has room for."""
        if not (data := self.backlog):  # a write that the reactor put off may come after the link has closed
            return
        write = self._write
        try:
            if (sent := write(data)) == len(data) and self.state is _OPEN:
                self.backlog = b""
                return
            self.backlog = data[sent:]
        except _NOT_NOW:
            pass
        except OSError:  # the reading side will find out too, after the lines that came before
            self.backlog = b""
        if self.backlog:
            self._reactor.add_timer(self)
        elif self.state is not _OPEN:
            self._become(LinkState.LINGERING)

    def _become(self, state: LinkState) -> None:
        """The one place where the state changes."""
        if state.value <= self.state.value:
            return
        self.state = state
        if state is LinkState.DRAINING:
            self._on_data, self._close_at = self._discard, self._reactor.now() + LINGER_SECONDS
            self.resume()
            self._reactor.add_timer(self)
            if not self.backlog:
                self._become(LinkState.LINGERING)
        elif state is LinkState.LINGERING:
            self._shut_output()
        else:
            self.pause()
            self._reactor.remove_timer(self)
            self.backlog, self._on_data = b"", _ignore
            self._release()
            self._on_closed(self)

    def _shut_output(self) -> None:
        if isinstance(self._ends, socket.socket):
            if isinstance(self._ends, ssl.SSLSocket):
                with suppress(OSError):  # this sends close_notify, and then fails rather than wait for the peer's
                    self._ends.unwrap()
            with suppress(OSError):
                self._ends.shutdown(socket.SHUT_WR)
        else:
            os.close(self._ends[1])
            self._ends = (self._ends[0], -1)

    def _release(self) -> None:
        if isinstance(self._ends, socket.socket):
            self._ends.close()
        else:
            for descriptor in set(self._ends) - {-1}:
                os.close(descriptor)

    def _discard(self, data: bytes) -> None:
        self._discarded += len(data)
        if self._discarded > LINGER_BYTES:
            self.pause()
