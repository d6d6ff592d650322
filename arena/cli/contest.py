"""`arena contest`: a whole contest, from a file or a folder of entries to the Card Shark."""

import shlex
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from textwrap import indent
from typing import Annotated

import typer

from arena.cli import display, entrants, hand_ins, options, reports, streams
from arena.cli.signals import interrupt_on_any_signal
from arena.contest import schedule
from arena.contest.contest import Contest, draft_terms
from arena.contest.entries import Entry, how_to_settle, identical
from arena.contest.ladder_entries import FOR_FINAL
from arena.contest.plan import Plan, heading_for, read_plan
from arena.contest.pool import Pool
from arena.contest.results import ResultWriter
from arena.contest.tasks import Setup
from arena.contest.trial import Trial, try_entries
from arena.core.errors import ArenaError, MachineError, MissingToolError
from arena.core.text import listed, printable_lines
from arena.launch import packages, sandbox
from arena.launch.program import Conditions
from arena.results.store.aliases import who_is_who
from arena.results.store.database import Database, StoreError
from arena.results.store.games import game_ids
from arena.results.store.remarks import all_remarks
from arena.results.store.runs import check_room, contest_run
from arena.results.store.versions import erased_owners
from arena.results.store.writer import sole_writer

Say = Callable[[str], None]


def command(
    source: Annotated[Path, typer.Argument(metavar="ENTRIES", help=options.ENTRIES_HELP)],
    rules: Annotated[list[str] | None, options.rules_option("the contest's own, or plain")] = None,
    db: options.Db = options.DEFAULT_DB,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    log: options.Log = None,
    no_sandbox: options.NoSandbox = False,
    as_json: options.Json = False,
) -> None:
    """Run a contest: build and try each entry, play a fair schedule, and crown the Card Shark.

    If it is interrupted, the same command plays the games that are missing.
    """
    interrupt_on_any_signal()
    streams.outlive_reader("the contest goes on, and the same command will print its result again")
    say: Say = display.tell if as_json else lambda text: print(printable_lines(text, 1000), flush=True)
    plan = read_plan(source).under(options.rules_named(rules)).trusting(no_sandbox)
    download, plan = plan.folder, entrants.unpacked(plan, say)
    hidden = [source, db, download if plan.ladder or download != plan.folder else None]
    entries = _entries(plan, db, jobs, cluster)
    draft_terms(plan, entries)
    with sole_writer(db) as database:
        contest = Contest(database, run) if (run := contest_run(database)) else None
        if contest:
            contest.check_unchanged(plan, entries)
            plan = replace(plan, named_rules=contest.terms.rules)
            for name, reason in contest.left_out.items():
                say(_left_out(entries[name], reason))
        else:
            check_room(database, "contest")
        if contest is None or contest.run.outcome is None:
            with entrants.open_pool(plan, jobs, cluster, contest.sandbox_kind if contest else "") as (pool, offer):
                bots = [entry.bot for entry in entries.values()]
                setup = entrants.setup_for(plan, bots, hidden, offer, contest.installed if contest else ())
                setup = setup._replace(keep_logs=log is not None)
                entrants.supply(pool, entries.values())
                contest = contest or _begin(database, plan, entries, setup, pool, say)
                _play(contest, entries, setup, pool, writer := ResultWriter(database, log, display.tell), say)
                flags = ["--contest"] if plan.base == source.resolve() else ["--contest-file", str(source)]
                flags += options.rules_flag(plan.rules)
                arguments = {name: _argument(entry) for name, entry in entries.items()}
                reports.tell_troubles(writer, bots, arguments, *flags)
        _report_winner(contest, as_json)


def _entries(plan: Plan, db: Path, jobs: int | None, cluster: str | None) -> dict[str, Entry]:
    run = None
    with suppress(StoreError), Database(db) as database:  # a new database, or one whose problem is told later
        run = contest_run(database)
    if run is None:
        entrants.settle_checks(plan, FOR_FINAL, jobs, cluster)
    elif plan.ladder:
        with Database(plan.ladder) as ladder:
            erased = sorted(erased_owners(ladder) & run.terms.entries.keys())
        if erased:
            cure = f"`arena standings --db {db}` prints it as it stands; to play it afresh, choose another --db"
            raise ArenaError(f"{listed(erased)} has been erased since this contest began; {cure}")
    return entrants.read(plan, db, FOR_FINAL, run.terms.entries if run else None)


def _left_out(entry: Entry, reason: str) -> str:
    first, _, rest = reason.partition("\n")
    return f"left out: {hand_ins.both_names(entry)}: {first}\n{indent(rest, '    ')}".rstrip()


def _begin(database: Database, plan: Plan, entries: Mapping[str, Entry], setup: Setup, pool: Pool, say: Say) -> Contest:
    trials: list[Trial] = []
    for entry in entries.values():
        for note in hand_ins.entry_notes(entry, setup.conditions):
            display.tell(note)
    for names in identical(entries):
        alike = listed([hand_ins.both_names(entries[name]) for name in names], 20)
        display.tell(f"warning: {alike} have identical files; `arena audit` looks for other copies")
    with display.progress("entries built and tried", len(entries)) as advance:
        for trial in try_entries(entries, setup, pool):
            trials.append(_explained(trial, entries[trial.name], setup.conditions))
            advance(1)
    trials.sort(key=lambda trial: trial.name)
    if lacking := [trial for trial in trials if trial.lack]:
        title = entries[lacking[0].name].provenance.title
        cure = f'mend that, or else put leave_out = "why" under {heading_for(title)} in a contest file'
        lines = "".join(f"\n  {hand_ins.both_names(entries[trial.name])}: {trial.lack}" for trial in lacking)
        raise MissingToolError(
            f"the contest has not begun, since this machine lacks what an entry needs; {cure}{lines}"
        )
    for trial in trials:
        if trial.problem:
            say(_left_out(entries[trial.name], trial.problem))
        for warning in (*trial.warnings, *trial.faults):
            display.tell(f"warning: {trial.name}: {warning}")
    return Contest.begin(database, plan, entries, trials, setup.conditions)


def _explained(trial: Trial, entry: Entry, conditions: Conditions) -> Trial:
    """The reason that is stored must stand alone."""
    if not trial.problem:
        return trial
    ran = f"the program: {trial.program}" if trial.program else entry.bot.choice
    notes = filter(
        None,
        [ran, packages.unmet(entry.requirements(), conditions), how_to_settle(entry.provenance.title, trial.problem)],
    )
    return trial._replace(problem="\n".join([trial.problem, *(f"({note})" for note in notes)]))


def _play(
    contest: Contest, entries: Mapping[str, Entry], setup: Setup, pool: Pool, writer: ResultWriter, say: Say
) -> None:
    done = len(game_ids(contest.database))
    for stage, size in zip(contest.terms.stages, schedule.sizes(contest.terms), strict=True):
        entrants = f"{size.entrants} entrant{'s' * (size.entrants > 1)}"
        say(f"{stage.name}: {entrants}, {size.games_each} games each, {size.games} in all")
    if setup.rules.explanation:
        say(f"rules: {setup.rules.title}. {' '.join(setup.rules.explanation)}")
    say(f"clock: {setup.clock.ms} ms a move, with a bank of {setup.clock.bank} ms a game")
    charge = setup.rules.shown(setup.rules.forfeit_charge)
    say(f"ranking: by strength, with {charge} for each round forfeited; then by mean place; then by fewer faults")
    if contest.terms.conditions["seeded"]:
        say("rehearsal: the deals come from a seed, which can be guessed")
    say(f"commitment: {contest.commitment}")
    expected, worst = map(display.duration, contest.seconds_left(contest.games - done, pool.jobs))
    resuming = f"resuming after {done} games; " if done else ""
    display.tell(f"{resuming}expected duration: {expected}; worst case: {worst}; games at once: {pool.jobs}")
    try:
        with display.progress("games", contest.games, done) as advance:
            for tasks in contest.missing_tasks(entries, setup):
                for played in pool.play(tasks):
                    writer.write(played)
                    advance(1)
    except KeyboardInterrupt:
        display.tell("Interrupted. The same command plays the games that are missing.")
        raise
    except (MachineError, StoreError, OSError):
        display.tell("Stopped, with every finished game kept. Mend what follows; the same command then plays the rest.")
        raise
    contest.finish(entries)


def _argument(entry: Entry) -> str:
    """The BOT that stands for it in another command."""
    bot = entry.bot
    if not bot.source:
        return bot.house or "BOT"
    return shlex.join([str(bot.source), *bot.variant]) if bot.variant else str(bot.source)


def _report_winner(contest: Contest, as_json: bool) -> None:
    rows, secret = contest.standings(), contest.run.secret.hex()
    remarks, students = all_remarks(contest.database), who_is_who(contest.database)
    if as_json:
        result = {"commitment": contest.commitment, "secret": secret, "standings": [row.to_json() for row in rows]}
        others = {"left_out": contest.left_out, "sources": contest.run.sources, "sandboxed": contest.sandboxed}
        by_name = {"programs": contest.programs, "remarks": remarks, "students": students}
        display.print_json(contest.terms.rules.to_field() | result | others | by_name)
        return
    winners = [row for row in rows if row.rank == 1]
    caveat = f" (not told apart from {rows[len(winners)].name})" if winners[-1].close_to_next else ""
    if contest.programs:
        print("\nWhat played:", *(f"{name}: {how}" for name, how in contest.programs.items()), sep="\n  ")
    print(f"\n{reports.standings_table(rows, contest.terms.rules, remarks=remarks, students=students)}\n")
    print(f"Card Shark: {' and '.join(row.name for row in winners)}{caveat}\n")
    if contest.sandboxed is False:
        print(sandbox.UNCONTAINED)
    print(f"secret: {secret}")
    print(
        "To check all this:", display.command_line("verify", contest.database.path, "--commitment", contest.commitment)
    )
