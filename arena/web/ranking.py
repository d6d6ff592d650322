"""The standings and what is shown around them. Every rank here comes from `standings`, over some of the games."""

from functools import cached_property
from itertools import permutations

import numpy as np

from arena.results.stats.standings import Scope, standings
from arena.results.stats.summaries import Summaries
from arena.web.answers import Json, RefusalError

MOST_RIVALS = 16
MOST_IN_HISTORY = 12
MOST_HISTORY_POINTS = 16
MOST_ON_SCOREBOARD = 100


def _rows(games: Summaries, scope: Scope) -> list[Json]:
    return [row.to_json() for row in standings(games, scope)]


class Ranking:
    """The standings at one moment."""

    def __init__(self, games: Summaries, scope: Scope) -> None:
        """`games` are those that the scope selects."""
        self.games, self.scope = games, scope
        self.rows = _rows(games, scope)

    @staticmethod
    def of(everything: Summaries, scope: Scope, earlier: "Ranking | None") -> "Ranking":
        """`earlier` itself, if nothing has changed for it."""
        games = scope.select(everything)
        if earlier and (scope, len(games)) == (earlier.scope, len(earlier.games)):
            return earlier
        return Ranking(everything if len(games) == len(everything) else games, scope)  # so as to hold one copy

    @cached_property
    def rivals(self) -> Json:
        """For each pair of leaders: their games as opponents, and how the first fared against the second."""
        games, names = self.games, [row["name"] for row in self.rows[:MOST_RIVALS]]
        size = len(names) + 1  # the last stands for everyone else
        numbers = np.full(max(games.names, default=0) + 1, size - 1)
        for player, name in games.names.items():
            if name in names:
                numbers[player] = names.index(name)
        players = numbers[games["player"]].T
        places, charged, rounds = (np.ascontiguousarray(games[field].T) for field in ("place", "charged", "rounds"))
        sums = np.zeros((4, size, size))
        sides, firsts = self.scope.rules.sides, games.first_seats().T
        for first, second in permutations(range(4), 2):
            if sides[first] != sides[second]:
                pair, counted = players[first] * size + players[second], firsts[first] & firsts[second]
                margin = (charged[second] - charged[first]) / sides.count(0)  # a gap is in the costs of both sides
                values = 1, places[first] < places[second], margin, rounds
                sums += [np.bincount(pair, counted * each, size * size).reshape(size, size) for each in values]
        met, ahead, margin, played = sums[:, :-1, :-1]
        return {
            "names": names,
            "ranked": len(self.rows),
            "games": met.astype(int).tolist(),
            "ahead": ahead.astype(int).tolist(),
            "margins": (margin / np.maximum(played, 1)).round(3).tolist(),
        }

    @cached_property
    def last_stage(self) -> Summaries:
        """In order of id."""
        rows = np.flatnonzero(self.games["stage"] == self.games["stage"].max(initial=0))
        return self.games.where(rows[np.argsort(self.games["id"][rows], kind="stable")])

    @cached_property
    def _finalists(self) -> list[str]:
        stage = self.games["stage"].max(initial=0)
        return sorted((row["name"] for row in self.rows if row["stage"] == stage), key=str.lower)

    def final(self, after: int) -> Json:
        """The last stage as it stood after some of its games. Nothing in it depends on a later result."""
        games = self.last_stage
        if after > len(games):
            raise RefusalError(404, f"the last stage has only {len(games)} games; start it from the beginning")
        over = after == len(games)
        rows = self.rows if over else _rows(games.where(slice(after)), self.scope)
        return {
            "games": len(games),
            "game": None if over else int(games["id"][after]),
            "finalists": self._finalists[:MOST_ON_SCOREBOARD],
            "standings": rows[:MOST_ON_SCOREBOARD],
        }


class History:
    """Ranks after every so many games. The step is a power of two, so that old points stay of use as games come."""

    def __init__(self) -> None:
        self._scope: Scope | None = None
        self._points: dict[int, dict[str, int]] = {}

    def extend(self, ranking: Ranking) -> bool:
        """Work out one missing point, and say whether there was one."""
        total, step = len(ranking.games), 4
        while total > step * MOST_HISTORY_POINTS:
            step *= 2
        wanted = range(step, 0 if ranking.scope.ladder else total, step)  # a ladder keeps only its latest ratings
        known = self._points if ranking.scope == self._scope else {}
        self._scope, self._points = ranking.scope, {count: known[count] for count in wanted if count in known}
        count = next((count for count in wanted if count not in self._points), None)
        if count is not None:
            self._points[count] = _ranks(_rows(ranking.games.where(slice(count)), ranking.scope))
        return count is not None

    def of(self, ranking: Ranking) -> Json:
        while self.extend(ranking):
            pass
        points = dict(sorted(self._points.items()))
        if ranking.rows:
            points[len(ranking.games)] = _ranks(ranking.rows)
        return {
            "games": list(points),
            "ranked": len(ranking.rows),
            "stages": [int(ranking.games["stage"][count - 1]) for count in points],
            "bots": [
                {"name": row["name"], "ranks": [ranks.get(row["name"]) for ranks in points.values()]}
                for row in ranking.rows[:MOST_IN_HISTORY]
            ],
        }


def _ranks(rows: list[Json]) -> dict[str, int]:
    return {row["name"]: row["rank"] for row in rows}
