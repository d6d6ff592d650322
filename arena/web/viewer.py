"""Putting the viewer together, beside a server or over a database alone."""

import ipaddress
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import trio
from starlette.routing import Route

from arena.client.connection import Endpoint
from arena.core.protocol.lines import FINGERPRINT_MARK
from arena.core.system import raise_descriptor_limit
from arena.results.store.database import Database
from arena.results.store.games import last_id
from arena.server.log import Log
from arena.server.net.sockets import PortInUseError, Tls, is_loopback, listen, public_name
from arena.server.server import Server
from arena.web.answers import Json
from arena.web.connections import MOST_RECEIVED, check_hypercorn, serve_connections
from arena.web.feed import Feed
from arena.web.guard import Guard
from arena.web.monitoring import Monitoring
from arena.web.play_policy import PlayPolicy
from arena.web.reader import Reader
from arena.web.reviews import Reviews
from arena.web.routes import application
from arena.web.upgrade import Upgrader

DEFAULT_PORT = 2627
MOST_CONNECTIONS = 900
FEWEST_CONNECTIONS = 8
"""What one browser needs, however short of descriptors the process is."""
WARM_UP_SECONDS = 3.0
"""This long may go on making the first page as quick as the rest."""
WARM_UP_GAMES = 10_000
"""A server with fewer starts at once, and loads nothing for the viewer until someone looks."""
_OWN_DESCRIPTORS = 32
_FLAGS = ("--web-host", "--web-port")
_THIS_MACHINE = PlayPolicy()


class PrivatePages(NamedTuple):
    """What a ladder adds to the viewer."""

    routes: Sequence[Route]
    origins: Sequence[str]
    most_received: int
    """On one connection."""
    tls: Tls | None
    can_store: Callable[[], Awaitable[bool]]


@asynccontextmanager
async def open_viewer(
    db: Path,
    host: str,
    port: int | None,
    log: Log,
    server: Server | None = None,
    play: PlayPolicy | None = _THIS_MACHINE,
    pages: PrivatePages | None = None,
) -> AsyncIterator[str]:
    """Serve the viewer, and give its URL. With no `port` it takes the usual one, or any if that is in use."""
    play, tls = play if server else None, pages.tls if pages else None
    fingerprint = tls.fingerprint if tls else None
    await check_hypercorn()
    if server:
        spare = server.spare_descriptors
    else:
        spare = raise_descriptor_limit(MOST_CONNECTIONS + _OWN_DESCRIPTORS) - _OWN_DESCRIPTORS
    connections = max(FEWEST_CONNECTIONS, min(spare, MOST_CONNECTIONS))
    with Database(db) as database, _listen(host, port, log) as sock:
        bound, port, *_ = sock.getsockname()
        private = is_loopback(bound)
        if not private:
            log(f"the viewer is open to all who can reach {Endpoint(bound, port)}")
        pinned = f"{FINGERPRINT_MARK}{fingerprint}" if fingerprint else ""
        if pinned:
            log(f"entrants use this address: https://{Endpoint(public_name(bound), port)}/{pinned}")
        if play and play.for_anyone:
            log("all who can reach the viewer may play there, at unrated tables or as bots")
        elif play and not private:
            log("only browsers on this machine may play there; --play lets the others")
        if ipaddress.ip_address(bound).is_unspecified:  # browsers refuse such an address
            bound = "::1" if ":" in bound else "127.0.0.1"
        reader = Reader(database, beside_tables=server is not None)
        facts: Json = {"accounts": pages is not None} | ({"fingerprint": fingerprint} if fingerprint else {})
        feed, reviews = Feed(reader, server, play, connections * 2 // 3, facts), Reviews(log)
        origins = pages.origins if pages else play.origins if play else ()
        names = [host, *(str(urlsplit(origin).hostname) for origin in origins)]
        monitoring = Monitoring(reader, server, pages.can_store if pages else None)
        routes = application(reader, feed, monitoring, reviews, play, pages.routes if pages else ())
        app = Guard(routes, names if private else None, log)
        async with trio.open_nursery() as nursery:
            upgrader, most_received = Upgrader(server, play, app, log), pages.most_received if pages else MOST_RECEIVED
            context = tls.context if tls else None
            nursery.start_soon(serve_connections, sock, app, upgrader, connections, log, most_received, context)
            nursery.start_soon(reviews.run)
            nursery.start_soon(feed.run)
            if server is None or last_id(database) >= WARM_UP_GAMES:
                with trio.move_on_after(WARM_UP_SECONDS):
                    await reader.warm_up()
            yield f"{'https' if tls else 'http'}://{Endpoint(bound, port)}/{pinned}"
            nursery.cancel_scope.cancel()


def _listen(host: str, port: int | None, log: Log) -> socket.socket:
    try:
        return listen(host, DEFAULT_PORT if port is None else port, _FLAGS)
    except PortInUseError:
        if port is not None:
            raise
    log(f"port {DEFAULT_PORT} is in use, so the viewer takes another")
    return listen(host, 0, _FLAGS)
