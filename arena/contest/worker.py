"""A worker process: pickled tasks come in on standard input, and results go out on standard output.

The end of its input, however its parent ended, makes it end every bot and then itself.
"""

import os
import pickle
import queue
import sys
import threading
from contextlib import suppress
from typing import BinaryIO

import trio

from arena.client.running import release_standard_input
from arena.contest.runner import GameRunner
from arena.contest.tasks import Job, Played, Task
from arena.core.bots.driver import BotError
from arena.core.errors import ArenaError, MachineError
from arena.core.text import in_brief
from arena.launch.cache import check_used
from arena.launch.files import is_bad_name
from arena.launch.process import end_all_descendants, leaving_nothing, shut_down
from arena.server.net.reactor import open_reactor

_Work = Task | Job[object]


def main() -> None:
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    source = os.fdopen(os.dup(0), "rb")
    release_standard_input()
    tasks: queue.SimpleQueue[_Work | None] = queue.SimpleQueue()
    busy = threading.Event()

    def read() -> None:
        with suppress(EOFError, OSError, pickle.UnpicklingError), source:
            while True:
                task = pickle.load(source)
                busy.set()
                tasks.put(task)
        if busy.is_set():  # the main thread may be deep in a build or a search
            shut_down()
            os._exit(0)
        tasks.put(None)

    threading.Thread(target=read, daemon=True).start()
    with leaving_nothing(), suppress(BrokenPipeError):
        trio.run(_work, tasks, busy, results)
    sys.stderr.flush()
    os._exit(0)


async def _work(tasks: "queue.SimpleQueue[_Work | None]", busy: threading.Event, results: BinaryIO) -> None:
    async with open_reactor() as reactor:
        runner = GameRunner(reactor)
        while task := tasks.get():  # no clock runs between games, so the loop may block
            try:
                result = await runner.play(task) if isinstance(task, Task) else _run(task)
            except Exception as error:
                result = _whose(error)
            try:
                check_used(went_wrong=not isinstance(result, Played) or bool(result.incidents))
            except MachineError as error:
                result = error
            busy.clear()
            with suppress(BrokenPipeError):
                pickle.dump(result, results)
                results.flush()
        runner.close()


def _run(job: Job[object]) -> object:
    try:
        return job.run()
    finally:
        end_all_descendants()


def _whose(error: Exception) -> Exception:
    """An error that says what is wrong with a bot or a setting stays as it is. Any other is the arena's own."""
    if isinstance(error, OSError):
        cure = "check this machine's free memory and disk, and the cache's permissions"
        return error if is_bad_name(error) else MachineError(f"{in_brief(error)}; {cure}")
    if isinstance(error, ArenaError) and not isinstance(error, BotError):  # only a house bot runs in this process
        return error
    return MachineError(f"the arena failed ({in_brief(error)}); check this machine's memory, or report it as a bug")
