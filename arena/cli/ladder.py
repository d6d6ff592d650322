"""`arena ladder`: a live ladder with its viewer and its hand-ins."""

import threading
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import trio
import typer

from arena.cli import display, entrants, options, streams
from arena.cli.signals import run_service
from arena.contest.plan import Plan, read_plan
from arena.contest.versions import bot_of
from arena.core.errors import ArenaError
from arena.course.assignment import assignment_of
from arena.course.enrolment import use_real_names
from arena.course.folder import check_no_download
from arena.course.ladder import Ladder
from arena.course.pages import ladder_pages
from arena.course.settings import read_settings
from arena.course.starting import begin, continued
from arena.results.records.deadlines import in_utc
from arena.results.records.ladder import LadderSettings
from arena.results.store import roster
from arena.results.store.database import Database
from arena.results.store.runs import ladder_run
from arena.results.store.versions import versions_of
from arena.results.store.writer import sole_writer
from arena.server.certificate import own_tls
from arena.server.log import Log, open_log
from arena.server.net.sockets import given_tls, stays_on_loopback
from arena.web.play_policy import has_https_proxy, read_origins
from arena.web.viewer import open_viewer


def command(
    source: Annotated[Path, typer.Argument(metavar="FOLDER|FILE", help="A folder of entries, or a ladder file.")],
    rules: Annotated[list[str] | None, options.rules_option("the ladder's own, or plain")] = None,
    db: options.Db = options.DEFAULT_DB,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    no_sandbox: options.NoSandbox = False,
    web_host: options.WebHost = "127.0.0.1",
    web_port: options.WebPort = None,
    certificate: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A PEM certificate for TLS.  [default: beyond loopback, its own]"),
    ] = None,
    key: options.Key = None,
    origin: Annotated[
        list[str] | None, typer.Option(metavar="URL", help="The public address of a proxy in front of the viewer.")
    ] = None,
) -> None:
    """Run a live ladder until Ctrl-C: check each new version of an entry, rate it, and serve the viewer.

    With a roster in --db, entrants can hand in on the page or with `arena submit`. After any stop, the same command
    goes on. For the final, give this database to `arena contest`. The log goes to standard error.
    """
    streams.outlive_reader("the ladder goes on")
    plan, tls, origins = (
        _plan(source, rules).trusting(no_sandbox),
        given_tls(certificate, key),
        read_origins(origin or []),
    )
    _settings(source, plan)
    with sole_writer(db) as database, ExitStack() as stack, open_log() as log:
        settings = _settings(source, plan := continued(plan, database))
        began_under = last.settings.get("sandbox_kind", "") if (last := ladder_run(database)) else ""
        with entrants.open_pool(plan, jobs, cluster, began_under) as (pool, offer):
            bots = [bot_of(database, each, each.name) for each in versions_of(database) if each.state != "failed"]
            hidden = [source, db, plan.folder, certificate, key]
            setup = entrants.setup_for(plan, bots, hidden, offer, more_to_come=True)
            ladder = Ladder(database, begin(database, plan, settings, offer.kind, log), plan, setup, pool, log)
            if plan.real_names:
                use_real_names(database)
            assignment = assignment_of(plan, settings, setup.conditions, bool(cluster))
            _tell_terms(database, settings, assignment["takes_uploads"], log)

            if not (tls or stays_on_loopback(web_host) or has_https_proxy(origins)):
                tls = own_tls(database)

            def connect() -> Database:
                return stack.enter_context(Database(db, "write"))

            async def serve(stopped: Callable[[], Awaitable[None]]) -> None:
                pages = ladder_pages(connect, settings, assignment, ladder.status, origins, tls, log)
                stopping = threading.Event()
                async with (
                    open_viewer(db, web_host, web_port, log, pages=pages) as url,
                    trio.open_nursery() as nursery,
                ):
                    print(f"watch at {url}", flush=True)
                    nursery.start_soon(trio.to_thread.run_sync, ladder.run, stopping)
                    try:
                        await stopped()
                    finally:
                        stopping.set()

            run_service(serve)


def _plan(source: Path, rules: list[str] | None) -> Plan:
    if not source.exists():
        raise ArenaError(f"there is no file or folder {source}; for uploads alone, make an empty folder and give that")
    plan = read_plan(source, needs_entries=False).under(options.rules_named(rules))
    if plan.ladder:
        raise ArenaError(f"{plan.ladder} is a ladder's database; give it as --db, after the ladder's folder or file")
    if plan.folder and not plan.folder.is_dir():
        unpack = display.command_line("collect", plan.folder, "entries")
        cure = (
            f"if it is a course site's download, unpack it first: {unpack}"
            if plan.folder.exists()
            else "make that folder"
        )
        raise ArenaError(f"a ladder watches a folder, and {plan.folder} is not one; {cure}")
    if plan.folder:
        check_no_download(plan.folder)
    entrants.warn_if_one_project(plan)
    return replace(plan, anonymous=plan.anonymous is not False)


def _settings(source: Path, plan: Plan) -> LadderSettings:
    try:
        return read_settings(plan)
    except ArenaError as error:
        raise ArenaError(f"{source}: {error}") from None


def _tell_terms(database: Database, settings: LadderSettings, is_sandboxed: bool, log: Log) -> None:
    log(f"each line begins with its time in {datetime.now().astimezone():%Z}")
    log(f"rules: {settings.rules.title}; rungs: {', '.join(settings.rungs)}; play stops at ±{settings.narrow:g}")
    if settings.deadline:
        tense = "was" if settings.deadline < datetime.now(UTC) else "is"
        late = f"; late work is taken until {in_utc(settings.late_until)}" if settings.late_until else ""
        log(f"the deadline {tense} {settings.deadline.astimezone():%Y-%m-%d %H:%M:%S %Z}{late}")
    if not is_sandboxed:
        log("there is no sandbox, so uploads are refused")
    elif not roster.in_force(database):
        make = display.command_line("roster", "import", "CLASS.csv", "--db", database.path)
        log(f"there is no roster, so uploads are refused; to make one: {make}")
