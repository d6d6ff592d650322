"""`/healthz` and `/metrics`, for whatever watches over a server. Neither names a bot or a path."""

from collections.abc import Awaitable, Callable, Iterator
from typing import TYPE_CHECKING

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from arena.core.errors import ArenaError
from arena.server.server import Server
from arena.web.reader import Reader

if TYPE_CHECKING:
    from prometheus_client import Metric


class Monitoring:
    """Answers for a server, for a ladder or, under `arena watch`, for the viewer alone."""

    def __init__(self, reader: Reader, server: Server | None, can_store: Callable[[], Awaitable[bool]] | None) -> None:
        self._reader, self._server = reader, server
        self._can_store = server.tables.recorder.is_healthy if server else can_store
        self._healthy = True

    async def health(self, request: Request) -> Response:
        if await self._check():
            return PlainTextResponse("ok\n")
        problem = "games cannot be stored; the log says why" if self._can_store else "the database cannot be read"
        return PlainTextResponse(f"{problem}\n", 503)

    async def metrics(self, request: Request) -> Response:
        from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest

        await self._check()
        registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        registry.register(self)  # type: ignore[arg-type, unused-ignore]
        return Response(generate_latest(registry), media_type="text/plain; version=0.0.4")

    async def _check(self) -> bool:
        if self._can_store:
            self._healthy = await self._can_store()
            return self._healthy
        try:
            await self._reader.ask(lambda archive: archive.overview())
            self._healthy = True
        except ArenaError:
            self._healthy = False
        return self._healthy

    def collect(self) -> Iterator["Metric"]:
        from prometheus_client.core import CounterMetricFamily as Counter
        from prometheus_client.core import GaugeMetricFamily as Gauge

        yield Gauge("arena_healthy", "1 while /healthz passes.", self._healthy)
        if self._server is None:
            return
        tables, lobbies = self._server.tables, self._server.seating.lobbies
        yield Gauge("arena_bots", "Bots that are connected or hold a seat.", self._server.sessions.active)
        yield Gauge("arena_bots_capacity", "How many bots the server can hold.", self._server.capacity)
        yield Gauge("arena_lobby_waiting", "Bots that wait for a lobby's next draw.", lobbies.count_waiting())
        yield Gauge("arena_tables", "Games in play.", len(tables.live))
        yield Gauge("arena_games_unstored", "Finished games that wait to be stored.", len(tables.recorder.waiting))
        yield Counter("arena_games", "Games stored since the start.", tables.counts["games"])
        yield Counter("arena_games_abandoned", "Games that were not played to their end.", tables.counts["abandoned"])
        yield Counter("arena_faults", "Time-outs and illegal cards.", tables.counts["faults"])
        yield Counter("arena_forfeits", "Seats that forfeited a stored game.", tables.counts["forfeits"])
        yield Counter("arena_errors", "Unexpected errors of the server's own.", tables.counts["errors"])
