"""Games back from JSON, with every value checked."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import astuple

from arena.core.errors import ArenaError, CheckError
from arena.core.interface import RoundRecord, Rules
from arena.core.protocol.house import HOUSE_NAMES
from arena.core.protocol.requests import can_be_shown
from arena.core.registry import PLAIN, RULE_SETS
from arena.core.text import TOO_DEEP_OR_HUGE, encoding_of, is_deep_or_huge, printable
from arena.results.records.game import (
    FAULTS_ALLOWED,
    FORFEIT_REASONS,
    Cover,
    Fault,
    Forfeit,
    Game,
    GameInfo,
    SeatRecord,
)
from arena.results.records.round_reader import read_round
from arena.results.records.typed import Count, Line, Points, Unsigned, typed

LINE_LIMIT = 4_000_000
_FOUR = Meta(min_length=4, max_length=4)
_Turn = Annotated[int, Meta(ge=1, le=2**62)]


class _Seat(Struct):
    """A `SeatRecord` as it is written, without its name."""

    seed: Count
    ms: Count
    bank: Count
    first_turn: _Turn
    turns: Count
    overtime: list[tuple[Unsigned, Unsigned]]
    answers: tuple[str, ...] | None = None
    person: Annotated[str, Meta(max_length=200)] | None = None


class _Event(Struct):
    """Where in a game something happened."""

    seat: Annotated[int, Meta(ge=0, le=3)]
    round: Annotated[int, Meta(ge=1)]
    trick: Count


class _Fault(_Event):
    """A `Fault` as it is written."""

    turn: _Turn
    kind: Literal["timeout", "illegal"]
    played: str
    rule: str | None = None
    sent: Line | None = None


class _Forfeit(_Event):
    """A `Forfeit` as it is written."""

    reason: str


class _Cover(_Event):
    """A `Cover` as it is written."""

    step: Count
    turn: _Turn
    by: str | None


class _Details(Struct):
    """All of a game but its rules and its rounds."""

    id: Count
    run: Count
    deal: Line
    set: Count
    rated: bool
    stage: Count
    finished: Line
    players: Annotated[list[Line], _FOUR]
    seats: Annotated[list[_Seat], _FOUR]
    faults: Annotated[list[_Fault], Meta(max_length=4 * FAULTS_ALLOWED)]
    forfeits: Annotated[list[_Forfeit], Meta(max_length=4)]
    scores: Points
    places: Points
    anonymous: bool = False
    covers: tuple[_Cover, ...] = ()


def read_export(path: Path) -> Iterator[tuple[Game, dict[str, Any]]]:
    """Each game of an export, with the whole object that it came from."""
    with path.open("rb") as file:
        encoding = encoding_of(file.read(4))  # only its mark, since a longer piece could end within a character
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
        cure = "save it as UTF-8" if "\0" in line else "use the output of `arena export`, a game on each line"
        raise CheckError(f"this is not JSON; {cure}") from None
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
    where = f"game {printable(str(data.get('id')), 20)}"
    given = data.get("rounds")
    if not (isinstance(given, list) and 0 < len(given) <= rules.most_rounds and all(type(r) is dict for r in given)):
        raise CheckError(f"{where}: 'rounds' must be a list of 1 to {rules.most_rounds} objects; export it again")
    rounds = [read_round(each, at + 1, rules, f"{where}, rounds[{at}]") for at, each in enumerate(given)]
    return read_game(data, rules, rounds, where), data


def read_game(data: object, rules: Rules, rounds: Sequence[RoundRecord], where: str) -> Game:
    """The game with these rounds, and all else as `details_to_json` gives it."""
    game = typed(data, _Details, where)
    events, first_trick = [*game.faults, *game.forfeits, *game.covers], 0 if rules.optional_prompts else 1
    fitting = {
        "round": all(each.round <= len(rounds) for each in events),
        "trick": all(first_trick <= each.trick <= rules.tricks for each in events),
        "played": all(each.played in rules.words for each in game.faults),
        "rule": all(each.rule in (None, *rules.reasons) for each in game.faults),
        "reason": all(each.reason in FORFEIT_REASONS for each in game.forfeits),
        "answers": all(_fit(each.answers, rules.optional_prompts) for each in game.seats),
        "person": all(each.person is None or can_be_shown(each.person) for each in game.seats),
        "by": all(each.by in (None, *HOUSE_NAMES) for each in game.covers),
    }
    for key in (key for key, fits in fitting.items() if not fits):
        raise CheckError(f"{where}: a value of '{key}' is one that this game cannot have; export it again")
    info = GameInfo(game.id, game.run, game.deal, game.set, game.rated, game.stage, rules, game.anonymous)
    seats = [
        SeatRecord._make([str(name), *astuple(seat)[:-2], seat.answers or (), seat.person])
        for name, seat in zip(game.players, game.seats, strict=True)
    ]
    faults = [Fault(*astuple(each)) for each in game.faults]
    forfeits = [Forfeit(*astuple(each)) for each in game.forfeits]
    covers = tuple(Cover(*astuple(each)) for each in game.covers)
    return Game(info, seats, rounds, faults, forfeits, game.scores, game.places, game.finished, covers)


def _fit(answers: Sequence[str] | None, prompts: Sequence[str]) -> bool:
    return not prompts if answers is None else len(answers) == len(set(answers) & set(prompts))
