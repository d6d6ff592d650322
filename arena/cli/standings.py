"""`arena standings`: the ranking of a contest or a server."""

from dataclasses import fields
from typing import Annotated

from arena.cli import options


def command(
    db: options.Db = options.DEFAULT_DB,
    rules: Annotated[list[str] | None, options.rules_option("plain if it has games, or else the most played")] = None,
    as_csv: options.Csv = False,
    as_json: options.Json = False,
    sources: options.Sources = False,
) -> None:
    """Rank the bots of a contest or a ladder, or else of a server's rated games, or else of the latest match.

    Each rule set has its own standings. The table is for you, and says who is behind each alias. To publish, use
    --csv or --json, which do not.
    """
    from arena.cli import display, reports
    from arena.core.text import listed
    from arena.results.records.summary import with_feats
    from arena.results.stats.standings import Scope, Standing, scopes_of, standings, yet_to_play
    from arena.results.store.aliases import who_is_who
    from arena.results.store.database import Database
    from arena.results.store.ratings import listed_ratings
    from arena.results.store.remarks import all_remarks
    from arena.results.store.runs import all_runs
    from arena.results.store.sanctions import hidden_names
    from arena.results.store.summaries import read_summaries

    options.one_format(as_csv, as_json)
    named = options.rules_named(rules)
    with Database(db) as database:
        runs, ladder, games = all_runs(database), listed_ratings(database), read_summaries(database)
        scopes = scopes_of(runs, games, hidden_names(database), ladder)
        remarks, students = all_remarks(database), who_is_who(database)
    wanted = named or next(iter(scopes))
    scope = scopes.get(wanted) or Scope("rated", rules=wanted)
    rows = standings(games, scope)
    if scope.kind == "contest" and runs[0].outcome is None:
        display.tell("The contest has not ended, so these standings may still change.")
        if waiting := yet_to_play(games, runs[0].terms):
            display.tell(f"Qualified for the latest stage, and yet to play in it: {listed(waiting, 20)}")
    if scope.hidden:
        display.tell(f"Names that the organiser has hidden: {len(scope.hidden):,}; see `arena kick --list`.")
    origins = runs[0].public_sources(sources) if scope.kind == "contest" else {}
    further = {key: each for key, each in {"source": origins, "remark": remarks}.items() if each}
    objects = [row.to_json() | {key: further[key].get(row.name) for key in further} | wanted.to_field() for row in rows]
    if as_json:
        display.print_json(objects)
    elif as_csv:
        keys = with_feats({field.name: None for field in fields(Standing)} | {"feats": dict.fromkeys(wanted.feats)})
        display.print_sheet([*keys, *further, *wanted.to_field()], [each.values() for each in objects])
    elif rows:
        print(reports.standings_table(rows, wanted, ladder is not None, remarks, students))
        if wanted.to_field() or len(scopes) > 1:
            print(f"rules: {wanted.title}", flush=True)
    else:
        is_shared = any(run.kind in ("serve", "match") for run in runs)
        which = " On a server, those are the open lobby's, with no --seed." * is_shared
        display.tell(f"{db} has no rated game{reports.under(wanted)} yet.{which}")
    if others := [f"--rules {each.title}" for each in scopes if each != wanted and len(scopes[each].select(games))]:
        display.tell(f"There are other standings: {listed(others, 12)}")
