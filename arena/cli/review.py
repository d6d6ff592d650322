"""`arena review`: where a bot loses its points."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from arena.cli import display, options
from arena.core import system
from arena.core.bots.decisions import Decision
from arena.core.bots.house import reviewer
from arena.core.errors import ArenaError
from arena.core.interface import Rules
from arena.launch.bots import find_bot
from arena.launch.python import is_player
from arena.launch.python_source import Project
from arena.results.store.database import Database
from arena.results.store.games import has_played, stored_game
from arena.workbench.narration import decision_text
from arena.workbench.review import Habit, Mistake, Review, games_of, review

MOST_GAMES = 10_000
MOST_POSITIONS = 1000
HABITS_SHOWN = 3


def command(
    bot: Annotated[str, typer.Argument(metavar="BOT", help="Its name in the database, or the BOT that played.")],
    db: options.Db = options.DEFAULT_DB,
    games: Annotated[
        int, typer.Option(metavar="N", min=1, max=MOST_GAMES, help="Review its latest games, this many at most.")
    ] = 40,
    costliest: Annotated[
        int, typer.Option(metavar="N", min=0, max=MOST_POSITIONS, help="How many of the costliest positions to show.")
    ] = 5,
    rules: Annotated[list[str] | None, options.rules_option("those of its latest game")] = None,
    jobs: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=options.MOST_JOBS, help="Games to review at once.  [default: one a core]"),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Find where a bot loses its points, across its recorded games.

    shark judges each decision from what the bot could know. This needs the shark extra.
    """
    with Database(db) as database:
        name = _name_of(bot, database)
        ids, others = games_of(name, options.rules_named(rules), database)
        played = [stored_game(database, each) for each in ids[-games:]]
    named = played[0].rules
    reviewer(named, display.tell)
    if len(ids) > games:
        display.tell(f"note: these are the latest {games:,} of its {len(ids):,} games; for more, raise --games")
    if others:
        display.tell(f"note: these games are under the rules {named.title}; for its {others:,} others, give --rules")
    with display.progress("games reviewed", len(played)) as advance:
        found = review(name, played, jobs or system.usable_cores(), advance)
    if left_out := sum(len(game.rounds) for game in played) - found.rounds:
        display.tell(f"note: the {left_out:,} rounds that it forfeited are left out")
    if as_json:
        display.print_json(_to_json(name, named, len(played), found, costliest))
    else:
        _print(name, named, len(played), found, costliest, bot, db)


def _name_of(bot: str, database: Database) -> str:
    with suppress(ArenaError):
        return bot if has_played(database, bot) else find_bot(bot).name
    return bot


def _can_be_asked(bot: str) -> bool | None:
    """Whether it is a Python player, for which `ask` works. A bare name in the database does not tell."""
    with suppress(ArenaError):
        found = find_bot(bot)
        return bool(found.house or (found.main and is_player(Project(found.folder).module(found.main))))
    return None


def _rerun_line(bot: str, game: int, seat: int, decision: Decision, db: Path) -> str:
    """For a bot in any language."""
    return display.command_line("rerun", game, bot, "--seat", seat, "--round", decision.round, "--db", db)


def _ask_line(decision: Decision) -> str:
    function = "ask" if decision.trick else f"ask_{decision.kind}"
    return f"{function}(Bot, {', '.join(f'{key}={value!r}' for key, value in decision.arguments.items())})"


def _in_words(habit: Habit, which: str) -> str:
    return f"{habit.habit} at a {habit.kind}, {habit.points:.2f} points a round over {which.format(habit.times)}"


def _print(name: str, rules: Rules, games: int, found: Review, costliest: int, bot: str, db: Path) -> None:
    for habit in found.easy_habits[:1]:
        print(f"Mend first: {_in_words(habit, 'the {:,} times when even duck and fox do better')}")
    for at, habit in enumerate(found.habits[:HABITS_SHOWN]):
        print(f"{'and' if at else 'Costliest:':>11} {_in_words(habit, '{:,} times in all')}")
    rows = [
        [each.kind, f"{each.points:.2f}", f"{each.low:.2f} to {each.high:.2f}", each.times] for each in found.losses
    ]
    print("\n" * bool(found.habits) + display.table(["decision", "points lost a round", "95% interval", "times"], rows))
    events = (f"{key.replace('_', ' ')} {count:,} ({count / found.rounds:.0%})" for key, count in found.events.items())
    extent = f"{found.rounds:,} round{'s' * (found.rounds > 1)} of {games:,} game{'s' * (games > 1)}"
    print(f"\n{name}, in {extent}: {', '.join(events)}.")
    print("Points are those that it is expected to lose, at the times when shark would have chosen otherwise.")
    can_ask = _can_be_asked(bot)
    for game, seat, decision, *_ in found.mistakes[:costliest]:
        print(f"\nGame {game}, seat {seat}, round {decision.round}, {decision_text(decision, rules, display.cards)}")
        if not can_ask:
            print(f"    {_rerun_line('BOT' if can_ask is None else bot, game, seat, decision, db)}")
        if can_ask is not False:
            print(f"    {'or, for a Python player: ' * (not can_ask)}{_ask_line(decision)}")


def _to_json(name: str, rules: Rules, games: int, found: Review, costliest: int) -> dict[str, Any]:
    return {
        **rules.to_field(),
        "bot": name,
        "games": games,
        "rounds": found.rounds,
        "mend_first": [display.rounded(habit._asdict()) for habit in found.easy_habits],
        "habits": [display.rounded(habit._asdict()) for habit in found.habits],
        "losses": [display.rounded(loss._asdict()) for loss in found.losses],
        "events": found.events,
        "positions": [_position_to_json(each) for each in found.mistakes[:costliest]],
    }


def _position_to_json(mistake: Mistake) -> dict[str, Any]:
    keys, decision = ("round", "trick", "kind", "played", "preferred", "cost", "margin"), mistake.decision
    own = display.rounded({key: getattr(decision, key) for key in keys})
    return {"game": mistake.game, "seat": mistake.seat, **own, "ask": decision.arguments, "line": _ask_line(decision)}
