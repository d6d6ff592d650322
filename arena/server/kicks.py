"""Carrying `arena kick` to a running server, through the database, so that whoever may write that may kick."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import trio

from arena.errors import ArenaError
from arena.server.recorder import Recorder
from arena.store import sanctions
from arena.store.database import Database, StoreError

POLL_SECONDS = 0.1
ANSWER_SECONDS = 10


def kick(database: Database, name: str) -> int:
    """Ask the server to remove a name, and say how many of its connections there were."""
    kick_id, deadline = sanctions.request_kick(database, name), time.monotonic() + ANSWER_SECONDS
    try:
        while (removed := sanctions.kick_answer(database, kick_id)) is None:
            if time.monotonic() > deadline:
                cure = "check its log, and that it is of this release"
                raise ArenaError(f"the server on {database.path} did not answer in {ANSWER_SECONDS} s; {cure}")
            time.sleep(0.02)
        return removed
    finally:
        sanctions.forget_kick(database, kick_id)


async def obey_kicks(reader: Database, recorder: Recorder, remove: Callable[[str], int]) -> None:
    """The server's side. A request that an interrupted command left behind is obeyed before anyone has connected."""
    seen = 0
    while True:
        with suppress(StoreError):  # the recorder reports a database that cannot be used
            for kick_id, name in sanctions.kicks_after(reader, seen):
                seen = kick_id
                await recorder.write(partial(sanctions.answer_kick, kick_id=kick_id, removed=remove(name)))
        await trio.sleep(POLL_SECONDS)
