"""Storing finished games off the event loop. A game is announced only once it is stored."""

from collections.abc import Callable

import trio

from arena.records.game import Game
from arena.server.log import Log
from arena.store.database import Database, StoreError
from arena.store.games import add_games

RETRY_SECONDS = 1.0
BATCH = 64


class Recorder:
    def __init__(
        self, database: Database, log: Log, on_stored: Callable[[Game], None], on_recovered: Callable[[], None]
    ) -> None:
        self.problem: str | None = None
        """Why games cannot be stored just now."""
        self.waiting: list[Game] = []
        self._database, self._log = database, log
        self._on_stored, self._on_recovered = on_stored, on_recovered
        self._has_games = trio.Event()
        self._thread = trio.CapacityLimiter(1)

    def add(self, game: Game) -> None:
        self.waiting.append(game)
        self._has_games.set()

    async def run(self) -> None:
        while True:
            await self._has_games.wait()
            self._has_games = trio.Event()
            while batch := self.waiting[:BATCH]:
                try:
                    await trio.to_thread.run_sync(add_games, self._database, batch, limiter=self._thread)
                except StoreError as error:
                    if self.problem != str(error):
                        self._log(f"{error}. Finished games are held, and nobody new is seated, until this is mended")
                    self.problem = str(error)
                    await trio.sleep(RETRY_SECONDS)
                    continue
                del self.waiting[: len(batch)]
                for game in batch:
                    self._on_stored(game)
                if self.problem:
                    self.problem = None
                    self._log("the database can be written again; play goes on")
                    self._on_recovered()
