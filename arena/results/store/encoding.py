"""A game as the two columns of its row, `details` and `moves`. Format 2 is written, and both formats are read.

In format 2, `details` is a JSON object with the keys of an export, and each round in `moves` states its own length.
In format 1, it is a JSON list, and each round has 52 cards and four points of one byte.
"""

import json
import struct
from collections.abc import Iterator
from typing import Any

from arena.core.interface import RoundRecord
from arena.core.registry import PLAIN, RULE_SETS
from arena.results.records.export import details_to_json
from arena.results.records.game import Game
from arena.results.records.reading import read_game

_LENGTHS = struct.Struct("<2H")
_FORMAT_1_ROUND = struct.Struct("<52s52s52I4B")
_FORMAT_1_KEYS = {
    "info": ("id", "run", "deal", "set", "rated", "stage"),
    "seats": ("name", "seed", "ms", "bank", "first_turn", "turns", "overtime"),
    "faults": ("seat", "round", "trick", "turn", "kind", "played", "rule", "sent"),
    "forfeits": ("seat", "round", "trick", "reason"),
}


def encode(game: Game) -> tuple[str, bytes]:
    moves: list[bytes] = []
    for deal, actions, micros, points in game.rounds:
        lengths = len(deal), len(actions)
        moves += _LENGTHS.pack(*lengths), struct.pack(_layout(*lengths), deal, actions, *micros, *points)
    return json.dumps(details_to_json(game), separators=(",", ":")), b"".join(moves)


def decode(details: str, moves: bytes) -> Game:
    """For a damaged row, this raises `CheckError`, or whatever reading JSON or unpacking does."""
    data = json.loads(details)
    if isinstance(data, list):
        data, rows = _named(*data), _FORMAT_1_ROUND.iter_unpack(moves)
    else:
        rows = _unpack(moves)
    rules = RULE_SETS[dict(data).get("rules", PLAIN.name)]
    rounds = [RoundRecord(row[0], row[1], row[2:-4], row[-4:]) for row in rows]
    if not rounds:
        raise ValueError("a game has no round")
    return read_game(data, rules, rounds, "the game")


def _layout(cards: int, actions: int) -> str:
    return f"<{cards}s{actions}s{actions}I4i"


def _unpack(moves: bytes) -> Iterator[tuple[Any, ...]]:
    at = 0
    while at < len(moves):
        layout = _layout(*_LENGTHS.unpack_from(moves, at))
        yield struct.unpack_from(layout, moves, at + _LENGTHS.size)
        at += _LENGTHS.size + struct.calcsize(layout)


def _named(info: Any, seats: Any, faults: Any, forfeits: Any, scores: Any, places: Any, finished: Any) -> Any:
    lists = {"seats": seats, "faults": faults, "forfeits": forfeits}
    named = {key: [dict(zip(_FORMAT_1_KEYS[key], row, strict=True)) for row in rows] for key, rows in lists.items()}
    result = {"players": [seat["name"] for seat in named["seats"]], "scores": scores, "places": places}
    return dict(zip(_FORMAT_1_KEYS["info"], info, strict=True)) | named | result | {"finished": finished}
