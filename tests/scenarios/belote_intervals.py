"""How often the 95% intervals of Belote cover the truth, for both ways of partnering.

Simulated bots have a fixed strength. A round's gap is that of a real round among ducks that slip now and then, centred,
plus the difference of the sides' strengths. In a set, the two games share the luck of the deal.
"""

from functools import cache
from random import Random

import numpy as np

from arena.contest.design import design, sets_each
from arena.core import deals
from arena.games.belote.rules import ROUNDS
from arena.results.records.summary import FIELDS
from arena.results.stats.standings import Scope, standings
from arena.results.stats.summaries import Summaries
from tests.named import BELOTE


def gap_of(deal, random):
    state = BELOTE.start(deal, 1)
    while state.legal:
        legal = [action for action in range(len(BELOTE.words)) if state.legal >> action & 1]
        state.play(random.choice(legal) if random.random() < 0.1 else state.duck())
    return state.points()[0] - state.points()[1]


@cache
def luck(size):
    """For each of many deals, seat 0's gap in two plays of it."""
    random, secret = Random(1), deals.new_secret("luck")
    dealt = [deals.deal(secret, "luck", number, BELOTE.deck) for number in range(size)]
    gaps = np.array([[gap_of(deal, random) for _ in range(2)] for deal in dealt], float)
    return gaps - gaps.mean(axis=0)


def summaries(players, gaps, sets, rated=False):
    names = {number: f"bot{number}" for number in range(players.max() + 1)}
    games = Summaries(np.zeros((len(players), len(FIELDS)), "<i4"), names, {1: BELOTE})
    gaps = gaps[:, None] * np.array([1, -1, 1, -1])
    fields = {"id": np.arange(len(players)) + 1, "run": 1, "stage": 1, "set": sets, "rated": rated, "rounds": ROUNDS}
    seats = {"player": players, "score": np.maximum(gaps, 0), "charged": -gaps, "place": np.where(gaps < 0, 3, 1)}
    for name, values in (fields | seats | {"rules": 1}).items():
        games[name][...] = values
    return games


def simulate(truth, games, random, in_pairs, pool):
    bots = len(truth)
    if in_pairs:
        meetings = np.array(design(bots, sets_each(bots, games, 2), 2))
        players = np.tile(np.stack([meetings, meetings[:, ::-1]], axis=1).reshape(-1, 2), 2)
    else:
        players = np.concatenate([random.permutation(bots) for _ in range(games)]).reshape(-1, 4)
    copies = 1 + in_pairs
    lucks = luck(pool)[random.integers(pool, size=(len(players) // copies, ROUNDS))].sum(axis=1)[:, :copies].ravel()
    gaps = np.floor(lucks + ROUNDS * (truth[players] @ [0.5, -0.5, 0.5, -0.5]) + random.random(len(players)))
    return summaries(players, gaps, np.arange(len(players)) // copies, rated=not in_pairs)


def coverage(bots, games, trials, in_pairs, pool=4000):
    random, covered = np.random.default_rng([bots, games]), []
    scope = Scope("contest", 1, rules=BELOTE) if in_pairs else Scope("rated", rules=BELOTE)
    for _ in range(trials):
        truth = random.normal(0, 15, bots)
        truth -= truth.mean()
        rows = standings(simulate(truth, games, random, in_pairs, pool), scope)
        covered += [row.low <= truth[int(row.name[3:])] <= row.high for row in rows]
    return np.mean(covered)
