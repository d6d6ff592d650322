"""Games as JSON and CSV, and back from JSON, with every value checked."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from arena.cards import NAMES, spell
from arena.errors import ArenaError, CheckError
from arena.games.hearts.rules import RULES
from arena.json_object import JsonObject
from arena.records.game import FORFEIT_REASONS, MOST_ROUNDS, Fault, Forfeit, Game, GameInfo, RoundRecord, SeatRecord
from arena.records.summary import summarise
from arena.text import TOO_DEEP_OR_HUGE, encoding_of, is_deep_or_huge, printable

FORMAT = 1
LINE_LIMIT = 4_000_000
CSV_HEADER = "game,seat,name,score,place,rounds,charged,moons,faults,forfeits,ms_per_move,rated,stage,set,finished"


def to_json(game: Game) -> dict[str, Any]:
    return {
        "format": FORMAT,
        **game.info._asdict(),
        "finished": game.finished,
        "players": game.players,
        "scores": list(game.scores),
        "places": list(game.places),
        "faults": [fault._asdict() for fault in game.faults],
        "forfeits": [forfeit._asdict() for forfeit in game.forfeits],
        "seats": [dict(zip(SeatRecord._fields[1:], seat[1:], strict=True)) for seat in game.seats],
        "rounds": [
            {
                "hands": [spell(record.hand(seat)) for seat in range(4)],
                "plays": spell(record.plays),
                "points": list(record.points),
                "micros": list(record.micros),
            }
            for record in game.rounds
        ],
    }


def to_line(game: Game, **further: object) -> str:
    return json.dumps(to_json(game) | further, separators=(",", ":"))


def to_rows(game: Game) -> Iterator[list[object]]:
    """A row for each seat, under `CSV_HEADER`."""
    info = game.info
    for seat, (name, own) in enumerate(zip(game.players, summarise(game), strict=True)):
        row = [game.id, seat, name, own.score, own.place, len(game.rounds), own.charged, own.moons, own.faults]
        row += [own.forfeits, round(own.micros / 1000 / max(own.moves, 1), 3)]
        yield [*row, int(info.rated), info.stage, info.set, game.finished]


def read_export(path: Path) -> Iterator[tuple[Game, dict[str, Any]]]:
    """Each game of an export, with the whole object that it came from."""
    with path.open("rb") as file:
        encoding = encoding_of(file.read(4))
    with path.open(encoding=encoding, errors="replace") as file:
        for number, line in enumerate(iter(lambda: file.readline(LINE_LIMIT + 1), ""), 1):
            if len(line) > LINE_LIMIT:
                raise ArenaError(f"{path}, line {number}: longer than {LINE_LIMIT:,} characters, so not an export")
            if line.strip():
                if line.strip() == "{":  # one game, indented by an editor or by jq
                    line += file.read(LINE_LIMIT)
                try:
                    yield from_line(line)
                except ArenaError as error:
                    raise type(error)(f"{path}, line {number}: {error}") from None


def from_line(line: str) -> tuple[Game, dict[str, Any]]:
    try:
        data = json.loads(line)
    except (ValueError, RecursionError):
        raise CheckError("this is not JSON; use the output of `arena export`, a game on each line") from None
    if not isinstance(data, dict) or type(data.get("format")) is not int:
        raise CheckError("this is not an exported game; use the output of `arena export`")
    if is_deep_or_huge({key: value for key, value in data.items() if key != "rounds"}):  # `_game` reads all of those
        raise CheckError(f"it has {TOO_DEEP_OR_HUGE}; use the output of `arena export`")
    if data["format"] != FORMAT:
        raise ArenaError(
            f"this game is in format {printable(str(data['format']), 20)}, from a newer release; upgrade card-arena"
        )
    return _game(JsonObject(data, f"game {printable(str(data.get('id')), 20)}")), data


def _game(data: JsonObject) -> Game:
    rounds = [
        RoundRecord(
            b"".join(hand.cards("hands", 13) for hand in record.each("hands", 4, 4)),
            record.cards("plays", 52),
            record.numbers("micros", 52),
            record.numbers("points", 4),
        )
        for record in data.objects("rounds", 1, MOST_ROUNDS)
    ]
    return read_game(data, rounds)


def read_game(data: JsonObject, rounds: Sequence[RoundRecord]) -> Game:
    """The game with these rounds, and all else from the keys of an export, each with its type and range checked."""

    def position(event: JsonObject) -> tuple[int, int, int]:
        return event.number("seat", 0, 3), event.number("round", 1, len(rounds)), event.number("trick", 1, 13)

    seats = [
        SeatRecord(
            name.text("players"),
            seat.number("seed"),
            seat.number("ms"),
            seat.number("bank"),
            seat.number("first_turn", 1, 2**62),
            seat.number("turns"),
            [(pair[0], pair[1]) for item in seat.each("overtime", 0, 208) if (pair := item.numbers("overtime", 2))],
        )
        for name, seat in zip(data.each("players", 4, 4), data.objects("seats", 4, 4), strict=True)
    ]
    faults = [
        Fault(
            *position(fault),
            fault.number("turn", 1, 2**62),
            fault.choice("kind", ["timeout", "illegal"]),
            fault.choice("played", list(NAMES)),
            fault.choice("rule", [None, *RULES]),
            fault.optional_text("sent"),
        )
        for fault in data.objects("faults", 0, 12)
    ]
    forfeits = [
        Forfeit(*position(forfeit), forfeit.choice("reason", list(FORFEIT_REASONS)))
        for forfeit in data.objects("forfeits", 0, 4)
    ]
    info = GameInfo(
        data.number("id"),
        data.number("run"),
        data.text("deal"),
        data.number("set"),
        data.flag("rated"),
        data.number("stage"),
    )
    scores, places = data.numbers("scores", 4), data.numbers("places", 4)
    return Game(info, seats, rounds, faults, forfeits, scores, places, data.text("finished"))
