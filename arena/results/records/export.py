"""Games as JSON and CSV, and back from JSON, with every value checked."""

import json
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

from arena.core.errors import ArenaError, CheckError
from arena.core.interface import RoundRecord, Rules
from arena.core.json_object import JsonObject
from arena.core.registry import PLAIN, RULE_SETS
from arena.core.text import TOO_DEEP_OR_HUGE, encoding_of, is_deep_or_huge, printable
from arena.results.records.game import FAULTS_ALLOWED, FORFEIT_REASONS, Fault, Forfeit, Game, GameInfo, SeatRecord
from arena.results.records.summary import ms_per_move, summarise

LINE_LIMIT = 4_000_000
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
        "seats": [{key: value for key, value in seat._asdict().items() if key not in left_out} for seat in game.seats],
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
    if is_deep_or_huge({key: value for key, value in data.items() if key != "rounds"}):  # those are all read
        raise CheckError(f"it has {TOO_DEEP_OR_HUGE}; use the output of `arena export`")
    rules = {1: PLAIN, 2: RULE_SETS.get(str(data.get("rules")))}.get(data["format"])
    if rules is None:
        named = f" under the rules '{printable(str(data['rules']), 60)}'" if "rules" in data else ""
        raise ArenaError(
            f"this game is in format {printable(str(data['format']), 20)}{named}, from a newer release; "
            "upgrade card-arena"
        )
    game = JsonObject(data, f"game {printable(str(data.get('id')), 20)}")
    records = game.objects("rounds", 1, rules.most_rounds)
    rounds = [rules.round_from_json(record, number) for number, record in enumerate(records, 1)]
    return read_game(game, rules, rounds), data


def read_game(data: JsonObject, rules: Rules, rounds: Sequence[RoundRecord]) -> Game:
    """The game with these rounds, and all else as `details_to_json` gives it, with each type and range checked."""

    def position(event: JsonObject) -> tuple[int, int, int]:
        trick = event.number("trick", 0 if rules.optional_prompts else 1, rules.tricks)
        return event.number("seat", 0, 3), event.number("round", 1, len(rounds)), trick

    seats = [
        _read_seat(name.text("players"), seat, rules)
        for name, seat in zip(data.each("players", 4, 4), data.objects("seats", 4, 4), strict=True)
    ]
    faults = [
        Fault(
            *position(fault),
            fault.number("turn", 1, 2**62),
            fault.choice("kind", ["timeout", "illegal"]),
            fault.choice("played", list(rules.words)),
            fault.choice("rule", [None, *rules.reasons]),
            fault.optional_text("sent"),
        )
        for fault in data.objects("faults", 0, 4 * FAULTS_ALLOWED)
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
        rules,
        data.optional_flag("anonymous"),
    )
    scores, places = data.numbers("scores", 4, rules.totals_range[0]), data.numbers("places", 4)
    return Game(info, seats, rounds, faults, forfeits, scores, places, data.text("finished"))


def _read_seat(name: str, data: JsonObject, rules: Rules) -> SeatRecord:
    optional = list(rules.optional_prompts)
    overtime = [item.numbers("overtime", 2) for item in data.each("overtime", 0, rules.most_rounds * rules.most_turns)]
    answers = data.each("answers", 0, len(optional)) if optional else []
    return SeatRecord(
        name,
        data.number("seed"),
        data.number("ms"),
        data.number("bank"),
        data.number("first_turn", 1, 2**62),
        data.number("turns"),
        [(turn, ms) for turn, ms in overtime],
        tuple(item.choice("answers", optional) for item in answers),
    )
