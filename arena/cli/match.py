"""`arena match`: up to four bots against each other on this machine."""

from collections.abc import Iterator
from typing import Annotated

import typer

from arena.cli import options
from arena.errors import ArenaError
from arena.launch.program import STARTUP_MS
from arena.protocol.requests import MOST_GAMES
from arena.records.game import USUAL_CLOCK


def command(
    arguments: Annotated[list[str], typer.Argument(metavar="BOT...", help=options.BOT_HELP)],
    games: Annotated[int, typer.Option(metavar="N", min=1, max=MOST_GAMES, help="How many games.")] = 100,
    rules: options.RuleWords = None,
    db: options.OptionalDb = None,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    move_ms: options.MoveMs = USUAL_CLOCK.ms,
    bank_ms: options.BankMs = USUAL_CLOCK.bank,
    startup_ms: options.StartupMs = STARTUP_MS,
    log: options.Log = None,
    as_json: options.Json = False,
) -> None:
    """Play up to four bots against each other on this machine. Ducks fill the empty seats.

    Each four games have the same deals, with the seats rotated. Fewer points are better.
    """
    from arena.cli import display, reports
    from arena.cli.signals import interrupt_on_any_signal
    from arena.contest.match import match_tasks, ready_bots
    from arena.contest.pool import local_pool
    from arena.contest.results import match_writer
    from arena.contest.tasks import Setup
    from arena.games.deals import new_secret
    from arena.games.rule_sets import PLAIN
    from arena.launch.program import Conditions
    from arena.records.game import Clock, Game
    from arena.stats.scorecard import scorecard
    from arena.stats.summaries import Summaries

    if len(arguments) > 4:
        raise ArenaError(f"a match has four seats, not {len(arguments)}; for more bots, see `arena contest`")
    interrupt_on_any_signal()
    arguments = [*arguments, *["duck"] * (4 - len(arguments))]
    wanted = options.rules_named(rules) or PLAIN
    setup = Setup(new_secret(seed), Clock(move_ms, bank_ms), Conditions(startup_ms), log is not None, wanted)
    with local_pool(jobs) as pool:
        bots = ready_bots(arguments, setup.rules, display.tell)
        with match_writer(db, log, setup, display.tell) as writer, display.progress("games", games) as advance:

            def kept() -> Iterator[Game]:
                for played in pool.play(match_tasks(bots, games, setup, writer.run, writer.first_id)):
                    yield writer.write(played)
                    advance(1)

            summaries = Summaries.of(kept())

    names = [bot.name for bot in bots]
    scores, rounds = scorecard(summaries, names, setup.rules), int(summaries["rounds"].sum())
    if as_json:
        each = [score._asdict() for score in scores]
        display.print_json({**setup.rules.to_field(), "games": games, "rounds": rounds, "bots": each})
    else:
        header = ["name", "points a round", "95% interval", "wins", "moons", "faults", "forfeits", "ms a move"]
        rows = [
            [name, f"{points:.2f}", f"{low:.2f} to {high:.2f}", *counts, f"{thinking:.2f}"]
            for name, points, low, high, *counts, thinking in sorted(scores, key=lambda score: score.points)
        ]
        print(display.table(header, rows))
        extent = f"{games} game{'s' * (games > 1)}{reports.under(setup.rules)}, {rounds} rounds"
        print(f"\n{extent}. Fewer points are better.", flush=True)
    reports.tell_troubles(writer, bots, dict(zip(names, arguments, strict=True)), *reports.rules_flag(setup.rules))
