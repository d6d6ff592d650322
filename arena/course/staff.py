"""What staff may see and do with their token, and its addresses under /api/staff."""

import csv
import io
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

from starlette.requests import Request
from starlette.routing import Route

from arena.contest.versions import files_of
from arena.core.errors import ArenaError
from arena.core.text import printable, spreadsheet_cell
from arena.course import desk, reading
from arena.course.accounts import holder_of
from arena.course.asking import Gate, Line
from arena.course.dossier import Dossier
from arena.course.status import LadderStatus
from arena.people.names import in_latin
from arena.results.records.deadlines import stamp
from arena.results.records.game import moment_of
from arena.results.records.ladder import LadderSettings
from arena.results.store import roster
from arena.results.store.changes import changes_after
from arena.results.store.database import Database, StoreError
from arena.results.store.extensions import deadlines_in
from arena.web.answers import Json, RefusalError

CHANGES_SHOWN = 200


class StaffDesk:
    """For one thread at a time. Each answer is given the staff's name, and the request that it is to."""

    def __init__(self, database: Database, settings: LadderSettings, status: LadderStatus) -> None:
        self._database, self._settings, self._status = database, settings, status

    def answer(self, question: "_Question", request: Request, token: str) -> Json:
        """The only way in."""
        member = holder_of(self._database, token)
        if member.key.lower() not in roster.staff_names(self._database):
            raise RefusalError(403, "this is for staff; their tokens come from `arena roster add NAME --staff`")
        return question(self, member.key, request)

    def overview(self, staff: str, request: Request) -> Json:
        rows = [
            row._asdict() | {"key": member.key, "spelled": in_latin(row.student)}
            for member, row in desk.table(self._database, self._settings)
        ]
        changes = [each._asdict() for each in changes_after(self._database)[::-1][:CHANGES_SHOWN]]
        about = {"name": staff, "deadline": stamp(self._settings.deadline), "queue": len(self._status.places)}
        return about | {"rows": rows, "changes": changes}

    def sheet(self, staff: str, request: Request) -> Json:
        rows = [desk.Row._fields, *(row for _, row in desk.table(self._database, self._settings))]
        csv.writer(text := io.StringIO(), lineterminator="\n").writerows(map(spreadsheet_cell, row) for row in rows)
        return {"csv": text.getvalue()}

    def entrant(self, staff: str, request: Request) -> Json:
        dossier = self._dossier(request)
        return {"latest": dossier.latest, "versions": dossier.rows()}

    def version(self, staff: str, request: Request) -> Json:
        return self._dossier(request).details(request.path_params["number"])

    def file(self, staff: str, request: Request) -> Json:
        files = files_of(self._database, self._dossier(request).numbered(request.path_params["number"]))
        if (path := request.query_params.get("path", "")) not in files:
            raise RefusalError(404, f"this version has no file '{printable(path, 80)}'; give path= one of its files")
        return reading.file_text(files[path].data)

    def comparison(self, staff: str, request: Request) -> Json:
        dossier = self._dossier(request)
        old, new = (files_of(self._database, dossier.numbered(request.path_params[key])) for key in ("old", "number"))
        return {"files": reading.comparison(old, new)}

    def extend(self, staff: str, request: Request) -> Json:
        key = request.query_params.get("key")
        if not (members := [each for each in desk.students_of(self._database) if each.key == key]):
            raise RefusalError(404, "there is no such student; give key= that of a row")
        until = _until(request.query_params.get("until", ""))
        try:
            return {"done": desk.extend(self._database, self._settings, members, until, staff)}
        except StoreError:
            raise
        except ArenaError as error:
            raise RefusalError(409, str(error)) from None

    def _dossier(self, request: Request) -> Dossier:
        name = request.path_params["name"]
        return Dossier(self._database, name, deadlines_in(self._database, self._settings).of(name), self._status)


_Question = Callable[[StaffDesk, str, Request], Json]


def _until(text: str) -> datetime | None:
    if text == "none":
        return None
    with suppress(OverflowError):
        if moment := moment_of(text):
            return moment.astimezone(UTC)
    raise RefusalError(400, "until= takes a time with its zone, such as 2027-01-31T18:00:00Z, or none")


def staff_routes(line: Line[StaffDesk], gate: Gate) -> list[Route]:
    def route(path: str, question: _Question, method: str = "GET") -> Route:
        async def answer(request: Request, token: str) -> Json:
            return await line.ask(StaffDesk.answer, question, request, token)

        return gate.route(f"/api/staff{path}", method, answer)

    version = "/entrants/{name}/versions/{number:int}"
    return [
        route("", StaffDesk.overview),
        route("/sheet", StaffDesk.sheet),
        route("/extension", StaffDesk.extend, "POST"),
        route("/entrants/{name}", StaffDesk.entrant),
        route(version, StaffDesk.version),
        route(version + "/file", StaffDesk.file),
        route(version + "/since/{old:int}", StaffDesk.comparison),
    ]
