"""Who plays on a ladder just now, and how they rate."""

import time
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np

from arena.contest.tasks import Supplies
from arena.contest.versions import bot_of, files_of
from arena.launch.bots import Bot
from arena.launch.files import Files
from arena.protocol.house import HOUSE_NAMES
from arena.records.ladder import LadderSettings, Version, playing
from arena.stats.ratings import Rating, rate
from arena.stats.summaries import Summaries
from arena.store.database import Database
from arena.store.ratings import store_ratings
from arena.store.sanctions import banned_names
from arena.store.summaries import read_summaries
from arena.store.versions import last_hand_in, versions_of

EARLIER_VERSIONS_FITTED = 500
"""The games of those that were replaced before these count no more."""
_FITTING_SHARE = 0.05


class Field:
    """The database's versions as the ladder last read them."""

    def __init__(self, database: Database, settings: LadderSettings) -> None:
        self._database, self._settings = database, settings
        self._versions: list[Version] = []
        self._games = Summaries()
        self._fit_at = 0.0
        self.playing: dict[str, Version] = {}
        """By name, with the newest last."""
        self.waiting: list[Version] = []
        self.unrated: set[str] = set()
        """Who has played since the last fit."""

    def state(self) -> object:
        """It changes with each hand-in and each ban, and costs little."""
        return last_hand_in(self._database), banned_names(self._database)

    def read(self) -> None:
        self._versions, banned = versions_of(self._database), banned_names(self._database)
        allowed = [version for version in self._versions if version.owner.lower() not in banned]
        chosen = set(playing(allowed).values())
        self.playing = {version.name: version for version in allowed if version in chosen}
        self.waiting = [version for version in allowed if version.state == "waiting"]
        self.unrated.update(self.playing)

    def bot(self, name: str) -> Bot:
        return bot_of(self._database, self.playing[name], name) if name in self.playing else Bot(name, house=name)

    def supplies(self, seated: list[Version]) -> Supplies:
        """The files of those who play, wait for their check, or are still `seated` in a set."""
        needed = [*self.playing.values(), *self.waiting, *seated]
        return {version.digest: partial(_read_files, self._database.path, version) for version in needed}

    def sets_played(self) -> Counter[str]:
        self._games = games = read_summaries(self._database, self._games)
        counts = np.bincount(games["player"][games.first_seats()]) // self._settings.rules.side_count
        return Counter({games.names[player]: int(sets) for player, sets in enumerate(counts) if sets})

    def fit_if_due(self) -> dict[str, Rating] | None:
        """Rate everyone and store that, if there is news and fitting has not had its share of the time."""
        if not self.unrated or time.monotonic() < self._fit_at:
            return None
        began, played, rules = time.thread_time(), self.sets_played(), self._settings.rules
        earlier = [each for each in self._versions if each.name in played and each.name not in self.playing]
        fitted = [*earlier[-EARLIER_VERSIONS_FITTED:], *self.playing.values()]
        codes = {name: name for name in HOUSE_NAMES} | {version.name: version.code for version in fitted}
        ratings = rate(self._games, codes, rules)
        changed = [name for name in {*self.playing, *self._settings.rungs, *self.unrated} if name in played]
        estimates = {name: ratings[codes[name]].estimate(rules) for name in changed if codes.get(name) in ratings}
        store_ratings(self._database, estimates)
        self.unrated.clear()
        self._fit_at = time.monotonic() + (time.thread_time() - began) / _FITTING_SHARE
        return ratings


def _read_files(path: Path, version: Version) -> Files:
    """Any thread may ask, so it has a connection of its own."""
    with Database(path) as database:
        return files_of(database, version)
