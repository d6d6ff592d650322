"""`arena standings`: the ranking of a contest or a server."""

from dataclasses import astuple, fields

from arena.cli import options


def command(db: options.Db = options.DEFAULT_DB, as_csv: options.Csv = False, as_json: options.Json = False) -> None:
    """Rank the bots of a contest, or else of a server's rated games, or else of the latest match."""
    from arena.cli import display, reports
    from arena.stats.standings import Standing, scope_of, standings
    from arena.store.database import Database
    from arena.store.runs import all_runs
    from arena.store.sanctions import hidden_names
    from arena.store.summaries import read_summaries

    options.one_format(as_csv, as_json)
    with Database(db) as database:
        runs, games = all_runs(database), read_summaries(database)
        scope = scope_of(runs, games, hidden_names(database))
    rows = standings(games, scope)
    if scope.kind == "contest" and runs[0].outcome is None:
        display.tell("The contest has not ended, so these standings may still change.")
    if scope.hidden:
        display.tell(f"Names that the organiser has hidden: {len(scope.hidden):,}; see `arena kick --list`.")
    sources = runs[0].sources if scope.kind == "contest" else {}
    columns = [*(field.name for field in fields(Standing)), *["source"] * bool(sources)]
    values = [[*astuple(row), *[sources.get(row.name)] * bool(sources)] for row in rows]
    if as_json:
        display.print_json([dict(zip(columns, each, strict=True)) for each in values])
    elif as_csv:
        display.print_csv(columns, values)
    elif rows:
        print(reports.standings_table(rows))
    else:
        display.tell(f"{db} has no rated game yet. On a server, those are the open lobby's, with no --seed.")
