"""Who plays a ladder's next set. It knows names and ratings, and does no I/O."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from random import Random

from arena.results.records.ladder import ANCHOR, LadderSettings
from arena.results.stats.ratings import Rating
from arena.results.stats.standings import is_provisional

FIRST_SETS = 2
"""Every player gets these before anything else, also one whose code has a rating already."""
_NEWEST_FIRST = 100
"""How much more it counts to narrow the newest provisional version. It then has ten times the others' sets."""
_WIDE_OPPONENT = 3
_QUICK_GAME_SECONDS = 0.2
_SLOWEST = 1e6


class Matchmaker:
    """Gives each set to the player whose interval it narrows most for the time that it takes.

    Its opponents are drawn by lot, in the same way for everyone, so that equal code meets an equal field. `duck` has a
    third of their seats, since every rating is measured from it.
    """

    def __init__(self, settings: LadderSettings, random: Random, played: Mapping[str, int]) -> None:
        """`played` has each player's sets so far."""
        self._settings, self._random = settings, random
        self._sets = Counter(played)
        """By name, with those that are being played."""
        self._unrated = Counter[str]()
        """By code, the sets that its rating does not know of."""
        self._ratings: Mapping[str, Rating] = {}
        self._codes: dict[str, str] = {}
        self._seconds: dict[str, float] = {}
        """By name, what its latest game took of it. No record has that, since it includes its start-up."""

    def set_field(self, versions: Mapping[str, str]) -> None:
        """The code of each version that plays, by its name, with the newest last."""
        self._codes = {**{rung: rung for rung in self._settings.rungs}, **versions}

    def learn(self, ratings: Mapping[str, Rating], in_play: Sequence[Sequence[str]]) -> None:
        """The ratings are from all sets but those of the tables `in_play`."""
        self._ratings = ratings
        self._unrated = Counter(self._codes.get(name, "") for table in in_play for name in table)

    def time(self, players: Sequence[str], seconds: Sequence[float]) -> None:
        """Note what each seat of a game took."""
        for name in players:
            self._seconds[name] = sum(taken for player, taken in zip(players, seconds, strict=True) if player == name)

    def forget(self, table: Sequence[str]) -> None:
        """Its set could not be played."""
        self._sets.subtract(table)
        self._unrated.subtract(self._codes.get(name, "") for name in table)

    def next_table(self, absent: Collection[str] = ()) -> list[str] | None:
        """A player for each side, or `None` if the ladder may rest."""
        sides = self._settings.rules.side_count
        names = [name for name in reversed(self._codes) if name not in absent]
        if ANCHOR not in names or len(set(map(self._codes.get, names))) < sides or not (first := self._neediest(names)):
            return None
        table = [first, *[ANCHOR] * (not self._sets[first] or self._random.random() * 3 < sides - 1)]
        while len(table) < sides:
            taken = set(map(self._codes.get, table))
            free = [name for name in names if self._codes[name] not in taken and name != ANCHOR] or [ANCHOR]
            table += self._random.choices(free, list(map(self._lot, free)))
        self._random.shuffle(table)
        self._sets.update(table)
        self._unrated.update(self._codes[name] for name in table)
        return table

    def _neediest(self, names: Sequence[str]) -> str | None:
        """`names` have the newest first, and the rungs last."""
        narrow = self._settings.narrow
        if new := next((name for name in names if name != ANCHOR and self._sets[name] < FIRST_SETS), None):
            return new
        wide = {name: self._half_width(name) for name in names if name != ANCHOR and self._is_wide(name)}
        provisional = (name for name in wide if is_provisional(wide[name], narrow) and name not in self._settings.rungs)
        newest = next(provisional, None)

        def gain(name: str) -> float:
            return wide[name] ** 2 / self._sets[name] / self._slowness(name) * (_NEWEST_FIRST if name == newest else 1)

        return max(wide, key=gain, default=None)

    def _is_wide(self, name: str) -> bool:
        """It is enough for a rung not to be provisional."""
        half_width, narrow = self._half_width(name), self._settings.narrow
        return is_provisional(half_width, narrow) if name in self._settings.rungs else half_width > narrow

    def _half_width(self, name: str) -> float:
        """As it is expected to be once its unrated sets are counted."""
        code = self._codes[name]
        if rating := self._ratings.get(code):
            return rating.half_width * math.sqrt(rating.sets / (rating.sets + max(self._unrated[code], 0)))
        return math.inf

    def _slowness(self, name: str) -> float:
        """A rung may be a slow searcher, so until that is known it is seated only for its own sake."""
        if rating := self._ratings.get(self._codes[name]):
            return 1 + self._seconds.get(name, rating.seconds) / _QUICK_GAME_SECONDS
        return _SLOWEST if name in self._settings.rungs else 1

    def _lot(self, name: str) -> float:
        return (_WIDE_OPPONENT if self._is_wide(name) else 1) / self._slowness(name)
