"""The live stream. The tables are looked at, never listened to, so a spectator adds nothing to the cost of a card.

Every event is the whole of its subject, encoded once. A spectator that misses some loses nothing.
"""

import ipaddress
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from itertools import islice

import trio

from arena.core.bots.house import shark_is_installed
from arena.core.errors import ArenaError
from arena.core.registry import USUAL_LOBBIES
from arena.server.server import Server
from arena.web.answers import Json, RefusalError, about, encode, live_game, table_in_play
from arena.web.play_policy import PlayPolicy
from arena.web.reader import Reader

TICK_SECONDS = 0.25
SECONDS_A_SPECTATOR = 0.02
"""A crowd lengthens the tick, so that fifty messages a second serve any number."""
ARCHIVE_SECONDS = 1.0
HEARTBEAT_SECONDS = 5.0
TABLES_LISTED = 12
WAITING_LISTED = 50
_HEARTBEAT = b"event: beat\ndata: {}\n\n"


class Feed:
    """Samples the arena at each tick, once for all spectators."""

    def __init__(
        self, reader: Reader, server: Server | None, play: PlayPolicy | None, most_spectators: int, facts: Json
    ) -> None:
        """`facts` go out with the arena's state, where there is no server."""
        self._facts = facts
        self._reader, self._server, self._most_spectators = reader, server, most_spectators
        self._offer = server and play and _offer(server, play)
        self._spectators: Counter[int | None] = Counter()
        """How many follow each table, or none."""
        self._stored: Json | None = None
        self._events: dict[int | None, bytes] = {}
        """This tick's event for each table that is followed, and under `None` the arena's."""
        self._tick = trio.Event()
        self._audience = trio.Event()

    async def overview(self) -> Json:
        self._stored = await self._reader.ask(lambda archive: archive.overview())
        return self._with_tables(self._stored)

    def live_game(self, game_id: int) -> Json | None:
        table = self._server.tables.live.get(game_id) if self._server else None
        return live_game(table.public_state()) if table else None

    @contextmanager
    def spectator(self, table: int | None) -> Iterator[None]:
        if self._spectators.total() >= self._most_spectators:
            raise RefusalError(503, f"this viewer has its {self._most_spectators} spectators; try again later")
        self._spectators[table] += 1
        self._audience.set()
        try:
            yield
        finally:
            self._spectators -= Counter([table])

    async def events(self, table: int | None) -> AsyncIterator[bytes]:
        yield b"retry: 1000\n\n"
        sent: list[bytes] = []
        sent_at = trio.current_time()
        while True:
            current = [self._events[subject] for subject in dict.fromkeys([None, table]) if subject in self._events]
            news = b"".join([event for event in current if event not in sent])
            if news or trio.current_time() >= sent_at + HEARTBEAT_SECONDS:
                yield news or _HEARTBEAT
                sent, sent_at = current, trio.current_time()
            await self._tick.wait()

    async def run(self) -> None:
        while True:
            await self._audience.wait()
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._follow_archive)
                while self._spectators:
                    self._look()
                    await trio.sleep(max(TICK_SECONDS, SECONDS_A_SPECTATOR * self._spectators.total()))
                self._audience, self._events = trio.Event(), {}
                nursery.cancel_scope.cancel()
            self._stored = None

    async def _follow_archive(self) -> None:
        while True:
            try:
                self._stored = await self._reader.ask(lambda archive: archive.overview())
            except Exception as error:  # the tables must outlive anything that a damaged database provokes
                problem = str(error) if isinstance(error, ArenaError) else f"cannot read the games: {error!r}"
                self._stored = self._stored and self._stored | {"problem": problem}
            await trio.sleep(ARCHIVE_SECONDS)

    def _look(self) -> None:
        self._events = {
            table: _event("table", self.live_game(table) or {"id": table, "live": False})
            for table in self._spectators
            if table is not None
        }
        if self._stored:
            self._events[None] = _event("arena", self._with_tables(self._stored))
        self._tick.set()
        self._tick = trio.Event()

    def _with_tables(self, stored: Json) -> Json:
        if self._server is None:
            return stored | self._facts
        host, port, tls, fingerprint = self._server.endpoint
        live, lobbies = self._server.tables.live, self._server.seating.lobbies
        server = {
            "host": None if ipaddress.ip_address(host).is_unspecified else host,
            "port": port,
            "tls": bool(tls),
            "fingerprint": fingerprint,
            "playing": len(live),
            "tables": [table_in_play(table) for table in islice(live.values(), TABLES_LISTED)],
            "waiting": lobbies.count_waiting(),
            "lobby": [session.name for session in islice(lobbies.waiting(), WAITING_LISTED)],
            "lobbies": [about(rules) for rules in lobbies.by_rules],
            "play": self._offer,
        }
        return stored | {"server": server}


def _offer(server: Server, play: PlayPolicy) -> Json:
    """What the page may offer a visitor."""
    return {
        "for_anyone": play.for_anyone,
        "guests": server.settings.guests,
        "rule_sets": [about(rules) for rules in dict.fromkeys([*server.settings.lobbies, *USUAL_LOBBIES])],
        "opponents": server.seating.house.names,
        "reviews": shark_is_installed(),
    }


def _event(name: str, data: Json) -> bytes:
    return b"event: %s\ndata: %s\n\n" % (name.encode(), encode(data))
