"""How often the 95% intervals cover the truth, and what duplicate deals save.

Simulated bots have a fixed strength. A round's points are those of a real round among house bots, drawn at random and
centred, plus each bot's shortfall. In a set, the four games share the luck of the deal.
"""

from functools import cache
from random import Random

import numpy as np

from arena.contest.design import design, sets_each
from arena.core import deals
from arena.core.cards import numbers_in
from arena.core.registry import PLAIN
from arena.results.records.summary import FIELDS
from arena.results.stats.intervals import RunningDifference
from arena.results.stats.standings import Scope, standings
from arena.results.stats.summaries import Summaries

ROUNDS = 10


def play_round(deal, slips, random):
    """The score when each seat plays as `duck`, but with its own chance of a random card."""
    state = PLAIN.start(deal, 1)
    while state.legal:
        slipped = random.random() < slips[state.turn]
        state.play(random.choice(numbers_in(state.legal)) if slipped else state.duck())
    return state.points()


@cache
def luck(size):
    """For each of many deals, the points of four plays of it by equal bots, with every seat's mean made the same."""
    random, secret = Random(1), deals.new_secret("luck")
    dealt = [deals.deal(secret, "luck", number) for number in range(size)]
    points = np.array([[play_round(deal, [0.05] * 4, random) for _ in range(4)] for deal in dealt], float)
    return points - points.mean(axis=0) + points.mean()


def summaries(players, scores, rounds, sets, rated=False):
    games = Summaries(
        np.zeros((len(players), len(FIELDS)), "<i4"),
        {number: f"bot{number}" for number in range(players.max() + 1)},
    )
    fields = {"id": np.arange(len(players)) + 1, "run": 1, "stage": 1, "set": sets, "rated": rated, "rounds": rounds}
    places = 1 + (scores[:, None, :] < scores[:, :, None]).sum(axis=2)
    for name, values in (fields | {"player": players, "score": scores, "charged": scores, "place": places}).items():
        games[name][...] = values
    return games


def simulate(tables, truth, random, duplicate, pool):
    """Games that end at 100, as real ones do."""
    copies = 4 if duplicate else 1
    players = np.stack([np.roll(tables, turn, axis=1) for turn in range(copies)], axis=1)
    points = luck(pool)[random.integers(pool, size=(len(tables), 16))].transpose(0, 2, 1, 3)[:, :copies]
    totals = np.cumsum(points - (truth[players] - truth[players].mean(axis=2, keepdims=True))[:, :, None], axis=2)
    totals = totals.reshape(-1, 16, 4)
    rounds = np.minimum((totals.max(axis=2) < 100).cumprod(axis=1).sum(axis=1) + 1, 16)
    scores = np.floor(totals[np.arange(len(totals)), rounds - 1] + random.random((len(totals), 4)))
    sets = np.repeat(np.arange(len(tables)), copies)
    return summaries(players.reshape(-1, 4), scores, rounds, sets, rated=not duplicate)


def standings_coverage(bots, games, trials, duplicate=True, pool=4000):
    random = np.random.default_rng([bots, games])
    tables = np.array(design(bots, sets_each(bots, games if duplicate else 4 * games)))
    covered = []
    for _ in range(trials):
        truth = random.normal(0, 1, bots)
        truth -= truth.mean()
        played = simulate(tables, truth, random, duplicate, pool)
        for row in standings(played, Scope("contest", 1) if duplicate else Scope("rated")):
            covered.append(row.low <= truth[int(row.name[3:])] <= row.high)
    return np.mean(covered)


def compare_trials(difference, trials, most_rounds=5000, pool=4000):
    """How often the last interval holds the truth, how often there is a verdict, and the mean rounds."""
    random, points, results = np.random.default_rng(int(difference * 100)), luck(pool), []
    margins = (points.sum(axis=2, keepdims=True) - 4 * points) / 3
    for _ in range(trials):
        running = RunningDifference(PLAIN)
        shape = (most_rounds // ROUNDS, ROUNDS)
        dealt, seat, play = (random.integers(size, size=shape) for size in (pool, 4, 4))
        other = (play + random.integers(1, 4, size=shape)) % 4
        for sample in (margins[dealt, play, seat] - margins[dealt, other, seat] + difference).tolist():
            running.add(sample)
            found = running.estimate()
            if decided := not found.low <= 0 <= found.high:
                break
        results.append((found.low <= difference <= found.high, decided, running.rounds))
    return np.mean(results, axis=0)
