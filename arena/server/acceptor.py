"""Accepting connections, turning away those past a limit, and shaking hands in TLS."""

import socket
import ssl
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import trio

from arena.core.protocol import notices
from arena.server.admission import HELLO_SECONDS
from arena.server.log import Log
from arena.server.net.link import Link
from arena.server.net.reactor import Reactor
from arena.server.net.sockets import PER_ADDRESS, Tls, is_loopback
from arena.server.net.websocket import TimeShare, WebSocketLink
from arena.server.session import Caller, Goodbye
from arena.server.visitors import VisitorCount

BATCH = 32
"""How many are accepted before the tables get a turn."""
MOST_REFUSED = 8
"""How many refused connections are held open at once, so that their `BYE` is not lost in a reset."""
PLAIN_SECONDS = 1.0
"""Where a port takes both, a client that is silent so long is taken to wait for the greeting, with no TLS."""
_TLS_HANDSHAKE = b"\x16"
_ONLY_TLS = (
    "this server speaks only TLS; use the organiser's whole address, with any #sha256= part (which needs a later arena "
    "than 2.0.0), or else --tls, or --trust and its certificate"
)


class Acceptor:
    """Turns each connection into a link for `on_link`, and counts them until they close."""

    def __init__(
        self,
        reactor: Reactor,
        sock: socket.socket,
        tls: Tls | None,
        capacity: int,
        log: Log,
        on_link: Callable[[Link, Caller], None],
        allow_plain: bool = False,
    ) -> None:
        self.links: set[Link] = set()
        self.wake_at = 0.0
        self._reactor, self._socket, self._tls, self._capacity = reactor, sock, tls, capacity
        self._log, self._on_link, self._allow_plain = log, on_link, allow_plain
        self._by_host: Counter[str] = Counter()
        self._count = 0
        self._visitors, self._visitors_time = VisitorCount(capacity), TimeShare(reactor)
        self._watching = False
        sock.setblocking(False)
        self.wake(0)

    def stop(self) -> None:
        self._reactor.remove_timer(self)
        if self._watching:
            self._watching = False
            self._reactor.unwatch(self._socket.fileno())

    def wake(self, now: float) -> None:
        self._reactor.remove_timer(self)
        self._watching = True
        self._reactor.watch(self._socket.fileno(), self._accept)

    def _accept(self) -> None:
        for _ in range(BATCH):
            try:
                sock, (host, *_) = self._socket.accept()
            except BlockingIOError:
                return
            except ConnectionError:  # it gave up while it was queued
                continue
            except OSError as error:
                self._log(f"cannot accept a connection: {error.strerror}; trying again in a second")
                self.stop()
                self.wake_at = self._reactor.now() + 1
                self._reactor.add_timer(self)
                return
            self.admit(sock, Caller(host, is_exposed=not (self._tls or is_loopback(host))))

    def admit(self, sock: socket.socket, caller: Caller) -> None:
        """Take a connection from the listening socket, or a visitor's once the viewer has made it a WebSocket."""
        caller = caller._replace(is_exposed=caller.is_exposed and not self._allow_plain)
        with suppress(OSError):
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            sock.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        host, refusal = caller.host, self._visitors.refusal(caller)
        hurried = self._visitors.refusal(caller, MOST_REFUSED) is not None
        self._visitors.add(caller, 1)
        self._count += 1
        self._by_host[host] += 1
        if self._count > self._capacity:
            refusal = "busy", f"this server holds {self._capacity} connections at most; try again later"
        elif self._by_host[host] > PER_ADDRESS and not is_loopback(host):
            refusal = "busy", f"one address may hold {PER_ADDRESS} connections at most; close some"
        hurried |= bool(refusal) and (
            self._count > self._capacity + MOST_REFUSED or self._by_host[host] > PER_ADDRESS + MOST_REFUSED
        )
        if self._tls and not (hurried or caller.is_visitor):
            self._reactor.spawn(partial(self._shake_hands, self._tls.context, sock, caller, refusal))
        else:
            link = self._open(sock, caller, refusal)
            if hurried:
                link.poll()
                link.abort()

    def _open(self, sock: socket.socket, caller: Caller, refusal: Goodbye | None) -> Link:
        reactor, release = self._reactor, partial(self._release, caller)
        if caller.is_visitor:
            link: Link = WebSocketLink(reactor, sock, self._visitors_time, release)
        else:
            link = Link(reactor, sock, release)
        self.links.add(link)
        if refusal:
            self._log(f"{caller.host} was turned away: {refusal[1]}")
            link.send((notices.GREETING + notices.bye(*refusal)).encode())
            link.close()
        else:
            self._on_link(link, caller)
        return link

    def _release(self, caller: Caller, link: Link | None = None) -> None:
        if link:
            self.links.remove(link)
        self._count -= 1
        self._visitors.add(caller, -1)
        self._by_host[host := caller.host] -= 1
        if not self._by_host[host]:
            del self._by_host[host]

    async def _shake_hands(
        self, context: ssl.SSLContext, sock: socket.socket, caller: Caller, refusal: Goodbye | None
    ) -> None:
        deadline = trio.current_time() + (1 if refusal else HELLO_SECONDS)
        opened = False
        try:
            sock.setblocking(False)
            with trio.move_on_at(trio.current_time() + PLAIN_SECONDS if self._allow_plain else deadline) as silence:
                await trio.lowlevel.wait_readable(sock)
            if silence.cancelled_caught or sock.recv(1, socket.MSG_PEEK) != _TLS_HANDSHAKE:
                refusal = refusal if self._allow_plain else ("tls", _ONLY_TLS)
            else:
                sock = secure = context.wrap_socket(sock, server_side=True, do_handshake_on_connect=False)
                with trio.fail_at(deadline):
                    await _handshake(secure)
            opened = True
            self._open(sock, caller, refusal)
        except (OSError, trio.TooSlowError) as error:
            reason = getattr(error, "reason", None) or "it went quiet"
            self._log(f"{caller.host} did not finish the TLS handshake ({reason})")
        finally:
            if not opened:
                sock.close()
                self._release(caller)


async def _handshake(sock: ssl.SSLSocket) -> None:
    while True:
        try:
            return sock.do_handshake()
        except ssl.SSLWantReadError:
            await trio.lowlevel.wait_readable(sock)
        except ssl.SSLWantWriteError:
            await trio.lowlevel.wait_writable(sock)
