"""A game boiled down to the numbers that standings need."""

import struct
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from arena.games.hearts.rules import ALL_POINTS, GAME_OVER_AT
from arena.records.game import FAULTS_ALLOWED, MOST_ROUNDS, Game
from arena.records.terms import MOST_STAGES


class SeatSummary(NamedTuple):
    score: int
    charged: int
    """The score with 26 in place of each round that the seat did not finish."""
    place: int
    moons: int
    faults: int
    forfeits: int
    moves: int
    micros: int
    worst_round: int
    """The costliest round that it finished, or 0."""
    worst_points: int


GAME_FIELDS = ("id", "run", "stage", "set", "rated", "rounds")
SEAT_FIELDS = ("player", *SeatSummary._fields)
_PACKED = struct.Struct(f"<{len(GAME_FIELDS) + 4 * len(SEAT_FIELDS)}i")
PACKED_SIZE = _PACKED.size
RANGES = {
    "stage": (1, MOST_STAGES),
    "rated": (0, 1),
    "rounds": (1, MOST_ROUNDS),
    "score": (0, GAME_OVER_AT + ALL_POINTS),
    "charged": (0, MOST_ROUNDS * ALL_POINTS),
    "place": (1, 4),
    "moons": (0, MOST_ROUNDS),
    "faults": (0, FAULTS_ALLOWED),
    "forfeits": (0, 1),
    "moves": (0, MOST_ROUNDS * 13),
    "worst_round": (0, MOST_ROUNDS),
    "worst_points": (0, ALL_POINTS),
}
"""The least and the most that a field can be. One that is not listed is only never negative."""


def summarise(game: Game) -> list[SeatSummary]:
    micros = [0, 0, 0, 0]
    for record in game.rounds:
        by_card = dict(zip(record.plays, record.micros, strict=True))
        dealt = itemgetter(*record.deal)(by_card)
        for seat in range(4):
            micros[seat] += sum(dealt[13 * seat : 13 * seat + 13])
    finished = {forfeit.seat: forfeit.round - 1 for forfeit in game.forfeits}
    moons = [record.moon for record in game.rounds]
    summaries = []
    for seat in range(4):
        own = [record.points[seat] for record in game.rounds[: finished.get(seat)]]
        worst = max(own, default=0)
        summaries.append(
            SeatSummary(
                score=game.scores[seat],
                charged=sum(own) + ALL_POINTS * (len(game.rounds) - len(own)),
                place=game.places[seat],
                moons=moons[: len(own)].count(seat),
                faults=sum(fault.seat == seat for fault in game.faults),
                forfeits=int(seat in finished),
                moves=game.seats[seat].turns,
                micros=min(micros[seat], 2**31 - 1),
                worst_round=own.index(worst) + 1 if own else 0,
                worst_points=worst,
            )
        )
    return summaries


def pack(game: Game, players: Sequence[int]) -> bytes:
    """`GAME_FIELDS`, then `SEAT_FIELDS` for each seat, as 32-bit integers. `players` numbers the four names."""
    info = game.info
    numbers = [info.id, info.run, info.stage, info.set, info.rated, len(game.rounds)]
    for player, summary in zip(players, summarise(game), strict=True):
        numbers += (player, *summary)
    return _PACKED.pack(*numbers)
