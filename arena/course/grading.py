"""Each entry against each baseline, on the same deals for all. To resume is to run it again.

An entry is stored as a version, and each version has a block of game ids to itself. So an entry that is new or has
changed is simply played, and the others keep their games.
"""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from arena.contest.borrowing import GAMES_READ, borrowing
from arena.contest.contest import MOST_GAMES, differences
from arena.contest.entries import Entry, how_to_settle
from arena.contest.plan import Plan
from arena.contest.pool import Pool
from arena.contest.tasks import Played, Setup, Task
from arena.contest.trial import try_entries
from arena.contest.versions import incidents_of, keep
from arena.course.checking import LACKS_A_TOOL, StagedCheck, stored_report
from arena.errors import ArenaError, MissingToolError
from arena.games.deals import new_secret
from arena.games.interface import Rules
from arena.launch.sandbox import UNCONTAINED
from arena.protocol.house import distinct
from arena.records.ladder import State, Version
from arena.stats.intervals import hearts_point
from arena.stats.scorecard import lead
from arena.stats.summaries import Summaries
from arena.store import versions
from arena.store.database import Database
from arena.store.games import game_ids, stored_game
from arena.store.runs import all_runs, start_run
from arena.store.summaries import read_summaries
from arena.store.versions import StoredIncident
from arena.workbench.check import PROGRAM, Result
from arena.workbench.contest_check import trial_result

Verdict = Literal["better", "too close to tell", "worse"]
MARKS: dict[Verdict, float] = {"better": 1.0, "too close to tell": 0.5, "worse": 0.0}


class Outcome(NamedTuple):
    """How an entry did against one baseline."""

    baseline: str
    verdict: Verdict
    lead: float
    """In points a round."""
    low: float
    high: float
    games: int
    faults: int
    forfeits: int

    def is_vague(self, rules: Rules) -> bool:
        """Whether it is too close to tell, though the lead may be large."""
        return self.verdict == "too close to tell" and self.high - self.low > 3 * hearts_point(rules)


class Grade(NamedTuple):
    """All that is known of one student."""

    name: str
    student: str = ""
    id: str = ""
    status: Literal["graded", "failed", "unsettled", "missing"] = "missing"
    """An unsettled one is for the teacher to mend: the arena cannot know what to run, or the machine cannot run it."""
    problem: str = "nothing was handed in"
    outcomes: Sequence[Outcome] = ()
    check: Sequence[Result] = ()
    notes: Sequence[str] = ()
    incidents: Sequence[StoredIncident] = ()
    program: str = ""
    """How it was built and started."""
    remark: str = ""
    """That it is a house bot in disguise."""

    @property
    def mark(self) -> float | None:
        return None if self.status == "unsettled" else sum((MARKS[outcome.verdict] for outcome in self.outcomes), 0.0)


class Grading:
    """A grading that has begun, with the entries as they are now."""

    def __init__(
        self, database: Database, plan: Plan, entries: Mapping[str, Entry], baselines: Sequence[Entry], games: int
    ) -> None:
        self._database, self._entries, self._baselines, self._rules = database, entries, baselines, plan.rules
        self.games_each = games + -games % plan.rules.side_count
        if (in_all := len(entries) * len(baselines) * self.games_each) > MOST_GAMES:
            raise ArenaError(f"that makes {in_all:,} games, and a grading has at most {MOST_GAMES:,}; lower --games")
        against = ", ".join(each.bot.house or f"{each.bot.name} ({each.digest[:8]})" for each in baselines)
        terms = {
            "--against": against,
            "--games": self.games_each,
            "rules": plan.rules.title,
            **plan.stated_conditions(),
        }
        first = next((run for run in all_runs(database) if run.kind == "grade"), None)
        self._run = run = first or start_run(database, "grade", new_secret(plan.seed), terms)
        changes = list(differences(run.settings, json.loads(json.dumps(terms))))
        if changes := changes + ["the seed is not the same"] * bool(plan.seed and new_secret(plan.seed) != run.secret):
            cure = "put that back to go on, or choose another --db to start afresh"
            raise ArenaError(f"since the grading in {database.path} began, {'; '.join(changes[:10])}; {cure}")
        with database.transaction():
            self._ids = {keep(database, entry, "folder").id: name for name, entry in entries.items()}

    def versions(self, *states: str) -> dict[str, Version]:
        """By entry."""
        found = (each for each in versions.versions_of(self._database) if each.id in self._ids)
        return {self._ids[each.id]: each for each in found if each.state in states}

    def check(self, setup: Setup, pool: Pool, advance: Callable[[int], None]) -> None:
        """An entry plays if a contest would take it. The staged games are only for its report."""
        waiting = self.versions("waiting")
        jobs = {name: StagedCheck(self._entries[name].bot, self._entries[name].problem, setup) for name in waiting}
        staged = {}
        for job, done in pool.attempt(jobs.values()):
            with suppress(MissingToolError):  # the trial finds the same
                staged[job.bot.name] = done.result()
            advance(1)
        for trial in try_entries({name: self._entries[name] for name in waiting}, setup, pool):
            last = Result(LACKS_A_TOOL, None, trial.lack) if trial.lack else trial_result(trial)
            state: State = "waiting" if trial.lack else "failed" if trial.problem else "good"
            versions.record_check(self._database, waiting[trial.name], state, [*staged.get(trial.name, ()), last])
            advance(1)

    def missing_games(self) -> list[tuple[Version, int]]:
        stored = game_ids(self._database)
        return [
            (each, game) for each in self.versions("good").values() for game in self._block(each) if game not in stored
        ]

    def play(
        self, missing: Sequence[tuple[Version, int]], setup: Setup, pool: Pool, announce: Callable[[str], None]
    ) -> Iterator[Played]:
        """Each game once it is stored."""
        setup, owners = setup._replace(secret=self._run.secret), {game: version for version, game in missing}
        troubled: set[str] = set()
        for played in pool.play(self._task(version, game, setup) for version, game in missing):
            game, version = played.game, owners[played.game.id]
            name = self._ids[version.id]
            versions.add_played(self._database, [game], incidents_of(played, {name: version}), durable=False)
            for each in played.incidents:
                if (baseline := game.players[each.seat]) != name and baseline not in troubled:
                    troubled.add(baseline)
                    announce(f"warning: the baseline {baseline} went wrong in game {game.id}, {each.text}")
            yield played

    def grades(self) -> list[Grade]:
        games = read_summaries(self._database)
        return [self._grade(name, each, games) for name, each in self.versions("good", "failed", "waiting").items()]

    def _block(self, version: Version) -> range:
        size = len(self._baselines) * self.games_each
        return range(1 + (version.id - 1) * size, 1 + version.id * size)

    def _task(self, version: Version, game: int, setup: Setup) -> Task:
        which, index = divmod(game - self._block(version).start, self.games_each)
        number, turn = divmod(index, self._rules.side_count)
        own, baseline = self._entries[self._ids[version.id]].bot, self._baselines[which].bot
        bots = [own, *(replace(baseline, name=name) for name in distinct([baseline.name] * 3, [own.name]))]
        seated = [bots[(side - turn) % self._rules.side_count] for side in self._rules.sides]
        return Task(setup, setup.info(game, self._run.id, f"grade/{number}", game - turn), f"grade/{index}", seated)

    def _grade(self, name: str, version: Version, games: Summaries) -> Grade:
        check, notes = stored_report(self._database, version), versions.details(self._database, version, "bot")["notes"]
        notes += dict.fromkeys(result.note for result in check if result.passed and result.note)
        notes += [UNCONTAINED] * (self._run.settings["sandbox"] == "off")
        program = next((line for line in check[0].note.splitlines()[-1:] if line.startswith(PROGRAM)), "")
        program = program.removeprefix(PROGRAM)
        if version.state != "good":
            problem = check[-1].note
            is_unsettled = version.state == "waiting" or (not program and how_to_settle(name, problem))
            return Grade(
                name, "", "", "unsettled" if is_unsettled else "failed", problem, (), check, notes, (), program
            )
        outcomes = []
        for baseline, first in zip(self._baselines, self._block(version)[:: self.games_each], strict=True):
            own = games.where((games["id"] >= first) & (games["id"] < first + self.games_each))
            turns, sides = own["id"] - own["set"], np.array(self._rules.sides)
            seats = (sides == turns[:, None]).argmax(axis=1)
            found = lead(own, seats, self._rules)
            verdict: Verdict = "better" if found.low > 0 else "worse" if found.high < 0 else "too close to tell"
            faults, forfeits = own["faults"][sides == turns[:, None]], own["forfeits"][np.arange(len(own)), seats]
            figures = (round(each, 3) + 0.0 for each in found)
            counts = len(own), int(faults.sum()), int(forfeits.sum())
            outcomes.append(Outcome._make([baseline.bot.name, verdict, *figures, *counts]))
        incidents = versions.incidents_of(self._database, version)
        sample = [stored_game(self._database, each) for each in self._block(version)[:GAMES_READ]]
        remark = "" if self._entries[name].bot.house else borrowing(name, sample, self._entries[name].files) or ""
        notes += [f"It {remark}."] * bool(remark)
        return Grade(name, "", "", "graded", "", outcomes, check, notes, incidents, program, remark)
