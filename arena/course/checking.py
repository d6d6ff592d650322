"""`arena check --contest` for a stored version, on a worker."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from arena.contest.tasks import Setup, located
from arena.contest.versions import bot_of
from arena.launch import packages
from arena.launch.bots import Bot
from arena.launch.languages import read_source
from arena.results.records.ladder import Version
from arena.results.store.database import Database
from arena.results.store.versions import details
from arena.workbench.check import Result
from arena.workbench.contest_check import staged_games

LACKS_A_TOOL = "the judging machine has what it needs"
HAS_ITS_PACKAGES = "it has the packages that it asks for"


class StagedCheck(NamedTuple):
    """The job that builds a bot and puts it through the staged games."""

    bot: Bot
    problem: str | None
    setup: Setup

    @classmethod
    def of(cls, database: Database, version: Version, setup: Setup) -> Self:
        problem = details(database, version, "bot")["problem"]
        return cls(bot_of(database, version, version.owner), problem, setup._replace(secret=b""))

    @property
    def title(self) -> str:
        return f"the check of {self.bot.name}"

    def run(self) -> list[Result]:
        bot, setup = self.bot if self.problem else located(self.bot), self.setup
        if bot.house:
            return [Result("it is a house bot", True)]
        results = list(staged_games(bot, self.problem, setup.rules, setup.conditions, setup.clock, lambda _: None))
        if not (has_passed(results) or self.problem) and bot.folder.is_dir():
            names = packages.requirement_files([path.name for path in bot.folder.iterdir()])
            if unmet := packages.unmet([read_source(bot.folder / name) for name in names], setup.conditions):
                results.append(Result(HAS_ITS_PACKAGES, False, unmet))
        return results


def has_passed(results: Sequence[Result]) -> bool:
    return all(result.passed for result in results)


def stored_report(database: Database, version: Version) -> list[Result]:
    return list(map(Result._make, details(database, version, "report")))
