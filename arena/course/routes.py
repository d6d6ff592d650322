"""The addresses under /api/me, where an entrant hands in and sees what is theirs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO

import trio
from starlette.requests import Request
from starlette.routing import Route

from arena.contest.collect.archives import RefusedError, file_member
from arena.core.errors import ArenaError
from arena.course.accounts import Accounts
from arena.course.asking import Gate, Line
from arena.course.uploads import read_upload
from arena.launch.cache import temporary_folder
from arena.results.records.deadlines import in_utc
from arena.results.records.game import timestamp
from arena.web.answers import Json, RefusalError

LONGEST_FILE_NAME = 200
UPLOADS_AT_ONCE = 8
"""Of one entrant. One that has stalled holds up no other."""
_NOT_STORED = (
    "the ladder cannot store anything just now, so this is not handed in. Its log has the time of your try; "
    "tell the organiser, and try again"
)


class EntrantRoutes:
    """Uploads are let in, and then stored, by `Accounts` of their own, so neither waits for those who only look."""

    def __init__(self, open_accounts: Callable[[], Accounts], upload_mb: int, log: Callable[[str], None]) -> None:
        self._door, self._storing, self._looking = (Line(open_accounts()) for _ in range(3))
        self._upload_mb, self._log = upload_mb, log
        self._unpacking = trio.CapacityLimiter(2)
        self._receiving = Counter[str]()
        self._turns = defaultdict[str, trio.StrictFIFOLock](trio.StrictFIFOLock)
        """An entrant's changes are stored in the order that they arrived, and take one place in each line."""

    def routes(self, gate: Gate) -> list[Route]:
        return [
            gate.route("/api/me", "GET", self._me),
            gate.route("/api/me/alias", "POST", self._rename),
            gate.route("/api/me/versions", "POST", self._hand_in, 202),
            gate.route("/api/me/versions/{number:int}", "GET", self._version),
            gate.route("/api/me/versions/{number:int}/restore", "POST", self._restore),
        ]

    async def _me(self, request: Request, token: str) -> Json:
        return await self._looking.ask(Accounts.overview, token)

    async def _version(self, request: Request, token: str) -> Json:
        return await self._looking.ask(Accounts.version, token, request.path_params["number"])

    async def _restore(self, request: Request, token: str) -> Json:
        at, owner = timestamp(), await self._door.ask(Accounts.admit, token, None)
        with self._logging_refusal(owner, "return to an earlier version", at):
            async with self._turns[owner]:
                return await self._storing.ask(Accounts.restore, token, request.path_params["number"], at)

    async def _rename(self, request: Request, token: str) -> Json:
        at, owner = timestamp(), await self._door.ask(Accounts.admit, token, None)
        with self._logging_refusal(owner, "change of name", at):
            return await self._storing.ask(Accounts.rename, token, request.query_params.get("name", ""), at)

    async def _hand_in(self, request: Request, token: str) -> Json:
        began, owner = timestamp(), await self._door.ask(Accounts.admit, token, request.query_params.get("name"))
        with self._logging_refusal(owner, "upload", began), self._one_of_few(owner), temporary_folder() as place:
            await self._door.ask(Accounts.check_open, owner, began)
            if not 0 < len(name := request.query_params.get("file", "")) <= LONGEST_FILE_NAME:
                raise RefusalError(400, f"file= takes the file's name, of up to {LONGEST_FILE_NAME} characters")
            with (path := place / "upload").open("wb") as file:
                await _receive(request, file, self._upload_mb)
            at, upload = timestamp(), file_member(name, path)
            async with self._turns[owner]:
                try:
                    entry, notes = await trio.to_thread.run_sync(read_upload, owner, upload, limiter=self._unpacking)
                except RefusedError as error:
                    raise RefusalError(422, str(error)) from None
                return await self._storing.ask(Accounts.hand_in, token, entry, notes, at)

    @contextmanager
    def _one_of_few(self, owner: str) -> Iterator[None]:
        if self._receiving[owner] >= UPLOADS_AT_ONCE:
            raise RefusalError(429, f"{UPLOADS_AT_ONCE} uploads of yours are under way; let one end, and try again")
        self._receiving[owner] += 1
        try:
            yield
        finally:
            self._receiving[owner] -= 1

    @contextmanager
    def _logging_refusal(self, owner: str, what: str, began: str) -> Iterator[None]:
        try:
            yield
        except RefusalError as error:
            self._log(f"{owner}'s {what}, begun at {in_utc(began)}, is refused: {error}")
            raise
        except (ArenaError, OSError) as error:
            self._log(f"{owner}'s {what}, begun at {in_utc(began)}, COULD NOT BE STORED: {error}")
            raise RefusalError(503, _NOT_STORED) from None


async def _receive(request: Request, file: IO[bytes], most_mb: int) -> None:
    async for part in request.stream():
        if file.tell() + len(part) > most_mb << 20:
            raise RefusalError(413, f"an upload may be {most_mb} MB at most; hand in only what the bot needs")
        file.write(part)
