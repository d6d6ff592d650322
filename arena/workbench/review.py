"""Where one bot loses its points, across many games, as `shark` judges it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from arena.client.position import ask_again
from arena.core.bots.decisions import Decision
from arena.core.bots.house import costliest_decisions
from arena.core.bots.view import CARD_KINDS
from arena.core.errors import ArenaError
from arena.core.interface import Rules
from arena.core.text import listed, printable
from arena.results.records.game import Game
from arena.results.records.replay import replayed, transcript
from arena.results.stats.intervals import points_a_round
from arena.results.store.database import Database
from arena.results.store.summaries import read_summaries
from arena.workbench.narration import wording_of

FEWEST_TIMES = 3
"""Fewer mistakes than this are no habit."""
_SIMPLE_BOTS = ("duck", "fox")


class Mistake(NamedTuple):
    """A decision that lost points."""

    game: int
    seat: int
    decision: Decision
    habit: str
    is_easy: bool
    """Whether even `duck` and `fox` would have leaned the way that `shark` does, so that a simple rule can mend it."""


class Loss(NamedTuple):
    """What one kind of decision loses, in points a round."""

    kind: str
    times: int
    points: float
    low: float
    high: float


class Habit(NamedTuple):
    """What some mistakes of one sort lose, in points a round."""

    kind: str
    habit: str
    times: int
    points: float


class Review(NamedTuple):
    """What `arena review` found. Each list has the costliest first."""

    rounds: int
    losses: list[Loss]
    habits: list[Habit]
    easy_habits: list[Habit]
    events: dict[str, int]
    mistakes: list[Mistake]


def games_of(name: str, rules: Rules | None, database: Database) -> tuple[list[int], int]:
    """The ids of a bot's games under these rules, or else those of its latest game; and how many others it has."""
    summaries = read_summaries(database)
    numbers = [number for number, each in summaries.names.items() if each.lower() == name.lower()]
    own = summaries.where(np.isin(summaries["player"], numbers).sum(axis=1) > 0)
    if not len(own):
        there = listed(sorted(summaries.names.values()), 12)
        cure = f"its players are {there}" if there else "play some with: arena match BOT --db FILE"
        raise ArenaError(f"{database.path} has no game of '{printable(name, 40)}'; {cure}")
    rules = rules or own.rule_sets[int(own["rules"][own["id"].argmax()])]
    ids = sorted(own["id"][own.are_under(rules)].tolist())
    if not ids:
        there = listed(sorted({own.rule_sets[number].title for number in own["rules"].tolist()}))
        raise ArenaError(f"{name} has no game under the rules {rules.title} in {database.path}; it has played {there}")
    return ids, len(own) - len(ids)


def review(name: str, games: Sequence[Game], jobs: int, on_game: Callable[[int], None]) -> Review:
    """The games have one rule set. Rounds that the bot did not finish are left out."""
    seats = {game.id: [at for at, each in enumerate(game.players) if each.lower() == name.lower()] for game in games}
    games = [replace(game, rounds=game.rounds[: game.rounds_finished(seats[game.id][0])]) for game in games]
    if not (games := [game for game in games if game.rounds]):
        raise ArenaError(f"{name} forfeited these games before it finished a round; for a diagnosis, use `arena check`")
    mistakes: list[Mistake] = []
    executor = ThreadPoolExecutor(jobs)  # the search lets other threads run
    try:
        for future in [executor.submit(_mistakes_in, game, seats[game.id]) for game in games]:
            while not wait([future], 0.5).done:  # on Windows, Ctrl-C cannot end an endless wait
                pass
            mistakes += future.result()
            on_game(1)
    finally:
        executor.shutdown(wait=False, cancel_futures=True)
    events, rounds = Counter[str](), sum(len(game.rounds) for game in games)
    for game in games:
        for state in replayed(game).rounds:
            events.update(wording_of(game.rules).events(state, seats[game.id][0]))
    asked = {verb.lower() for game in games for seat in seats[game.id] for verb in game.seats[seat].answers}
    return Review(
        rounds,
        sorted((_loss(kind, mistakes, games) for kind in (*asked, *CARD_KINDS)), key=lambda loss: -loss.points),
        _habits(mistakes, rounds),
        _habits([each for each in mistakes if each.is_easy], rounds),
        {event: int(count) for event, count in events.items()},
        sorted(mistakes, key=lambda each: -each.decision.cost),
    )


def _mistakes_in(game: Game, seats: Iterable[int]) -> list[Mistake]:
    mistakes, habit_of = [], wording_of(game.rules).habit
    for seat in seats:
        lines = (line for line, _ in transcript(game, seat))
        for decision in costliest_decisions(lines, game.rules, lambda _: None):
            habit = habit_of(decision)
            simple = [ask_again(bot, decision.kind, decision.arguments) for bot in _SIMPLE_BOTS]
            is_easy = all(
                set(choice) != set(decision.played) and habit_of(replace(decision, preferred=choice)) == habit
                for choice in simple
            )
            mistakes.append(Mistake(game.id, seat, decision, habit, is_easy))
    return mistakes


def _loss(kind: str, mistakes: Iterable[Mistake], games: Sequence[Game]) -> Loss:
    own, points = [each for each in mistakes if each.decision.kind == kind], {game.id: 0.0 for game in games}
    for each in own:
        points[each.game] += each.decision.cost
    rounds = np.array([len(game.rounds) for game in games])
    mean, low, high = points_a_round(np.array([*points.values()]), rounds, games[0].rules)
    return Loss(kind, len(own), mean, max(0.0, low), high)


def _habits(mistakes: Iterable[Mistake], rounds: int) -> list[Habit]:
    costs = defaultdict[tuple[str, str], list[float]](list)
    for each in mistakes:
        costs[each.decision.kind, each.habit].append(each.decision.cost)
    habits = [Habit(*key, len(each), sum(each) / rounds) for key, each in costs.items() if len(each) >= FEWEST_TIMES]
    return sorted(habits, key=lambda habit: -habit.points)
