"""Whether a ladder could take an upload just now, for /healthz."""

import time
from collections.abc import Callable

from arena.core.errors import ArenaError
from arena.course.status import LadderStatus
from arena.launch.cache import temporary_folder
from arena.results.store.database import LEAST_FREE_BYTES, Database

_PROBE_SECONDS = 1.0


class StoreProbe:
    """Writes to the cache and to the database, as an upload does, at most once a second. For one thread at a time."""

    def __init__(self, database: Database, status: LadderStatus, log: Callable[[str], None]) -> None:
        self._database, self._status, self._log = database, status, log
        self._problem, self._known_until = "", 0.0

    def passes(self) -> bool:
        if time.monotonic() >= self._known_until:
            if self._problem != (problem := self._try()):
                self._log(f"uploads cannot be stored: {problem}" if problem else "uploads can be stored again")
            self._problem, self._known_until = problem, time.monotonic() + _PROBE_SECONDS
        return not (self._problem or self._status.cannot_store)

    def _try(self) -> str:
        try:
            self._database.try_writing()
            with temporary_folder() as place:
                (place / "probe").write_bytes(bytes(LEAST_FREE_BYTES))
        except ArenaError as error:
            return str(error)
        except OSError as error:
            return f"cannot write to the cache ({error.strerror}); free some space, or set ARENA_CACHE"
        return ""
