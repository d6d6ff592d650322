"""A ladder of simulated bots with known strengths, under the real matchmaker and the real fit."""

from dataclasses import replace
from random import Random

import numpy as np

from arena.core.registry import PLAIN
from arena.course.matchmaker import Matchmaker
from arena.results.records.ladder import LadderSettings
from arena.results.stats.ranks import shared_ranks
from arena.results.stats.ratings import rate
from arena.results.stats.summaries import Summaries
from tests.scenarios.intervals import simulate

RUNGS = {"random": -4.5, "duck": 0.0, "fox": 2.5}
SETS_BETWEEN_FITS = 4


class SimulatedLadder:
    def __init__(self, seed, narrow=0.3, pool=4000):
        self.random, self._pool = np.random.default_rng(seed), pool
        self.truth, self.playing, self.ratings, self.tables = dict(RUNGS), {}, {}, []
        self.matchmaker = Matchmaker(LadderSettings(PLAIN, tuple(RUNGS), narrow, None, 20, 16), Random(seed), {})
        self._games = Summaries()

    def hand_in(self, owner, strength):
        name = f"{owner}:v{len(self.truth)}"
        self.playing.pop(owner, None)
        self.playing[owner], self.truth[name] = name, strength
        self.matchmaker.set_field({each: each for each in self.playing.values()})
        return name

    def play(self):
        """A few sets and a fit. False if the ladder rests."""
        names = list(self.truth)
        tables = [table for _ in range(SETS_BETWEEN_FITS) if (table := self.matchmaker.next_table())]
        if tables:
            seated = np.array([[names.index(name) for name in table] for table in tables])
            games = simulate(seated, np.array(list(self.truth.values())), self.random, True, self._pool)
            games["set"][...] += len(self.tables)
            self.tables += tables
            self._games = replace(games.after(self._games), names=dict(enumerate(names)))
            self.ratings = rate(self._games, {name: name for name in names}, PLAIN)
            self.matchmaker.learn(self.ratings, [])
        return bool(tables)

    def error(self, name):
        return self.ratings[name].value - self.truth[name]

    def covers(self, name):
        return abs(self.error(name)) <= self.ratings[name].half_width


def ranks(seed, strengths, **options):
    """Each entrant's rank once the ladder rests, and whether any two were parted at any fit."""
    ladder, were_parted = SimulatedLadder(seed, **options), False
    names = [ladder.hand_in(owner, strength) for owner, strength in enumerate(strengths)]
    while ladder.play():
        found = shared_ranks({name: ladder.ratings[name].estimate(PLAIN) for name in names if name in ladder.ratings})
        were_parted = were_parted or len(set(found.values())) > 1
    return [found[name] for name in names], were_parted


def course(seed, entrants=30, later_versions=30, **options):
    """For each version, whether its interval held the truth: at its first rating, at ±0.5, and when the ladder rested.

    Also, for each later version, the strength of the one that it replaced, and its own last error.
    """
    ladder = SimulatedLadder(seed, **options)
    covered, errors = {"first": {}, "±0.5": {}, "at rest": {}}, []

    def settle():
        while ladder.play():
            for name in ladder.ratings.keys() & ladder.playing.values():
                covered["first"].setdefault(name, ladder.covers(name))
                if ladder.ratings[name].half_width <= 0.5:
                    covered["±0.5"].setdefault(name, ladder.covers(name))
        for name in ladder.playing.values():
            covered["at rest"].setdefault(name, ladder.covers(name))

    for owner in range(entrants):
        ladder.hand_in(owner, ladder.random.normal(0, 2))
    settle()
    for owner in ladder.random.integers(entrants, size=later_versions):
        before = ladder.truth[ladder.playing[owner]]
        name = ladder.hand_in(owner, ladder.random.normal(0, 2))
        settle()
        errors.append((before, ladder.error(name)))
    return {moment: list(found.values()) for moment, found in covered.items()}, errors
