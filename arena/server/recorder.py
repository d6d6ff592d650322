"""All that a server writes, done off the event loop. A game is announced only once it is stored."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from math import inf
from typing import NamedTuple, TypeVar

import trio

from arena.results.records.game import Game
from arena.results.records.run import Run
from arena.results.store.database import Database, StoreError
from arena.results.store.games import add_games, last_used_id
from arena.results.store.runs import reserve_ids
from arena.results.store.writer import RETRY_SECONDS
from arena.server.log import Log

IDLE_SECONDS = 0.5
"""After this long with nothing to store, the write-ahead log is moved into the database's main file."""
PROBE_SECONDS = 1.0
BATCH = 64
IDS_AHEAD = 1000
"""Game ids are reserved in the database before they are used, so a server that is killed skips at most this many."""

_T = TypeVar("_T")


class WriteResult(NamedTuple):
    """What came of one write."""

    stored: Sequence[Game] = ()
    refused: Sequence[tuple[Game, Exception]] = ()
    """Games that no further attempt could store."""
    recovered: bool = False
    """Whether tables can start again, after a time in which none could."""


class Recorder:
    """Gives each game its id, and stores it when it is over. While it cannot, it holds the games and keeps trying."""

    def __init__(self, database: Database, run: Run, log: Log) -> None:
        self.problem: str | None = None
        """Why games cannot be stored just now."""
        self.waiting: list[Game] = []
        self._database, self._run, self._log = database, run, log
        self._suspects = 0
        """How many of the first that wait were in a batch that failed, and so are written one at a time."""
        self._has_work = trio.Event()
        self._thread = trio.CapacityLimiter(1)
        self._probed_at, self._probe_passed = -inf, True
        self._last_id = last_used_id(database)
        self._reserved_id = self._last_id + IDS_AHEAD
        reserve_ids(database, run, self._reserved_id)

    @property
    def can_take_a_game(self) -> bool:
        return not self.problem and self._last_id < self._reserved_id

    def next_id(self) -> int:
        self._last_id += 1
        if self._needs_ids:
            self._has_work.set()
        return self._last_id

    def add(self, game: Game) -> None:
        self.waiting.append(game)
        self._has_work.set()

    async def write(self, change: Callable[[Database], _T]) -> _T:
        return await trio.to_thread.run_sync(change, self._database, limiter=self._thread)

    async def is_healthy(self) -> bool:
        """Whether a game that ended now could be stored."""
        if not self.problem and trio.current_time() >= self._probed_at + PROBE_SECONDS:
            self._probed_at = trio.current_time()
            try:
                await self.write(Database.check_writable)
                self._probe_passed = True
            except StoreError as error:
                if self._probe_passed:
                    self._log(f"the health check fails: {error}")
                self._probe_passed = False
        return self._probe_passed and not self.problem

    async def release_ids(self) -> None:
        """For a server that stops in good order, so that the next goes on from its last game."""
        if not self.problem:
            with suppress(StoreError):
                await self.write(partial(reserve_ids, run=self._run, up_to=self._last_id))

    async def store(self) -> WriteResult:
        """Wait until there are games to store or ids to reserve, and make one attempt."""
        await self._wait_for_work()
        try:
            written = await (self._reserve() if self._needs_ids else self._store_batch())
        except StoreError as error:
            if self.problem != str(error):
                self._log(f"{error}. Finished games are held, and nobody new is seated, until this is mended")
            self.problem = str(error)
            await trio.sleep(RETRY_SECONDS)
            return WriteResult()
        if self.problem:
            self.problem = None
            self._log("the database can be written again; play goes on")
            return written._replace(recovered=True)
        return written

    @property
    def _needs_ids(self) -> bool:
        return self._reserved_id - self._last_id < IDS_AHEAD // 2

    async def _wait_for_work(self) -> None:
        checkpointed = False
        while not (self.waiting or self._needs_ids):
            self._has_work = trio.Event()
            with trio.move_on_after(inf if checkpointed else IDLE_SECONDS):
                await self._has_work.wait()
            if not self._has_work.is_set():
                with suppress(StoreError):
                    checkpointed = await self.write(Database.checkpoint)

    async def _reserve(self) -> WriteResult:
        up_to = self._last_id + IDS_AHEAD
        await self.write(partial(reserve_ids, run=self._run, up_to=up_to))
        had_run_out, self._reserved_id = self._last_id == self._reserved_id, up_to
        return WriteResult(recovered=had_run_out)

    async def _store_batch(self) -> WriteResult:
        batch = self.waiting[: 1 if self._suspects else BATCH]
        written = WriteResult(stored=batch)
        try:
            await self.write(partial(add_games, games=batch))
        except StoreError:
            raise
        except Exception as error:
            if len(batch) > 1:
                self._suspects = len(batch)
                return WriteResult()
            written = WriteResult(refused=[(batch[0], error)])
        del self.waiting[: len(batch)]
        self._suspects = max(0, self._suspects - 1)
        return written
