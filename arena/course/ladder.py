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
from functools import partial
from random import Random
from typing import Any

from arena.contest.borrowing import borrowing
from arena.contest.contest import differences
from arena.contest.plan import Plan, read_plan
from arena.contest.pool import Pool
from arena.contest.tasks import Played, Setup, Task
from arena.contest.trial import trial_game, trial_of
from arena.contest.versions import files_of, incidents_of
from arena.course.checking import LACKS_A_TOOL, StagedCheck, has_passed
from arena.course.field import Field
from arena.course.folder import FolderWatcher
from arena.course.matchmaker import Matchmaker
from arena.errors import ArenaError, MissingToolError
from arena.games.deals import draw, new_secret
from arena.launch.bots import Bot
from arena.records.game import Game
from arena.records.ladder import ANCHOR, LadderSettings, Version
from arena.records.run import Run
from arena.store.database import Database, StoreError
from arena.store.games import last_id
from arena.store.remarks import store_remarks
from arena.store.runs import all_runs, check_room, ladder_run, start_run
from arena.store.versions import add_played, record_check
from arena.store.writer import RETRY_SECONDS
from arena.workbench.check import Result
from arena.workbench.contest_check import trial_result

LOOK_SECONDS = 1.0
"""Between two looks at the folder. A large one is looked at less often, to take a twentieth of the time."""
PAUSE_SECONDS = 60.0
"""How long a player or a check is set aside when a worker fails at it, as when its compiler has gone."""
_TICK_SECONDS = 0.1


def begin(
    database: Database, plan: Plan, settings: LadderSettings, sandbox_kind: str, log: Callable[[str], None]
) -> Run:
    secret = new_secret(plan.seed and f"{plan.seed}/ladder/{len(all_runs(database))}")
    stored: dict[str, object] = {"ladder": settings.to_json(), "file": plan.text, "base": str(plan.base)}
    stored |= {"sandboxed": plan.sandbox != "off", "sandbox_kind": sandbox_kind}
    if last := ladder_run(database):
        then = read_plan(database.path).stated_conditions() | last.ladder.to_json()
        then |= {} if last.settings.get("sandboxed", True) else {"sandbox": "off"}
        for change in differences(then, plan.stated_conditions() | settings.to_json()):
            log(f"since the last start, {change}")
    return start_run(database, "ladder", secret, stored)


def continued(plan: Plan, database: Database) -> Plan:
    """A ladder that has begun keeps its rules, since ratings under two cannot be compared."""
    check_room(database, "ladder")
    if (run := ladder_run(database)) is None:
        return plan
    if run.settings["file"] and not plan.text:
        cure = "give that file, so that its deadline and other terms still hold"
        raise ArenaError(f"the ladder in {database.path} was started from a file in {run.settings['base']}; {cure}")
    if plan.named_rules not in (None, rules := run.ladder.rules):
        cure = "for other rules, start a new ladder with another --db"
        raise ArenaError(f"the ladder in {database.path} plays {rules.title}, and not {plan.rules.title}; {cure}")
    return plan.under(rules)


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
        self._next_id = last_id(database) + 1
        self._running: dict[Future[Any], Callable[[Future[Any]], None]] = {}
        """What to do with each when it is done. If the database is not to be had, that is tried again."""
        self._sets: list[_Set] = []
        self._queued: deque[tuple[_Set, Task]] = deque()
        self._checking: set[str] = set()
        self._checks_made = 0
        self._compared: set[str] = set()
        """The versions whose choices have been compared with the house bots'."""
        self._state_read: object = None
        self._paused_until: dict[str, float] = {}
        self._look_at = 0.0
        self._is_resting = True

    def run(self, stopping: threading.Event) -> None:
        problem = None
        while not stopping.is_set():
            try:
                self._step(stopping)
                problem = None
            except (StoreError, OSError) as error:
                if isinstance(error, OSError) and error.errno not in (errno.ENOSPC, errno.EDQUOT):
                    raise
                if problem != (problem := str(error)):
                    self._log(f"{problem}. The ladder waits, and goes on when it can")
                stopping.wait(RETRY_SECONDS)

    def _step(self, stopping: threading.Event) -> None:
        if (began := time.monotonic()) >= self._look_at:
            self._folder.look()
            self._look_at = time.monotonic() + max(LOOK_SECONDS, 20 * (time.monotonic() - began))
        if (state := (self._field.state(), self._checks_made)) != self._state_read:
            self._field.read()
            self._pool.supply(self._field.supplies([each for held in self._sets for each in held.versions.values()]))
            self._matchmaker.set_field({name: version.code for name, version in self._field.playing.items()})
            self._state_read = state
        if (ratings := self._field.fit_if_due()) is not None:
            self._matchmaker.learn(ratings, [each.table for each in self._sets])
        while len(self._running) <= self._pool.jobs and (self._start_check() or self._start_game()):
            self._is_resting = False
        if not self._running:
            if not (self._is_resting or self._field.unrated or self._paused()):
                self._is_resting = True
                self._log("every rating is narrow, so the ladder rests until an entry changes")
            stopping.wait(_TICK_SECONDS)
        for future in wait(self._running, _TICK_SECONDS, FIRST_COMPLETED).done:
            self._running[future](future)
            del self._running[future]

    def _paused(self) -> set[str]:
        return {name for name, until in self._paused_until.items() if until > time.monotonic()}

    def _start_check(self) -> bool:
        """Checks leave one place for games, so that a crowd of hand-ins holds up no rating."""
        busy = self._checking | self._paused()
        version = next((each for each in self._field.waiting if each.name not in busy), None)
        if version is None or len(self._checking) >= self._pool.jobs:
            return False
        job = StagedCheck.of(self._database, version, self._setup)
        self._running[self._pool.submit(job)] = partial(self._take_check, version, job.bot, [])
        self._checking.add(version.name)
        return True

    def _take_check(self, version: Version, bot: Bot, staged: list[Result], done: Future[Any]) -> None:
        """First of the staged games, and then, with their results, of the trial."""
        try:
            results = [*staged, trial_result(trial_of(bot.name, done))] if staged else done.result()
        except ArenaError as error:
            self._log(f"{version.name} could not be checked, and is tried again in a minute: {error}")
            if isinstance(error, MissingToolError):
                note = f"{error}. That is the organiser's to mend. It is tried again each minute"
                record_check(self._database, version, "waiting", [Result(LACKS_A_TOOL, None, note)])
            self._paused_until[version.name] = time.monotonic() + PAUSE_SECONDS
            self._checking.remove(version.name)
            return
        if not staged and has_passed(results):
            trial = self._pool.submit(trial_game(bot, self._setup))
            self._running[trial] = partial(self._take_check, version, bot, results)
            return
        record_check(self._database, version, "good" if has_passed(results) else "failed", results)
        self._checking.remove(version.name)
        self._checks_made += 1
        failures = (f"fails its check, at '{each.title}': {each.note}" for each in results if each.passed is False)
        self._log(f"{version.name} {next(failures, 'passes its check').splitlines()[0]}")

    def _start_game(self) -> bool:
        if not self._queued and self._field.playing and (table := self._matchmaker.next_table(self._paused())):
            self._begin_set(table)
        if not self._queued:
            return False
        held, task = self._queued.popleft()
        self._running[self._pool.submit(task)] = partial(self._take_game, held)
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
