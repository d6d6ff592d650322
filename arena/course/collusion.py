"""From recorded games to the collusion table, and the plays that show each finding."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena.games.interface import Rules
from arena.pricing import Pricer
from arena.protocol.house import RESERVED_NAMES
from arena.records.game import Game
from arena.records.ladder import owner_of
from arena.stats import choices
from arena.stats.choices import ACTION, CHOSEN, COSTS, ROUND, TRAITS, TRICK
from arena.stats.collusion import Effects, Help, help_given
from arena.stats.intervals import hearts_point
from arena.stats.standings import Scope
from arena.stats.summaries import Summaries

MOST_GAMES_EACH = 2000
PLAYS_SHOWN = 5
_COST_SPREAD = 3.0
"""Roughly how far apart the actions of a decision are, in points of Hearts."""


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


class CollusionTable:
    """Takes the games of one player after another. A ladder's versions have habits of their own, and one owner."""

    def __init__(self, rules: Rules, price: Pricer) -> None:
        self._rules, self._price = rules, price
        self._numbers: dict[str, int] = {}
        self._deals: dict[tuple[int, int], int] = {}
        self._effects = defaultdict[str, list[Effects]](list)
        self._plays = defaultdict[tuple[str, str], list[Play]](list)

    def add(self, player: str, games: Sequence[Game]) -> None:
        seats = [game.seats_of_entry([*map(str.lower, game.players)].index(player.lower())) for game in games]
        priced = list(map(self._price, games, seats))
        rows, of_row = np.concatenate(priced), np.repeat(np.arange(len(games)), list(map(len, priced)))
        if not len(rows):
            return
        starts = choices.decision_starts(rows, of_row)
        odds = choices.usual_odds(rows, starts, _COST_SPREAD * hearts_point(self._rules))
        gifts = np.add.reduceat((odds - rows[:, CHOSEN])[:, None] * rows[:, COSTS:TRAITS], starts)
        owners = np.array([[self._number(name) for name in game.players] for game in games])

        firsts = np.cumsum([0, *(len(game.rounds) for game in games)])
        by_round = np.zeros((firsts[-1], 4))
        np.add.at(by_round, firsts[of_row[starts]] + rows[starts, ROUND].astype(int) - 1, gifts)
        of_round = np.repeat(np.arange(len(games)), np.diff(firsts))
        opposes = np.array([_opposing(game, own[0]) for game, own in zip(games, seats, strict=True)])
        deals = np.array([self._deal(game, number) for game in games for number in range(len(game.rounds))])
        at, seat = np.nonzero(opposes[of_round])
        self._effects[owner_of(player)].append(Effects(owners[of_round[at], seat], deals[at], by_round[at, seat]))

        ends, words, names = np.append(starts[1:], len(rows)), self._rules.words, list(self._numbers)
        for number in np.unique(owners[opposes]):
            to_it = (gifts * (opposes & (owners == number))[of_row[starts]]).sum(axis=1)
            for decision in np.argsort(-to_it)[: min(PLAYS_SHOWN, np.count_nonzero(to_it > 0))]:
                options, likely = rows[starts[decision] : ends[decision]], odds[starts[decision] : ends[decision]]
                played, usual = options[options[:, CHOSEN].argmax()], options[likely.argmax()]
                if played[ACTION] != usual[ACTION]:
                    place = games[of_row[starts[decision]]].id, int(played[ROUND]), int(played[TRICK])
                    said = words[int(played[ACTION])], words[int(usual[ACTION])]
                    self._plays[owner_of(player), names[number]].append(Play(float(to_it[decision]), *place, *said))

    def findings(self) -> list[Help]:
        """For each ordered pair of entrants, the most help first."""
        table = {
            owner: Effects(*map(np.concatenate, zip(*parts, strict=True))) for owner, parts in self._effects.items()
        }
        return sorted(help_given(table, self._numbers, self._rules), key=lambda each: -each.points)

    def plays(self, found: Help) -> list[Play]:
        return sorted(self._plays[found.helper, found.helped.lower()], reverse=True)[:PLAYS_SHOWN]

    def _number(self, player: str) -> int:
        return self._numbers.setdefault(owner_of(player).lower(), len(self._numbers))

    def _deal(self, game: Game, number: int) -> int:
        return self._deals.setdefault((game.info.set, number), len(self._deals))


def _opposing(game: Game, own: int) -> list[bool]:
    """For each seat, whether it is the first of an entry on another side."""
    sides = game.rules.sides
    return [sides[seat] != sides[own] and game.seats_of_entry(seat)[0] == seat for seat in range(4)]
