"""Where one bot loses its points, across many games, as `shark` judges it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from arena import shark
from arena.errors import ArenaError
from arena.games.interface import Rules
from arena.games.view import CARD_KINDS
from arena.records.game import Game
from arena.records.replay import replayed, transcript
from arena.shark.decisions import Decision
from arena.stats.intervals import points_a_round
from arena.store.database import Database
from arena.store.summaries import read_summaries
from arena.text import listed, printable
from arena.workbench.by_game import BY_GAME


class Found(NamedTuple):
    """A decision that lost points, and where it was made."""

    game: Game
    seat: int
    decision: Decision


class Loss(NamedTuple):
    """What one kind of decision loses, in points a round."""

    kind: str
    decisions: int
    """At how many `shark` would have chosen otherwise."""
    points: float
    low: float
    high: float
    habit: str | None
    """The costliest among them."""
    habit_points: float


class Review(NamedTuple):
    """What `arena review` found. Losses and decisions are the costliest first."""

    rounds: int
    losses: list[Loss]
    events: dict[str, int]
    found: list[Found]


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
    found: list[Found] = []
    executor = ThreadPoolExecutor(jobs)  # the search lets other threads run
    try:
        for future in [executor.submit(_found_in, game, seats[game.id]) for game in games]:
            while not wait([future], 0.5).done:  # on Windows, Ctrl-C cannot end an endless wait
                pass
            found += future.result()
            on_game(1)
    finally:
        executor.shutdown(wait=False, cancel_futures=True)
    rules, events = games[0].rules, Counter[str]()
    for game in games:
        for state in replayed(game).rounds:
            events.update({key: int(it) for key, it in BY_GAME[rules.game].events(state, seats[game.id][0]).items()})
    asked = {verb.lower() for game in games for seat in seats[game.id] for verb in game.seats[seat].answers}
    losses = [_loss(kind, found, games) for kind in (*sorted(asked), *CARD_KINDS)]
    return Review(
        sum(len(game.rounds) for game in games),
        sorted(losses, key=lambda loss: -loss.points),
        dict(events),
        sorted(found, key=lambda each: -each.decision.cost),
    )


def _found_in(game: Game, seats: Iterable[int]) -> list[Found]:
    return [
        Found(game, seat, decision)
        for seat in seats
        for decision in shark.costliest_decisions(
            (line for line, _ in transcript(game, seat)), lambda _: None, game.rules.game
        )
    ]


def _loss(kind: str, found: Iterable[Found], games: Sequence[Game]) -> Loss:
    """The games of a set have the same deals, so they are one sample."""
    rules, rounds = games[0].rules, Counter[int]()
    points, habits = defaultdict[int, float](float), defaultdict[str, float](float)
    for game in games:
        rounds[game.info.set] += len(game.rounds)
    own = [each for each in found if each.decision.kind == kind]
    for game, _, decision in own:
        points[game.info.set] += decision.cost
        habits[BY_GAME[rules.game].habit(decision)] += decision.cost
    mean, low, high = points_a_round(np.array([points[each] for each in rounds]), np.array([*rounds.values()]), rules)
    habit, cost = max(habits.items(), key=lambda pair: pair[1], default=(None, 0.0))
    return Loss(kind, len(own), mean, max(0.0, low), high, habit, cost / rounds.total())
