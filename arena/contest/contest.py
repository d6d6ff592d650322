"""A contest from its terms to its outcome. The database is its only state, so to resume it is to run it again."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from arena.contest import schedule
from arena.contest.borrowing import GAMES_READ, borrowing
from arena.contest.entries import Entry
from arena.contest.plan import Plan
from arena.contest.tasks import Setup, Task
from arena.contest.trial import Trial
from arena.core.deals import new_secret
from arena.core.errors import ArenaError, CheckError
from arena.core.text import listed
from arena.launch.bots import Bot
from arena.launch.program import Conditions
from arena.results.records.game import Game
from arena.results.records.run import Run, Terms
from arena.results.stats.standings import Standing, standings
from arena.results.stats.summaries import Summaries
from arena.results.store.aliases import remember
from arena.results.store.database import Database
from arena.results.store.games import all_games, game_ids
from arena.results.store.remarks import store_remarks
from arena.results.store.runs import finish_run, start_run
from arena.results.store.summaries import read_summaries

MOST_GAMES = 1_000_000
_OVERHEAD_SECONDS = 0.04
"""The table's own time for a game, roughly."""


def draft_terms(
    plan: Plan, entries: Mapping[str, Entry], left_out: Sequence[str] = (), installed: Sequence[str] = ()
) -> Terms:
    digests = {name: entry.digest for name, entry in entries.items()}
    conditions = plan.stated_conditions() | ({"installed": list(installed)} if installed else {})
    terms = Terms(digests, sorted(left_out), list(plan.stages), conditions, plan.rules)
    if (games := sum(size.games for size in schedule.sizes(terms))) > MOST_GAMES:
        raise ArenaError(f"that makes {games:,} games, and a contest has at most {MOST_GAMES:,}; lower games")
    return terms


class Contest:
    """A contest that has begun."""

    def __init__(self, database: Database, run: Run) -> None:
        self.database, self.run = database, run
        self.terms = run.terms
        self.commitment = self.terms.commitment(run.secret)
        self.left_out: dict[str, str] = run.settings["left_out"]
        self.programs: dict[str, str] = run.settings.get("programs", {})
        self.games = sum(size.games for size in schedule.sizes(self.terms))
        self.installed: tuple[str, ...] = tuple(self.terms.conditions.get("installed", ()))

    @classmethod
    def begin(
        cls,
        database: Database,
        plan: Plan,
        entries: Mapping[str, Entry],
        trials: Sequence[Trial],
        conditions: Conditions,
    ) -> "Contest":
        left_out = {trial.name: trial.problem for trial in trials if trial.problem}
        if len(left_out) == len(entries):
            raise CheckError("no entry can play; mend one, try it with `arena check --contest`, and run this again")
        seconds = [trial.seconds for trial in trials if not trial.problem]
        settings = {
            "terms": draft_terms(plan, entries, list(left_out), conditions.installed).to_json(),
            "sources": {name: entry.origin for name, entry in entries.items() if entry.origin},
            "programs": dict(sorted((trial.name, trial.program) for trial in trials if not trial.problem)),
            "left_out": dict(sorted(left_out.items())),
            "sandboxed": conditions.sandbox != "off",
            "sandbox_kind": conditions.sandbox_kind,
            "seconds_a_game": 4 * sum(seconds) / max(len(seconds), 4) + _OVERHEAD_SECONDS,
        }
        with database.transaction():
            remember(database, {name: entry.provenance for name, entry in entries.items()})
        return cls(database, start_run(database, "contest", new_secret(plan.seed), settings))

    @property
    def sandboxed(self) -> bool | None:
        """Whether its entries are contained. Version 1.0.0 did not record it."""
        return self.run.settings.get("sandboxed")

    @property
    def sandbox_kind(self) -> str:
        """The one that it began under, if that is known. Version 2.0.0 had only one."""
        return str(self.run.settings.get("sandbox_kind", "bubblewrap" if self.sandboxed else ""))

    def check_unchanged(self, plan: Plan, entries: Mapping[str, Entry]) -> None:
        now, then = draft_terms(plan, entries, (), self.installed), self.terms
        changes = [f"the entry {name} is new" for name in now.entries if name not in then.entries]
        for name, digest in then.entries.items():
            if now.entries.get(name) != digest and (self.programs or name not in then.left_out):
                changes.append(f"the entry {name} {'has changed' if name in now.entries else 'is gone'}")
        if self.sandboxed is None and self.run.outcome is None:
            changes.append("version 1.0.0 did not record how they were run")
        if changes and not self.programs:
            cause = f"began under an earlier release, and this one does not find the same programs ({listed(changes)})"
            cure = "go on with that release and the same files, or choose another --db to start afresh"
            raise ArenaError(f"the contest in {self.database.path} {cause}; {cure}")
        if (plan.seed is not None) != then.conditions["seeded"] or (
            plan.seed and new_secret(plan.seed) != self.run.secret
        ):
            changes.append("the seed is not the same")
        if plan.named_rules not in (None, then.rules):
            changes.append(f"the rules went from {then.rules.title} to {plan.rules.title}")
        if self.sandboxed and plan.sandbox == "off":
            changes.append("the sandbox has been turned off")
        if self.sandboxed is False and plan.sandbox != "off" and self.run.outcome is None:
            cure = "add --no-sandbox to finish it so, or choose another --db to start afresh in one"
            raise ArenaError(f"the contest in {self.database.path} began with no sandbox; {cure}")
        changes += differences(_settings(then), _settings(now))
        if changes:
            cure = "put that back to go on, or choose another --db to start afresh"
            raise ArenaError(f"since the contest in {self.database.path} began, {'; '.join(changes[:10])}; {cure}")

    def seconds_left(self, games: int, jobs: int) -> tuple[float, float]:
        """What these games are expected to take, and what they take if every bot uses all of its time."""
        stated, turns = self.terms.conditions, self.terms.rules.most_rounds * self.terms.rules.most_turns
        worst = 4 * (stated["startup_ms"] + stated["bank_ms"] + turns * stated["move_ms"])
        return games * self.run.settings["seconds_a_game"] / jobs, -(-games // jobs) * worst / 1000

    def missing_tasks(self, entries: Mapping[str, Entry], setup: Setup) -> Iterator[list[Task]]:
        """For each stage. One stage's games must be stored before the next is asked for."""
        bots = {name: entry.bot for name, entry in entries.items()}
        bots |= {name: Bot(name, house=house) for name, house in schedule.fillers(self.terms).items()}
        setup = setup._replace(secret=self.run.secret)
        for fixtures in schedule.stages(self.terms, self.run.secret, self._results):
            stored = game_ids(self.database)
            yield [
                Task(setup, fixture.info, fixture.seeds_label, [bots[name] for name in fixture.players])
                for fixture in fixtures
                if fixture.info.id not in stored
            ]

    def standings(self) -> list[Standing]:
        return standings(self._results(), schedule.scope(self.terms))

    def finish(self, entries: Mapping[str, Entry]) -> None:
        """From here on, the secret is in every export."""
        games: dict[str, list[Game]] = {name: [] for name in self.terms.entrants if not entries[name].bot.house}
        waiting = set(games)
        for game in all_games(self.database):
            for name in waiting.intersection(game.players):
                games[name].append(game)
                waiting -= {name} if len(games[name]) == GAMES_READ else set()
            if not waiting:
                break
        remarks = {name: borrowing(name, own, entries[name].files) for name, own in games.items()}
        store_remarks(self.database, {name: remark for name, remark in remarks.items() if remark})
        self.run = finish_run(self.database, self.run, {"standings": [row.to_json() for row in self.standings()]})

    def _results(self) -> Summaries:
        return read_summaries(self.database)


def _settings(terms: Terms) -> dict[str, Any]:
    stages = {f"stage {number}": asdict(stage) for number, stage in enumerate(terms.stages, 1)}
    return {key: value for key, value in (terms.conditions | stages).items() if key not in ("seeded", "sandbox")}


def differences(then: Mapping[str, Any], now: Mapping[str, Any], within: str = "") -> Iterator[str]:
    for key in dict.fromkeys([*then, *now]):
        old, new = then.get(key), now.get(key)
        if isinstance(old, dict) and isinstance(new, dict):
            yield from differences(old, new, f" in {key}")
        elif old != new:
            yield f"{key}{within} went from {'nothing' if old is None else old} to {'nothing' if new is None else new}"
