"""Bytes to and from one peer, never blocking. The only code that reads or writes a seat's socket or pipes."""

import os
import socket
import ssl
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import inf

from arena.net.reactor import Reactor

READ_SIZE = 16384
"""A whole TLS record, so that nothing stays behind in OpenSSL where epoll cannot see it."""
POLL_READS = 64
LINGER_SECONDS = 2.0
LINGER_BYTES = 1 << 20

_NOT_NOW = (BlockingIOError, InterruptedError, ssl.SSLWantReadError, ssl.SSLWantWriteError)


def _ignore(*_: object) -> None:
    pass


class Link:
    """`send` and `close` never call back, so a caller's state cannot change under it."""

    def __init__(self, reactor: Reactor, ends: socket.socket | tuple[int, int]) -> None:
        """Takes over a socket, or a pair of pipe descriptors to read and to write."""
        self._reactor, self._ends = reactor, ends
        self._read: Callable[[int], bytes]
        self._write: Callable[[bytes], int]
        if isinstance(ends, socket.socket):
            ends.setblocking(False)
            self._descriptor, self._read, self._write = ends.fileno(), ends.recv, ends.send
        else:
            for descriptor in ends:
                os.set_blocking(descriptor, False)
            self._descriptor, self._read, self._write = ends[0], partial(os.read, ends[0]), partial(os.write, ends[1])
        self.on_data: Callable[[bytes], None] = _ignore
        """Gets what arrives, and `b""` once, at the end of input or a reset."""
        self.on_closed: Callable[[], None] = _ignore
        self.backlog = b""
        """What the peer has not yet had room for. Whoever sends keeps this within bounds."""
        self.wake_at = 0.0
        self._close_at = inf
        self._discarded = 0
        self._watched = self._input_over = self.closed = False
        self.resume()

    def pull(self) -> bool:
        """Hand over one read's worth, and say whether there was any."""
        try:
            data = self._read(READ_SIZE)
        except _NOT_NOW:
            return False
        except OSError:
            data = b""
        if not data:
            self.pause()
            self._input_over = True
        self.on_data(data)
        return True

    def poll(self) -> None:
        """Hand over what has arrived, out of turn. In TLS a read gives one record, so one may not be enough."""
        for _ in range(POLL_READS):
            if not (self._watched and self.pull()):
                return

    def send(self, data: bytes) -> None:
        if self.backlog:
            self.backlog += data
            return
        self.backlog = data
        if (writes := self._reactor.writes) is None:
            self._flush()
        else:
            writes.append(self._flush)

    def _flush(self) -> None:
        try:
            self.backlog = self.backlog[self._write(self.backlog) :]
        except _NOT_NOW:
            pass
        except OSError:  # the reading side will find out too, after the lines that came before
            self.backlog = b""
        if self.backlog:
            self._reactor.add_timer(self)
        elif self._close_at < inf:
            self._end_output()

    def pause(self) -> None:
        """Stop reading, so that the peer is slowed."""
        if self._watched:
            self._watched = False
            self._reactor.unwatch(self._descriptor)

    def resume(self) -> None:
        if not (self._watched or self._input_over or self.closed):
            self._watched = True
            self._reactor.watch(self._descriptor, self.pull)

    def close(self) -> None:
        """Deliver what was sent, then close. Closing with input unread would be a reset, and lose the `BYE`."""
        if self._close_at == inf and not self.closed:
            self._close_at = self._reactor.now() + LINGER_SECONDS
            self.on_data = self._discard
            self.resume()
            self._reactor.add_timer(self)
            if not self.backlog:
                self._end_output()

    def abort(self) -> None:
        if self.closed:
            return
        self.pause()
        self.closed = True
        self._flush()
        self._reactor.remove_timer(self)
        self._write, self.backlog, self.on_data = len, b"", _ignore
        if isinstance(self._ends, socket.socket):
            self._ends.close()
        else:
            for descriptor in set(self._ends) - {-1}:
                os.close(descriptor)
        on_closed, self.on_closed = self.on_closed, _ignore
        on_closed()

    def wake(self, now: float) -> None:
        if self.backlog:
            self._flush()
        if now >= self._close_at or (self._close_at < inf and self._input_over and not self.backlog):
            self.abort()
        elif not self.backlog and self._close_at == inf:
            self._reactor.remove_timer(self)

    def _end_output(self) -> None:
        if self._write is len:
            return
        self._write = len
        if isinstance(self._ends, socket.socket):
            if isinstance(self._ends, ssl.SSLSocket):
                with suppress(OSError):  # this sends close_notify, and then fails rather than wait for the peer's
                    self._ends.unwrap()
            with suppress(OSError):
                self._ends.shutdown(socket.SHUT_WR)
        else:
            os.close(self._ends[1])
            self._ends = (self._ends[0], -1)

    def _discard(self, data: bytes) -> None:
        self._discarded += len(data)
        if self._discarded > LINGER_BYTES:
            self.pause()
