"""`arena match`: up to four bots against each other on this machine."""

from collections.abc import Iterator
from typing import Annotated

import typer

from arena.cli import options
from arena.core.errors import ArenaError
from arena.core.protocol.requests import MOST_GAMES
from arena.launch.program import STARTUP_MS
from arena.results.records.game import USUAL_CLOCK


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

    In Hearts, each four games have the same deals, with the seats rotated. In Belote two bots meet, each in both seats
    of a side, and each two games have the same deals, with the sides swapped.
    """
    from arena.cli import display, reports
    from arena.cli.signals import interrupt_on_any_signal
    from arena.contest.match import match_tasks, ready_bots
    from arena.contest.pool import local_pool
    from arena.contest.results import match_writer
    from arena.contest.tasks import Setup
    from arena.core.deals import new_secret
    from arena.core.registry import PLAIN
    from arena.launch.program import Conditions
    from arena.results.records.game import Clock, Game
    from arena.results.records.summary import with_feats
    from arena.results.stats.scorecard import scorecard
    from arena.results.stats.summaries import Summaries

    wanted = options.rules_named(rules) or PLAIN
    if len(arguments) > wanted.side_count:
        room = "four seats" if wanted.side_count == 4 else "two sides, each played by one bot"
        raise ArenaError(f"a match of {wanted.game} has {room}, not {len(arguments)}; for more, see `arena contest`")
    interrupt_on_any_signal()
    arguments = [*arguments, *["duck"] * (wanted.side_count - len(arguments))]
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
        each = [with_feats(score._asdict()) for score in scores]
        display.print_json({**setup.rules.to_field(), "games": games, "rounds": rounds, "bots": each})
    else:
        print(reports.scorecard_table(scores, wanted))
        extent = f"{games} game{'s' * (games > 1)}{reports.under(setup.rules)}, {rounds} rounds"
        better = f"{'More' if wanted.more_is_better else 'Fewer'} points are better"
        hint = "The gap is a side's points less the other's" if wanted.side_count == 2 else better
        print(f"\n{extent}. {hint}.", flush=True)
        if any(score.forfeits for score in scores):
            charge = wanted.shown(wanted.forfeit_charge)
            print(f"Each round that a bot forfeited counts {charge} for that bot alone.", flush=True)
    reports.tell_troubles(writer, bots, dict(zip(names, arguments, strict=True)), *options.rules_flag(setup.rules))
