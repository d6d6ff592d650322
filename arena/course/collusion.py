"""From recorded games to the collusion table, and the plays that show each finding."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from arena.core.choices import ACTION, CHOSEN, COSTS, ROUND, TRAITS, TRICK
from arena.core.interface import Rules
from arena.core.protocol.house import RESERVED_NAMES
from arena.course.pricing import Pricer, load
from arena.results.records.game import Game
from arena.results.records.ladder import owner_of
from arena.results.stats import choices
from arena.results.stats.collusion import Effects, Help, help_given
from arena.results.stats.intervals import usual_point
from arena.results.stats.standings import Scope
from arena.results.stats.summaries import Array, Summaries
from arena.results.store.database import Database
from arena.results.store.games import stored_game

MOST_GAMES_EACH = 2000
PLAYS_SHOWN = 5
_COST_SPREAD = 3.0
"""Roughly how far apart the actions of a decision are, in points of `plain`."""


class Play(NamedTuple):
    """A choice that was unlike its bot, and good for another seat."""

    points: float
    game: int
    round: int
    trick: int
    played: str
    usual: str


class Collusion(NamedTuple):
    """What the search for collusion found."""

    games: int
    pairs: list[Help]
    plays: dict[Help, list[Play]]
    """For each pair whose help is beyond chance."""


def suspects(games: Summaries, scope: Scope) -> dict[str, list[int]]:
    """The ids of each player's games, but for the house bots'."""
    found = {}
    for player in np.unique(games["player"]):
        name = games.names[player]
        is_house = name.partition(":")[0] in RESERVED_NAMES if scope.entrants is None else name not in scope.entrants
        if not is_house:
            found[name] = sorted(games["id"][(games["player"] == player).any(axis=1)].tolist())
    return found


class Conduct(NamedTuple):
    """What one player's choices gave its opponents. Each is numbered by its place in `met`."""

    player: str
    met: list[str]
    """Entrants, in lower case."""
    effects: Effects
    plays: Array
    """A row for each of the plays that gave an opponent most: that opponent, and then as in a `Play`."""


def conduct_of(player: str, games: Sequence[Game], rules: Rules, price: Pricer) -> Conduct | None:
    """`None` if it never had a choice."""
    seats = [game.seats_of_entry([*map(str.lower, game.players)].index(player.lower())) for game in games]
    priced = list(map(price, games, seats))
    rows, of_row = np.concatenate(priced), np.repeat(np.arange(len(games)), list(map(len, priced)))
    if not len(rows):
        return None
    starts = choices.decision_starts(rows, of_row)
    odds, of_decision = choices.usual_odds(rows, starts, _COST_SPREAD * usual_point(rules)), of_row[starts]
    gifts = np.add.reduceat((odds - rows[:, CHOSEN])[:, None] * rows[:, COSTS:TRAITS], starts)
    met, owners = np.unique([owner_of(name).lower() for game in games for name in game.players], return_inverse=True)
    owners = owners.reshape(-1, 4)

    firsts = np.cumsum([0, *(len(game.rounds) for game in games)])
    by_round = np.zeros((firsts[-1], 4))
    np.add.at(by_round, firsts[of_decision] + rows[starts, ROUND].astype(int) - 1, gifts)
    of_round = np.repeat(np.arange(len(games)), np.diff(firsts))
    opposes = np.array([_opposing(game, own[0]) for game, own in zip(games, seats, strict=True)])
    deals = np.array([game.info.set << 20 | number for game in games for number in range(len(game.rounds))])
    at, seat = np.nonzero(opposes[of_round])
    effects = Effects(owners[of_round[at], seat], deals[at], by_round[at, seat])

    at, seat = np.nonzero(opposes[of_decision] & (gifts > 0))
    to, given = owners[of_decision[at], seat], gifts[at, seat]
    order = np.lexsort((-given, to))
    best = order[np.arange(len(order)) - np.searchsorted(to[order], to[order]) < PLAYS_SHOWN]
    played, usual = (rows[_likeliest(each, starts)[at[best]]] for each in (rows[:, CHOSEN], odds))
    ids = np.array([game.id for game in games])[of_decision[at[best]]]
    plays = np.column_stack([to[best], given[best], ids, played[:, [ROUND, TRICK, ACTION]], usual[:, ACTION]])
    return Conduct(player, met.tolist(), effects, plays[played[:, ACTION] != usual[:, ACTION]])


def _likeliest(odds: Array, starts: Array) -> Array:
    """The row of each decision that has the highest."""
    decisions = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(odds)))
    return np.asarray(np.lexsort((-odds, decisions))[starts])


class Pricing(NamedTuple):
    """The job that gets one player's `Conduct`, on the machine that has the database."""

    db: Path
    player: str
    game_ids: Sequence[int]
    rules: Rules

    @property
    def title(self) -> str:
        return f"the pricing of {self.player}'s games"

    def run(self) -> Conduct | None:
        with Database(self.db) as database:
            games = [stored_game(database, number) for number in self.game_ids]
        return conduct_of(self.player, games, self.rules, load(self.rules, lambda _: None))


class CollusionTable:
    """Takes the conduct of one player after another. A ladder's versions have habits of their own, and one owner."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._numbers: dict[str, int] = {}
        self._conduct = defaultdict[str, list[Conduct]](list)

    def add(self, conduct: Conduct) -> None:
        numbers = np.array([self._numbers.setdefault(name, len(self._numbers)) for name in conduct.met])
        effects = conduct.effects._replace(opponents=numbers[conduct.effects.opponents])
        self._conduct[owner_of(conduct.player)].append(conduct._replace(effects=effects))

    def findings(self) -> list[Help]:
        """For each ordered pair of entrants, the most help first."""
        table = {
            owner: Effects(*map(np.concatenate, zip(*(each.effects for each in own), strict=True)))
            for owner, own in self._conduct.items()
        }
        return sorted(help_given(table, self._numbers, self._rules), key=lambda each: -each.points)

    def plays(self, found: Help) -> list[Play]:
        words = self._rules.words
        plays = [
            Play(points, int(game), int(number), int(trick), words[int(played)], words[int(usual)])
            for conduct in self._conduct[found.helper]
            for to, points, game, number, trick, played, usual in conduct.plays.tolist()
            if conduct.met[int(to)] == found.helped.lower()
        ]
        return sorted(plays, reverse=True)[:PLAYS_SHOWN]


def _opposing(game: Game, own: int) -> list[bool]:
    """For each seat, whether it is the first of an entry on another side."""
    sides = game.rules.sides
    return [sides[seat] != sides[own] and game.seats_of_entry(seat)[0] == seat for seat in range(4)]
