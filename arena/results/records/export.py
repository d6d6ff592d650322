"""Games as JSON and CSV. `reading.py` takes the JSON back."""

import json
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from arena.core.interface import Rules
from arena.core.registry import PLAIN
from arena.results.records.game import Game
from arena.results.records.summary import ms_per_move, summarise

CSV_HEADER = "game,seat,name,score,place,rounds,charged,moons,faults,forfeits,ms_per_move,rated,stage,set,finished"


def to_json(game: Game) -> dict[str, Any]:
    """Format 1 holds only plain games, and they keep it. Format 2 adds `rules`, and each seat's `answers`."""
    return {
        "format": 1 if game.rules == PLAIN else 2,
        **details_to_json(game),
        "rounds": [game.rules.round_to_json(record, number) for number, record in enumerate(game.rounds, 1)],
    }


def details_to_json(game: Game) -> dict[str, Any]:
    """All but the rounds."""
    left_out = ("name", "answers") if game.rules == PLAIN else ("name",)
    return {
        **game.info.to_json(),
        "finished": game.finished,
        "players": game.players,
        "scores": list(game.scores),
        "places": list(game.places),
        "faults": [fault._asdict() for fault in game.faults],
        "forfeits": [forfeit._asdict() for forfeit in game.forfeits],
        "seats": [
            {key: value for key, value in seat._asdict().items() if key not in left_out and value is not None}
            for seat in game.seats
        ],
        **({"covers": [cover._asdict() for cover in game.covers]} if game.covers else {}),
    }


def to_line(game: Game, **further: object) -> str:
    return json.dumps(to_json(game) | further, separators=(",", ":"))


def further_columns(rule_sets: Collection[Rules]) -> list[str]:
    """What follows `CSV_HEADER` in a table that has games under these rules."""
    feats = dict.fromkeys(feat for rules in rule_sets for feat in rules.feats if feat not in CSV_HEADER.split(","))
    return ["rules", *feats] if set(rule_sets) - {PLAIN} else []


def to_rows(game: Game, further: Sequence[str] = ()) -> Iterator[list[object]]:
    """A row for each seat, under `CSV_HEADER` and `further_columns`."""
    info = game.info
    for seat, (name, own) in enumerate(zip(game.players, summarise(game), strict=True)):
        row = [game.id, seat, name, own.score, own.place, len(game.rounds), own.charged, own.feats["moons"]]
        row += [own.faults, own.forfeits, ms_per_move(own.micros, own.moves)]
        row += [int(info.rated), info.stage, info.set, game.finished]
        yield [*row, *(info.rules.name if column == "rules" else own.feats[column] for column in further)]
