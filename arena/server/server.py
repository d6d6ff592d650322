"""Putting a server together, and taking it down in good order."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial

import trio

from arena.client.connection import Endpoint
from arena.core.deals import new_secret
from arena.core.system import raise_descriptor_limit
from arena.core.text import listed
from arena.results.store import roster
from arena.results.store.database import BUSY_SECONDS, Database
from arena.results.store.runs import start_run
from arena.results.store.writer import sole_writer
from arena.server.acceptor import Acceptor
from arena.server.access import Access, obey_kicks
from arena.server.admission import Handshakes, Sessions
from arena.server.certificate import own_tls
from arena.server.game_end import end_games
from arena.server.house import OwnBots
from arena.server.log import Log
from arena.server.net.reactor import TICK, open_reactor
from arena.server.net.sockets import given_tls, is_loopback, listen, public_name
from arena.server.referee import RefereeService
from arena.server.seating import Seating
from arena.server.settings import Settings
from arena.server.tables import Tables

MOST_BOTS = 50_000


@dataclass(frozen=True)
class Server:
    """The parts of a running server, for the viewer and the commands to look at."""

    endpoint: Endpoint
    settings: Settings
    tables: Tables
    seating: Seating
    sessions: Sessions
    acceptor: Acceptor
    capacity: int
    """How many bots it can hold."""
    spare_descriptors: int
    """How many more connections the process can afford, for a viewer."""


@asynccontextmanager
async def open_server(settings: Settings, log: Log, own_bots: OwnBots | None = None) -> AsyncIterator[Server]:
    tls = given_tls(settings.certificate, settings.key)
    descriptors = raise_descriptor_limit(MOST_BOTS + 1000)
    reserve = max(32, min(descriptors // 4, 1000))
    capacity = max(4, descriptors - reserve)
    with (
        listen(settings.host, settings.port) as sock,
        sole_writer(settings.db) as writer,
        Database(settings.db) as reader,
    ):
        reader.query("PRAGMA busy_timeout = 50")  # it is read on the event loop
        stated = {"move_ms": settings.move_ms, "bank_ms": settings.bank_ms, "guests": settings.guests}
        run = start_run(writer, "serve", new_secret(settings.seed), stated)
        host, port, *_ = sock.getsockname()
        if not (tls or is_loopback(host)) and (roster.in_force(reader) or settings.allow_plain):
            tls = own_tls(writer)
        endpoint = Endpoint(host, port, tls is not None, tls.fingerprint if tls else None)
        log(f"room for {capacity:,} bots; games go to {settings.db}")
        log(f"lobbies: {'; '.join(rules.title for rules in settings.lobbies)}")
        if not is_loopback(endpoint.host) and not roster.in_force(reader):
            log("warning: with no roster, anyone who can reach this port can play under any name; see `arena roster`")
        if settings.allow_plain:
            log("warning: with --allow-plain, anyone on the network can read the token of a bot that uses no TLS")
        if endpoint.fingerprint:
            log(f"entrants use this address: {endpoint._replace(host=public_name(host)).address}")
        async with open_reactor(may_spin=True) as reactor:
            tables, access = Tables(reactor, settings, writer, run, log), Access(reader, settings)
            seating = Seating(reactor, settings, tables, access, own_bots or {})
            sessions = Sessions(reactor, settings, access, seating, capacity, log)
            referee = RefereeService(reactor, lambda: bool(tables.live))
            handshakes = Handshakes(reactor, sessions, referee, log, settings.log_wire)
            reactor.on_error = tables.log_error
            reactor.spawn(partial(end_games, tables, sessions))
            reactor.spawn(partial(obey_kicks, reader, tables.recorder, sessions.kick))
            acceptor = Acceptor(reactor, sock, tls, capacity, log, handshakes.greet, settings.allow_plain)
            try:
                yield Server(endpoint, settings, tables, seating, sessions, acceptor, capacity, max(0, reserve - 32))
                await _close(acceptor, handshakes, sessions, tables, log)
            finally:
                acceptor.stop()
                for link in list(acceptor.links):
                    link.abort()


async def _close(acceptor: Acceptor, handshakes: Handshakes, sessions: Sessions, tables: Tables, log: Log) -> None:
    """Store and announce the games that are over. Those in play are abandoned, and leave no record."""
    acceptor.stop()
    tables.start_no_more()
    with trio.move_on_after(BUSY_SECONDS + 1):
        while tables.recorder.waiting:
            await trio.sleep(TICK)
    if held := [str(game.id) for game in tables.recorder.waiting]:
        log(f"stopping; finished games that could not be stored, had no END, and are lost: {listed(held, 20)}")
    if unfinished := len(tables.live) - len(held):
        log(f"stopping; games that had not ended, and are not kept: {unfinished}")
    for table in tables.live.values():
        table.close()
    goodbye = "shutdown", "the server is stopping"
    sessions.close(goodbye)
    handshakes.close(goodbye)
    await tables.recorder.release_ids()
    with trio.move_on_after(0.5):
        while acceptor.links:
            await trio.sleep(TICK)
