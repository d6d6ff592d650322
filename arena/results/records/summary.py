"""A game boiled down to the numbers that standings need, and those numbers packed as a row of 32-bit integers.

Format 1 of the row has `_GAME_FIELDS` and then `_SEAT_FIELDS` for each seat. Format 2 appends the number of the rule
set and each seat's further feats. All of those are 0 for a plain game, so an old row needs only padding.
"""

import struct
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any, NamedTuple

from arena.core.interface import Rules
from arena.results.records.game import FAULTS_ALLOWED, MOST_STAGES, Game


class SeatSummary(NamedTuple):
    """How one seat fared in a game."""

    score: int
    charged: int
    """The sum of `Game.charges`."""
    place: int
    feats: Counter[str]
    """What both seats of one entry did together counts for the first of them."""
    faults: int
    forfeits: int
    """1 if it forfeited, or if its entry's other seat did."""
    moves: int
    micros: int
    worst_round: int
    """The costliest round that it finished, or 0."""
    worst_points: int


_GAME_FIELDS = ("id", "run", "stage", "set", "rated", "rounds")
_SEAT_FIELDS = (
    *("player", "score", "charged", "place", "feat 0", "faults", "forfeits"),
    *("moves", "micros", "worst_round", "worst_points"),
)
FIELDS = (*_GAME_FIELDS, *_SEAT_FIELDS * 4, "rules", *("feat 1", "feat 2") * 4)
"""What each integer of a row is. One that is there four times is there for each seat."""
_PACKED = struct.Struct(f"<{len(FIELDS)}i")
PACKED_SIZE, FORMAT_1_SIZE = _PACKED.size, 4 * FIELDS.index("rules")
_MOST = 2**31 - 1
_IS_SEAT = [bytes(byte == seat for byte in range(256)) for seat in range(4)]


def ms_per_move(micros: float, moves: float) -> float:
    return round(float(micros / 1000 / max(moves, 1)), 3)


def with_feats(row: Mapping[str, Any]) -> dict[str, Any]:
    """A row with each of its `feats` under a key of its own. `moons` is always there."""
    released = dict(("moons", 0) if key == "feats" else (key, value) for key, value in row.items())
    return released | dict(row["feats"])


def summarise(game: Game) -> list[SeatSummary]:
    rules, actors, micros = game.rules, bytearray(), list[int]()
    finished = [game.rounds_finished(seat) for seat in range(4)]
    feats = [Counter[str]() for _ in range(4)]
    for number, record in enumerate(game.rounds, 1):
        actors += rules.actors(record, number)
        micros += record.micros
        done = rules.feats_in(record, number)
        for seat, feat in done:
            is_first = not any((other, feat) in done for other in game.seats_of_entry(seat) if other < seat)
            feats[seat][feat] += is_first and number <= finished[seat]
    summaries = []
    for seat in range(4):
        charges = game.charges(seat)
        worst = max(charges[: finished[seat]], default=0)
        summaries.append(
            SeatSummary(
                score=game.scores[seat],
                charged=sum(charges),
                place=game.places[seat],
                feats=feats[seat],
                faults=sum(fault.seat == seat for fault in game.faults),
                forfeits=int(finished[seat] < len(game.rounds)),
                moves=game.seats[seat].turns,
                micros=min(sum(compress(micros, actors.translate(_IS_SEAT[seat]))), _MOST),
                worst_round=charges.index(worst) + 1 if finished[seat] else 0,
                worst_points=worst,
            )
        )
    return summaries


def pack(game: Game, players: Sequence[int], rule_set: int) -> bytes:
    """`players` numbers the four names, and `rule_set` the rules."""
    info = game.info
    row, appended = [info.id, info.run, info.stage, info.set, info.rated, len(game.rounds)], [rule_set]
    for player, own in zip(players, summarise(game), strict=True):
        first, second, third, *_ = *(own.feats[feat] for feat in game.rules.feats), 0, 0, 0
        row += (player, own.score, own.charged, own.place, first, own.faults, own.forfeits)
        row += (own.moves, own.micros, own.worst_round, own.worst_points)
        appended += (second, third)
    return _PACKED.pack(*row, *appended)


def ranges(rules: Rules) -> list[tuple[int, int]]:
    """The least and the most that each of `FIELDS` can be."""
    rounds, (least, most) = rules.most_rounds, rules.costs_range
    known = {
        "stage": (1, MOST_STAGES),
        "rated": (0, 1),
        "rounds": (1, rounds),
        "score": rules.totals_range,
        "charged": (rounds * least, rounds * max(most, rules.forfeit_charge)),
        "place": (1, 4),
        "faults": (0, FAULTS_ALLOWED),
        "forfeits": (0, 1),
        "moves": (0, rounds * rules.most_turns),
        "worst_round": (0, rounds),
        "worst_points": (least, most),
        **{f"feat {at}": (0, rounds if at < len(rules.feats) else 0) for at in range(3)},
    }
    return [known.get(name, (0, _MOST)) for name in FIELDS]
