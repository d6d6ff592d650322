"""Taking stored versions through their checks, for a ladder, or for the final or the marks that follow it."""

from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, NamedTuple

from arena.contest.ladder_entries import Cut, unchecked
from arena.contest.pool import Pool
from arena.contest.tasks import Setup
from arena.contest.trial import trial_game, trial_of
from arena.contest.versions import supplies_of
from arena.core.errors import MissingToolError
from arena.course.checking import LACKS_A_TOOL, StagedCheck, has_passed
from arena.launch.bots import Bot
from arena.results.records.ladder import Version
from arena.results.store.database import Database
from arena.results.store.versions import record_check
from arena.workbench.check import Result
from arena.workbench.contest_check import trial_result


class _Stage(NamedTuple):
    """The staged games of one version or, with their results, its trial."""

    version: Version
    bot: Bot
    staged: list[Result]


class Checker:
    """The checks that are under way on a pool. Each verdict is stored as it comes."""

    def __init__(self, database: Database, setup: Setup, pool: Pool) -> None:
        self._database, self._setup, self._pool = database, setup, pool
        self.running: dict[Future[Any], _Stage] = {}

    @property
    def versions(self) -> list[Version]:
        return [each.version for each in self.running.values()]

    def start(self, version: Version) -> None:
        """The pool must have its files."""
        job = StagedCheck.of(self._database, version, self._setup)
        self.running[self._pool.submit(job)] = _Stage(version, job.bot, [])

    def take(self, done: Future[Any]) -> list[Result] | None:
        """The report, once it is whole. After a `StoreError` it can be taken again. Any other is the machine's."""
        version, bot, staged = self.running[done]
        try:
            results: list[Result] = [*staged, trial_result(trial_of(bot.name, done))] if staged else done.result()
        except Exception as error:
            if isinstance(error, MissingToolError):
                note = f"{error}. That is the organiser's to mend. It is tried again each minute"
                record_check(self._database, version, "waiting", [Result(LACKS_A_TOOL, None, note)])
            del self.running[done]
            raise
        if goes_on := not staged and has_passed(results):
            self.running[self._pool.submit(trial_game(bot, self._setup))] = _Stage(version, bot, results)
        else:
            record_check(self._database, version, "good" if has_passed(results) else "failed", results)
        del self.running[done]
        return None if goes_on else results


def verdict(version: Version, results: Iterable[Result]) -> str:
    failures = (f"fails its check, at '{each.title}': {each.note}" for each in results if each.passed is False)
    return f"{version.name} {next(failures, 'passes its check')}"


def settle(database: Database, cut: Cut, setup: Setup, pool: Pool, announce: Callable[[str], None]) -> None:
    """Check until every version that counts has passed, but for those that need what this machine lacks."""
    checker, begun = Checker(database, setup, pool), dict[int, Version]()
    while due := [each for each in unchecked(database, cut) if each.id not in begun]:
        begun |= {each.id: each for each in due}
        pool.supply(supplies_of(database, begun.values()))
        while due or checker.running:
            while due and len(checker.running) < pool.window:
                checker.start(due.pop(0))
            for done in wait(checker.running, 0.5, FIRST_COMPLETED).done:
                version = checker.running[done].version
                try:
                    if results := checker.take(done):
                        announce(verdict(version, results).partition("\n")[0])
                except MissingToolError as error:
                    announce(f"{version.name} cannot be checked here: {error}")
