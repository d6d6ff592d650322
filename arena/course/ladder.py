"""A ladder at work: checking each new version, playing sets, and rating. The database is its only lasting state.

A set is stored whole or not at all, so nothing of it can be seen while its deals are still to be played. Each start
has a secret of its own, so no deal comes twice.
"""

import errno
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from random import Random
from typing import Any

from arena.contest.borrowing import borrowing
from arena.contest.plan import Plan
from arena.contest.pool import Pool
from arena.contest.tasks import Played, Setup, Task
from arena.contest.versions import files_of, incidents_of, supplies_of
from arena.core.deals import draw
from arena.core.errors import ArenaError
from arena.course.checker import Checker, verdict
from arena.course.field import Field
from arena.course.folder import FolderWatcher
from arena.course.matchmaker import Matchmaker
from arena.course.queue import CheckQueue, first_of_each
from arena.course.status import LadderStatus
from arena.launch.cache import forget
from arena.results.records.game import Game
from arena.results.records.ladder import ANCHOR, Version
from arena.results.records.run import Run
from arena.results.store.changes import changes_after
from arena.results.store.database import Database, StoreError
from arena.results.store.games import last_id
from arena.results.store.remarks import store_remarks
from arena.results.store.versions import add_played
from arena.results.store.writer import RETRY_SECONDS

LOOK_SECONDS = 1.0
"""Between two looks at the folder. A large one is looked at less often, to take a twentieth of the time."""
PAUSE_SECONDS = 60.0
"""How long a player or a check is set aside when a worker fails at it, as when its compiler has gone."""
_TICK_SECONDS = 0.1


@dataclass(eq=False)
class _Set:
    """The games of one table, while they are played."""

    table: list[str]
    versions: dict[str, Version]
    played: dict[int, Played] = field(default_factory=dict)


class Ladder:
    """Keeps the workers busy until it is stopped: with checks first, and then with games."""

    def __init__(
        self, database: Database, run: Run, plan: Plan, setup: Setup, pool: Pool, log: Callable[[str], None]
    ) -> None:
        self._database, self._run, self._pool, self._log = database, run, pool, log
        self._setup = setup._replace(secret=run.secret)
        self._field = Field(database, run.ladder)
        self._folder = FolderWatcher(plan, run.ladder, database, log)
        self._matchmaker = Matchmaker(run.ladder, Random(draw(run.secret, "lots", 16)), self._field.sets_played())
        self._queue, self._checker = CheckQueue(), Checker(database, self._setup, pool)
        self._next_id = last_id(database) + 1
        self._games: dict[Future[Played], _Set] = {}
        """One that is done stays until it is stored, so that it outlasts a database that is not to be had."""
        self._sets: list[_Set] = []
        self._queued: deque[tuple[_Set, Task]] = deque()
        self._compared: set[str] = set()
        """The versions whose choices have been compared with the house bots'."""
        self._changes_told = max((each.id for each in changes_after(database)), default=0)
        self._paused_until: dict[str, float] = {}
        self._look_at = 0.0
        self._is_resting = True
        self._supplied: set[str] = set()
        self.status = LadderStatus()
        forget(self._field.replaced())  # what an earlier start has left in the cache

    def run(self, stopping: threading.Event) -> None:
        problem = None
        while not stopping.is_set():
            try:
                self._step(stopping)
                if problem:
                    self._log("the ladder can store again, and goes on")
                problem, self.status.cannot_store = None, False
            except (StoreError, OSError) as error:
                if isinstance(error, OSError) and error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                    raise
                self.status.cannot_store = True
                if problem != (problem := str(error)):
                    self._log(f"{problem}. The ladder waits, and goes on when it can")
                stopping.wait(RETRY_SECONDS)

    def _step(self, stopping: threading.Event) -> None:
        if (began := time.monotonic()) >= self._look_at:
            if self._folder.look():
                self._field.note_change()
            self._look_at = time.monotonic() + max(LOOK_SECONDS, 20 * (time.monotonic() - began))
        if self._field.read_if_changed():
            self._queue.fill(self._field.unchecked)
            self._matchmaker.set_field({name: version.code for name, version in self._field.playing.items()})
            for change in changes_after(self._database, self._changes_told):
                self._log(f"{change.who} {change.what}")
                self._changes_told = change.id
        if (ratings := self._field.fit_if_due()) is not None:
            self._matchmaker.learn(ratings, [each.table for each in self._sets])
        self._start_work()
        running: list[Future[Any]] = [*self._checker.running, *self._games]
        if running:
            self._is_resting = False
        else:
            if not (self._is_resting or self._field.unrated or self._paused()):
                self._is_resting = True
                self._log("every rating is narrow, so the ladder rests until an entry changes")
            stopping.wait(_TICK_SECONDS)
        for future in wait(running, _TICK_SECONDS, FIRST_COMPLETED).done:
            if future in self._games:
                self._take_game(self._games[future], future)
                del self._games[future]
            else:
                self._take_check(future)

    def _paused(self) -> set[str]:
        return {name for name, until in self._paused_until.items() if until > time.monotonic()}

    def _start_work(self) -> None:
        """An entrant has one check at a time. No game begins while a check waits for a worker."""
        paused, checking, jobs = self._paused(), self._checker.versions, self._pool.jobs
        queue = [each for each in self._queue.in_order() if each.name not in paused]
        ready = first_of_each(queue, but={each.owner for each in checking})
        starting = ready[: jobs - len(checking)]
        seated = [each for held in self._sets for each in held.versions.values()]
        self._supply([*self._field.playing.values(), *seated, *checking, *starting])
        for version in starting:
            self._checker.start(version)
        begun = {each.id: 0 for each in self._checker.versions}
        waiting = [each.id for each in queue if each.id not in begun]
        self.status.places = begun | {version: place for place, version in enumerate(waiting, 1)}
        while ready == starting and len(self._checker.running) + len(self._games) <= jobs and self._start_game():
            pass

    def _supply(self, needed: list[Version]) -> None:
        if (digests := {each.digest for each in needed}) != self._supplied:
            self._pool.supply(supplies_of(self._database, needed))
            forget(self._supplied - digests)
            self._supplied = digests

    def _take_check(self, done: Future[Any]) -> None:
        version = self._checker.running[done].version
        try:
            if (results := self._checker.take(done)) is None:
                return
            for at, line in enumerate(verdict(version, results).splitlines()):
                self._log("    | " * bool(at) + line)
        except StoreError:
            raise
        except ArenaError as error:
            self._log(f"{version.name} could not be checked, and is tried again in a minute: {error}")
            self._paused_until[version.name] = time.monotonic() + PAUSE_SECONDS
        self._queue.end_turn(version)
        self._field.note_change()

    def _start_game(self) -> bool:
        if not self._queued and self._field.playing and (table := self._matchmaker.next_table(self._paused())):
            self._begin_set(table)
        if not self._queued:
            return False
        held, task = self._queued.popleft()
        self._games[self._pool.submit(task)] = held
        return True

    def _begin_set(self, table: list[str]) -> None:
        bots, first, sides = list(map(self._field.bot, table)), self._next_id, self._setup.rules.sides
        held = _Set(table, {name: self._field.playing[name] for name in table if name in self._field.playing})
        for turn in range(len(table)):
            info = self._setup.info(first + turn, self._run.id, f"ladder/{first}", first, rated=True)
            seated = [bots[side - turn] for side in sides]
            self._queued.append((held, Task(self._setup, info, f"ladder/{info.id}", seated)))
        self._next_id += len(table)
        self._sets.append(held)

    def _take_game(self, held: _Set, done: Future[Played]) -> None:
        if held not in self._sets:
            return
        try:
            played = done.result()
        except ArenaError as error:
            self._drop(held, error)
            return
        if played.setbacks:
            self._log(f"game {played.game.id} was played again, and no bot is to blame: {played.setbacks[-1]}")
        self._matchmaker.time(played.game.players, played.seconds)
        held.played[played.game.id] = played
        if len(held.played) == len(held.table):
            whole = [held.played[number] for number in sorted(held.played)]
            incidents = [found for each in whole for found in incidents_of(each, held.versions)]
            self._remark_on(held, games := [each.game for each in whole])
            add_played(self._database, games, incidents)
            self._sets.remove(held)
            self._field.unrated.update(held.table)

    def _remark_on(self, held: _Set, games: list[Game]) -> None:
        for name in held.versions.keys() - self._compared:
            files = files_of(self._database, held.versions[name])
            if files and (remark := borrowing(name, games, files)):
                store_remarks(self._database, {name: remark})
                self._log(f"{name} {remark}")
            self._compared.add(name)

    def _drop(self, held: _Set, error: ArenaError) -> None:
        self._log(f"a set among {', '.join(held.table)} could not be played, and counts for nobody: {error}")
        self._sets.remove(held)
        self._queued = deque(each for each in self._queued if each[0] is not held)
        self._matchmaker.forget(held.table)
        for name in {error.bot} if error.bot else set(held.table) - {ANCHOR}:
            self._paused_until[name] = time.monotonic() + PAUSE_SECONDS
