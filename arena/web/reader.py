"""The archive as the event loop sees it: on one thread, and within a share of the time."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

import trio

from arena.core.errors import ArenaError
from arena.core.interface import Rules
from arena.results.store.database import Database
from arena.web.guard import TokenBucket

if TYPE_CHECKING:
    from arena.web.archive import Archive

_T = TypeVar("_T")
READING_SHARE = 0.1
"""Of the time, beside tables. A thread that runs Python all but stops them, since they give up the GIL at each card."""
READING_BURST_SECONDS = 5.0
REFRESH_SHARE_BESIDE_TABLES = 0.01
REFRESH_SHARE_ALONE = 0.1


class Reader:
    """Puts the pages' questions to the archive, one at a time."""

    def __init__(self, database: Database, beside_tables: bool) -> None:
        self._database = database
        self._archive: Archive | None = None
        self._refresh_share = REFRESH_SHARE_BESIDE_TABLES if beside_tables else REFRESH_SHARE_ALONE
        self._budget = TokenBucket(READING_SHARE if beside_tables else 1, READING_BURST_SECONDS)
        self._turn = trio.Lock()

    async def ask(self, question: Callable[["Archive"], _T]) -> _T:
        seconds = 0.0

        def work() -> _T:
            nonlocal seconds
            started = time.thread_time()
            try:
                return question(self._open())
            finally:
                seconds = time.thread_time() - started

        async with self._turn:
            await self._budget.wait()
            try:
                return await trio.to_thread.run_sync(work)
            finally:
                self._budget.spend(seconds)

    async def prepare_history(self, rules: Rules | None = None) -> None:
        """A point at a time, so that other questions are answered in between."""
        while await self.ask(lambda archive: archive.extend_history(rules)):
            pass

    async def warm_up(self) -> None:
        with suppress(ArenaError):  # the first page to ask is told
            await self.ask(lambda archive: archive.overview())
            await self.prepare_history()

    def _open(self) -> "Archive":
        if self._archive is None:
            os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin, on a core that bots need
            from arena.web.archive import Archive  # with numpy and scipy, which a server may never need

            self._archive = Archive(self._database, self._refresh_share)
        return self._archive
