"""`arena grade`: a mark and an explanation for each student."""

import tempfile
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from arena.cli import display, entrants, marks, options
from arena.cli.signals import interrupt_on_any_signal
from arena.collect.archives import file_member, open_download
from arena.collect.students import read_record
from arena.contest.entries import Entry, Finder, listed_bot, read_entry
from arena.contest.plan import DEFAULT_GAMES, Listed, Plan, read_plan
from arena.contest.pool import Pool
from arena.contest.tasks import Setup
from arena.contest.trial import try_entries
from arena.course import feedback
from arena.course.grading import Grade, Grading
from arena.course.students import with_class
from arena.course.uploads import read_hand_in
from arena.errors import ArenaError
from arena.launch.bots import find_bot
from arena.launch.languages import language_of
from arena.launch.sandbox import SandboxError
from arena.names import name_for
from arena.protocol.house import RESERVED_NAMES, distinct
from arena.server.class_list import ClassList, read_class_file
from arena.store import roster
from arena.store.database import Database
from arena.store.writer import sole_writer
from arena.text import listed

MOST_BASELINES = 8
MOST_GAMES_EACH = 10_000
USUAL_DB = Path("grades.db")


def command(
    source: Annotated[Path, typer.Argument(metavar="ENTRIES", help=options.ENTRIES_HELP)],
    against: Annotated[
        str, typer.Option(metavar="BOTS", help="The bots to beat, with commas between. Each is played on its own.")
    ] = "duck,fox",
    games: Annotated[
        int,
        typer.Option(
            metavar="N", min=8, max=MOST_GAMES_EACH, help="How many games each entry plays against each baseline."
        ),
    ] = DEFAULT_GAMES,
    rules: Annotated[list[str] | None, options.rules_option("the entries' own, or plain")] = None,
    class_list: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The class as CSV, so that all who sent nothing have a row.")
    ] = None,
    column: Annotated[
        str | None, typer.Option(metavar="HEADING", help="The class list's column of names, by heading or number.")
    ] = None,
    reports: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Write a page there for each student.")] = None,
    gradescope: Annotated[
        bool, typer.Option("--gradescope", help="ENTRIES is one submission; write Gradescope's results.json.")
    ] = False,
    db: Annotated[
        Path | None, typer.Option(metavar="FILE", help=f"The database of games.  [default: {USUAL_DB}]")
    ] = None,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    no_sandbox: options.NoSandbox = False,
    as_csv: options.Csv = False,
    as_json: options.Json = False,
) -> None:
    """Play each entry against each baseline, on the same deals, and say: better, worse, or too close to tell.

    The same command again plays only what is missing, as after a kill, or for an entry that is new or has changed.
    """
    interrupt_on_any_signal()
    options.one_format(as_csv, as_json)
    if column is not None and not class_list:
        raise ArenaError("--column chooses a column of the class list; add --class-list FILE")
    plan = _plan(source, gradescope).under(options.rules_named(rules)).trusting(no_sandbox)
    hidden = [source, db or USUAL_DB, plan.folder, class_list]
    students = read_class_file(class_list, column) if class_list else None
    baselines = _baselines(against)
    if reports:
        reports.mkdir(0o700, parents=True, exist_ok=True)
    plan = replace(plan if gradescope else entrants.unpacked(plan, display.tell), seed=seed or plan.seed)
    with ExitStack() as stack:
        if db is None:
            db = Path(stack.enter_context(tempfile.TemporaryDirectory()), USUAL_DB) if gradescope else USUAL_DB
        entries = _submission(plan) if gradescope else entrants.read(plan, db)
        pool, offer = stack.enter_context(entrants.open_pool(plan, jobs, cluster))
        everyone = [*entries.values(), *baselines]
        try:
            setup = entrants.setup_for(plan, [entry.bot for entry in everyone], hidden, offer)
        except SandboxError as error:
            if gradescope:
                marks.write_gradescope(feedback.gradescope_refusal(str(error)))
            raise
        entrants.supply(pool, everyone)
        for trial in try_entries({each.bot.name: each for each in baselines}, setup, pool):
            if trial.problem or trial.lack:
                raise ArenaError(f"the baseline {trial.name} cannot play: {trial.problem or trial.lack}")
        grading = Grading(stack.enter_context(sole_writer(db)), plan, entries, baselines, games)
        _play(grading, setup, pool)
        grades = _with_students(grading.grades(), plan, students)
    if wide := [each.name for each in grades if any(outcome.is_vague(plan.rules) for outcome in each.outcomes)]:
        display.tell(
            f"warning: the games were too few to tell much about {listed(wide)}; raise --games, with a new --db"
        )
    names = [baseline.bot.name for baseline in baselines]
    marks.print_grades(grades, names, plan.sandbox != "off", as_csv, as_json)
    if reports:
        marks.write_reports(grades, len(names), plan.rules, reports)
    if gradescope:
        marks.write_gradescope(feedback.gradescope_results(grades[0], names, plan.rules))
    else:
        marks.check_all_marked(grades)


def _plan(source: Path, gradescope: bool) -> Plan:
    """One bot's file or folder is one entry."""
    if gradescope:
        return read_plan(source) if source.suffix.lower() == ".toml" else Plan(Path.cwd(), source)
    if not (source.is_file() and language_of(source.name)):
        if not entrants.names_one_project(plan := read_plan(source)):
            return plan
        otherwise = 'If it holds several entries, give a contest file that names it as folder = "..."'
        display.tell(f"note: {source} looks like one bot's project, and is graded as one entry. {otherwise}")
    path = source.resolve()
    (name,) = distinct([name_for(path.name if path.is_dir() else path.stem)], RESERVED_NAMES)
    return Plan(Path.cwd(), bots={name: Listed(str(path))})


def _baselines(bots: str) -> list[Entry]:
    texts = list(dict.fromkeys(filter(None, map(str.strip, bots.split(",")))))
    if not 0 < len(texts) <= MOST_BASELINES:
        raise ArenaError(f"--against takes 1 to {MOST_BASELINES} bots, with commas between, as in duck,fox,shark:easy")
    names = distinct(find_bot(text).name for text in texts)
    finders = (Finder(partial(listed_bot, Listed(text), Path.cwd()), text) for text in texts)
    return list(map(read_entry, names, finders))


def _submission(plan: Plan) -> dict[str, Entry]:
    if plan.folder is None or not plan.folder.exists():
        raise ArenaError("--gradescope needs a submission, as in /autograder/submission; check the path")
    if plan.folder.is_file():
        entry, _ = read_hand_in("submission", [file_member(plan.folder.name, plan.folder)])
    else:
        with open_download(plan.folder) as members:
            entry, _ = read_hand_in("submission", members)
    return {entry.bot.name: entry}


def _play(grading: Grading, setup: Setup, pool: Pool) -> None:
    try:
        with display.progress("checks", 2 * len(grading.versions("waiting"))) as advance:
            grading.check(setup, pool, advance)
        missing = grading.missing_games()
        display.tell(f"games to play: {len(missing):,}")
        with display.progress("games", len(missing)) as advance:
            for _ in grading.play(missing, setup, pool, display.tell):
                advance(1)
    except KeyboardInterrupt:
        display.tell("Interrupted. The same command plays the games that are missing.")
        raise


def _with_students(grades: list[Grade], plan: Plan, students: ClassList | None) -> list[Grade]:
    """A ladder's roster stands in for a class list."""
    record = read_record(plan.folder) if plan.folder else None
    known = {each.name: each for each in record.students} if record else {}
    grades = [
        each._replace(student=known[each.name].student, id=known[each.name].id) if each.name in known else each
        for each in grades
    ]
    if plan.ladder and not students:
        with Database(plan.ladder) as database:
            graded = {each.name.lower() for each in grades}
            grades += [
                Grade(name) for name, active in roster.entrants(database) if active and name.lower() not in graded
            ]
    if students:
        files = sorted(filter(Path.is_file, plan.folder.iterdir())) if plan.folder and plan.folder.is_dir() else []
        grades = with_class(grades, students, display.tell, files)
    return sorted(grades, key=lambda each: each.name.lower())
