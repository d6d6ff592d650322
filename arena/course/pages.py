"""Putting together all that a ladder adds to the viewer."""

from collections.abc import Callable
from functools import partial

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from arena.course.accounts import Accounts
from arena.course.asking import Gate, Line
from arena.course.health import StoreProbe
from arena.course.routes import EntrantRoutes
from arena.course.settings import MOST_UPLOAD_MB
from arena.course.staff import StaffDesk, staff_routes
from arena.course.status import LadderStatus
from arena.results.records.ladder import LadderSettings
from arena.results.store.database import Database
from arena.server.net.sockets import Tls
from arena.web.answers import Json, encode
from arena.web.viewer import PrivatePages

MOST_RECEIVED = 2 * MOST_UPLOAD_MB << 20
"""On one connection, since a refused upload is read to its end."""


def ladder_pages(
    connect: Callable[[], Database],
    settings: LadderSettings,
    assignment: Json,
    status: LadderStatus,
    origins: list[str],
    tls: Tls | None,
    log: Callable[[str], None],
) -> PrivatePages:
    """`connect` opens the database once more."""

    def open_accounts() -> Accounts:
        return Accounts(connect(), settings, assignment["takes_uploads"], status, log)

    async def terms(request: Request) -> Response:
        return Response(encode(assignment), media_type="application/json")

    gate, probe = Gate(origins, tls is not None), Line(StoreProbe(connect(), status, log))
    routes = [
        *EntrantRoutes(open_accounts, settings.upload_mb, log).routes(gate),
        *staff_routes(Line(StaffDesk(connect(), settings, status)), gate),
        Route("/api/assignment", terms),
    ]
    return PrivatePages(routes, origins, MOST_RECEIVED, tls, partial(probe.ask, StoreProbe.passes))
