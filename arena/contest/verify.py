"""Checking a database or an export: the commitment, every deal, every card, the schedule and the standings."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
from msgspec import Struct

from arena.contest import schedule
from arena.core import deals
from arena.core.errors import CheckError
from arena.core.interface import Rules
from arena.core.registry import PLAIN
from arena.core.text import printable
from arena.results.records.checking import check_deals, check_game
from arena.results.records.game import Game, GameInfo, moment_of
from arena.results.records.reading import read_export
from arena.results.records.run import Run, Terms
from arena.results.records.typed import Line, typed
from arena.results.stats.standings import Standing, standings
from arena.results.stats.summaries import Summaries
from arena.results.store.database import Database
from arena.results.store.games import all_games
from arena.results.store.publishing import manifest
from arena.results.store.runs import all_runs
from arena.results.store.soundness import checked_for_damage
from arena.results.store.summaries import read_summaries

_T = TypeVar("_T")
_TOLERANCE = 0.0015
"""Standings are rounded to three places, and another machine's arithmetic may round the last the other way."""
_FIRST_RELEASE = datetime(2026, 12, 25, tzinfo=UTC)
_LONG_BEFORE = timedelta(days=365)
_CLOCKS_DIFFER = timedelta(days=1)
"""How far the clocks of two honest machines may be apart, or one may be set back."""


class Verified(NamedTuple):
    """What was found to be in order."""

    games: int
    dealt_again: bool
    commitment: str | None = None
    standings: list[Standing] | None = None
    rules: Rules = PLAIN
    """Of the standings."""
    trusted: bool = False
    """Whether the terms say that entries ran without a sandbox."""


class _Manifest(Struct):
    """What an export says of its contest."""

    terms: dict[str, Any]
    commitment: Line
    secret: str | None = None
    standings: list[Any] | None = None


class _Seen(NamedTuple):
    """What is kept of each game, to be held against the schedule."""

    info: GameInfo
    players: list[str]
    seeds: tuple[int, ...]
    clocks: set[tuple[int, int]]
    first_turns: set[int]


def verify(path: Path, commitment: str | None) -> Verified:
    """Raises `CheckError` at the first thing that differs."""
    with path.open("rb") as file:
        is_database = file.read(15) == b"SQLite format 3"
    if not is_database:
        contest = next((data["contest"] for _, data in read_export(path) if "contest" in data), None)
        return _verify(_exported(path, contest), {}, contest, commitment)[0]
    with Database(path) as database:
        database.query("BEGIN")  # one snapshot, though a server may be writing
        with checked_for_damage(database):
            runs = all_runs(database)
            contest = manifest(runs[0]) if runs and runs[0].kind == "contest" else None
            games = _fitting_their_runs(all_games(database, checked=False), {run.id: run for run in runs})
            verified, summaries = _verify(games, {run.id: run.secret for run in runs}, contest, commitment)
            _check_summaries(read_summaries(database), summaries)
    return verified


def _fitting_their_runs(games: Iterable[Game], runs: Mapping[int, Run]) -> Iterator[Game]:
    """A database also says when each run began, and whether it was a server's."""
    for game in games:
        yield game  # so that the checks of the game alone come first
        run, label = _of_its_run(game, runs), GameInfo.on_server(game.id, game.info.run).deal
        started, finished = moment_of(run.started), moment_of(game.finished)
        if not (started and finished and started - finished <= _CLOCKS_DIFFER):
            began = printable(run.started, 40)
            raise CheckError(f"game {game.id}: it is dated {game.finished}, but its run began at {began}")
        if run.kind == "serve" and tuple(seat.seed for seat in game.seats) != deals.seeds(run.secret, label):
            raise CheckError(f"game {game.id}: the secret gives its seats other seeds")


def _of_its_run(game: Game, by_run: Mapping[int, _T]) -> _T:
    if game.info.run not in by_run:
        raise CheckError(f"game {game.id} belongs to run {game.info.run}, which there is not")
    return by_run[game.info.run]


def _exported(path: Path, contest: object) -> Iterator[Game]:
    for game, data in read_export(path):
        if data.get("contest", contest) != contest:
            raise CheckError(f"game {game.id} gives other terms, secret or standings than the export's first line")
        yield game


def _verify(
    games: Iterable[Game], secrets: Mapping[int, bytes], contest: object, commitment: str | None
) -> tuple[Verified, Summaries]:
    if contest is None:
        if commitment:
            raise CheckError("these games come with no contest's terms, so they cannot fit a commitment")
        seen: dict[int, _Seen] = {}
        summaries = Summaries.of(_checked(games, secrets, seen))
        if not seen:
            raise CheckError("there is no game in it; give a database with games, or the output of `arena export`")
        if any(game.info.deal.startswith("contest/") for game in seen.values()) and len(seen) > 1:
            raise CheckError("these are a contest's games without its terms; verify the whole of its export")
        return Verified(len(seen), bool(secrets)), summaries

    data = typed(contest, _Manifest, "the contest")
    terms, secret = Terms.from_json(data.terms), _secret(data.secret)
    ours = terms.commitment(secret)
    for theirs in (commitment, data.commitment):
        if theirs and theirs != ours:
            raise CheckError(f"the commitment differs: this secret and these terms give {ours}, not {theirs}")
    seen = {}
    summaries = Summaries.of(_checked(map(_of_a_contest, games), {schedule.RUN: secret}, seen))
    count = len(seen)
    _check_schedule(terms, secret, seen, summaries)
    rows = standings(summaries, schedule.scope(terms))
    _check_standings(data.standings or [], rows)
    return Verified(count, True, ours, rows, terms.rules, terms.conditions.get("sandbox") == "off"), summaries


def _of_a_contest(game: Game) -> Game:
    if any(forfeit.reason == "dropped" for forfeit in game.forfeits):
        raise CheckError(f"game {game.id}: a seat is said to have lost its connection, but a contest has none")
    return game


def _secret(text: str | None) -> bytes:
    if text is None:
        raise CheckError("the contest had not ended, so games are missing and its secret is not out; finish it first")
    try:
        return bytes.fromhex(text)
    except ValueError:
        raise CheckError("the contest's secret is not 64 hexadecimal digits; export it again") from None


def _checked(games: Iterable[Game], secrets: Mapping[int, bytes], seen: dict[int, _Seen]) -> Iterator[Game]:
    for game in games:
        if game.id in seen:
            raise CheckError(f"game {game.id} is there twice")
        if secrets:
            check_deals(game, _of_its_run(game, secrets))
        check_game(game)
        _check_seating(game)
        _check_date(game)
        seeds, clocks = tuple(seat.seed for seat in game.seats), {(seat.ms, seat.bank) for seat in game.seats}
        seen[game.id] = _Seen(game.info, game.players, seeds, clocks, {seat.first_turn for seat in game.seats})
        yield game


def _check_seating(game: Game) -> None:
    if len({seat.seed for seat in game.seats}) < 4:
        raise CheckError(f"game {game.id}: two seats have the same seed")
    names = [name.lower() for name in game.players]
    if game.info.rated and len(set(zip(names, game.rules.sides, strict=True))) > len(set(names)):
        raise CheckError(f"game {game.id}: one name has two seats of a rated game, and they are not partners")


def _check_date(game: Game) -> None:
    finished, now = moment_of(game.finished), datetime.now(UTC)
    where = f"game {game.id}: it is dated {game.finished}"
    if finished is None:
        raise CheckError(f"{where}, which is no time such as 2027-01-31T20:15:00Z")
    if now < _FIRST_RELEASE:  # this machine's clock is wrong, so it cannot judge another's
        return
    if finished > now + _CLOCKS_DIFFER:
        raise CheckError(f"{where}, which is still to come; if this machine's date is wrong, set it")
    if finished < _FIRST_RELEASE - _LONG_BEFORE:
        raise CheckError(f"{where}, long before there was a Card Arena")


def _check_schedule(terms: Terms, secret: bytes, seen: dict[int, _Seen], summaries: Summaries) -> None:
    scheduled = sum(size.games for size in schedule.sizes(terms))
    if missing := next((number for number in range(1, scheduled + 1) if number not in seen), None):
        raise CheckError(f"game {missing} is missing: {scheduled} were scheduled, and {len(seen)} are here")
    clock = typed([*map(terms.conditions.get, ("move_ms", "bank_ms"))], tuple[int, int], "the contest's clock")
    for fixtures in schedule.stages(terms, secret, lambda: summaries):
        for fixture in fixtures:
            number = fixture.info.id
            expected = _Seen(fixture.info, fixture.players, deals.seeds(secret, fixture.seeds_label), {clock}, {1})
            for name, wanted, found in zip(_Seen._fields, expected, seen.pop(number), strict=True):
                if wanted != found:
                    what = "heading" if name == "info" else name.replace("_", " ")
                    raise CheckError(f"game {number}: the schedule gives its {what} as {wanted}, not {found}")
    if seen:
        raise CheckError(f"game {min(seen)} is not in the schedule")


def _check_standings(announced: list[Any], rows: list[Standing]) -> None:
    if len(announced) != len(rows):
        raise CheckError(f"the announced standings have {len(announced)} rows, but the games give {len(rows)}")
    for place, (theirs, row) in enumerate(zip(announced, rows, strict=True), 1):
        for key, ours in row.to_json().items():
            given = theirs.get(key) if isinstance(theirs, dict) else None
            if given != ours and not (
                isinstance(given, float) and isinstance(ours, float) and abs(given - ours) < _TOLERANCE
            ):
                shown = printable(str(given), 40)
                raise CheckError(
                    f"row {place} of the announced standings gives {key} as {shown}; the games give {ours}"
                )


def _check_summaries(stored: Summaries, derived: Summaries) -> None:
    """Standings are read from the summaries, so those must say what the games say."""
    if len(stored) != len(derived):
        raise CheckError(f"the database has {len(derived)} games but {len(stored)} summaries; restore a backup")
    numbers = {name.lower(): number for number, name in stored.names.items()}
    translated = np.array([numbers.get(derived.names[number].lower(), -1) for number in range(len(derived.names))])
    expected = Summaries(derived.matrix.copy())
    expected["player"][...] = translated[derived["player"]]
    expected["rules"][...] = -1
    for number, rules in stored.rule_sets.items():
        expected["rules"][derived.are_under(rules)] = number
    differs = (stored.matrix[np.argsort(stored["id"])] != expected.matrix).any(axis=1)
    if differs.any():
        raise CheckError(f"the stored summary of game {expected['id'][differs][0]} does not fit its cards")
