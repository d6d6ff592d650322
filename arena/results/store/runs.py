"""Runs in and out of the database."""

import json
from contextlib import suppress
from typing import Any, Literal, get_args

from arena.core.errors import ArenaError, CheckError
from arena.core.text import is_deep_or_huge
from arena.results.records.game import timestamp
from arena.results.records.run import Kind, Run
from arena.results.store.database import DamageError, Database
from arena.results.store.hashes import has_changed, seal
from arena.results.store.writer import has_writer

_KEPT_APART: dict[Kind | None, str] = {"contest": "a contest", "ladder": "a ladder", "grade": "a grading"}


def check_room(database: Database, kind: Kind) -> None:
    """Only servers and matches share a database. In any other, the games' ids or names have a meaning of their own."""
    first = next((run.kind for run in all_runs(database)), None)
    if first == kind == "ladder":
        return
    if first in _KEPT_APART:
        raise ArenaError(f"{database.path} holds {_KEPT_APART[first]}, and takes no other games; choose another --db")
    if first and kind in _KEPT_APART:
        raise ArenaError(
            f"{database.path} holds other games, and {_KEPT_APART[kind]} needs its own; choose another --db"
        )


def start_run(database: Database, kind: Kind, secret: bytes, settings: dict[str, Any]) -> Run:
    check_room(database, kind)
    with database.transaction() as sql:
        row = kind, timestamp(), secret, json.dumps(settings)
        run_id = seal(sql, "runs", sql.execute("INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, NULL)", row).lastrowid)
    return next(run for run in all_runs(database) if run.id == run_id)


def finish_run(database: Database, run: Run, outcome: dict[str, Any]) -> Run:
    _change(database, run, "outcome", outcome)
    return run._replace(outcome=outcome)


def change_settings(database: Database, run: Run, **changes: object) -> Run:
    _change(database, run, "settings", run.settings | changes)
    return run._replace(settings=run.settings | changes)


def reserve_ids(database: Database, run: Run, up_to: int) -> None:
    """Note that a server may give out game ids up to this one, so that no later run gives them out again."""
    change_settings(database, run, ids=up_to)


def reserved_id(database: Database) -> int:
    return max((int(run.settings.get("ids", 0)) for run in all_runs(database)), default=0)


def all_runs(database: Database) -> list[Run]:
    return [_decode(database, row) for row in database.query("SELECT * FROM runs ORDER BY id")]


def contest_run(database: Database) -> Run | None:
    rows = database.query("SELECT * FROM runs WHERE kind = 'contest'")
    return _decode(database, rows[0]) if rows else None


def ladder_run(database: Database) -> Run | None:
    """Its latest start."""
    rows = database.query("SELECT * FROM runs WHERE kind = 'ladder' ORDER BY id DESC LIMIT 1")
    return _decode(database, rows[0]) if rows else None


def is_being_served(database: Database) -> bool:
    return [run.kind for run in all_runs(database)[-1:]] == ["serve"] and has_writer(database)


def _change(database: Database, run: Run, column: Literal["settings", "outcome"], value: dict[str, Any]) -> None:
    with database.transaction() as sql:
        is_sound = not has_changed(sql, "runs", run.id)
        sql.execute(f"UPDATE runs SET {column} = ? WHERE id = ?", (json.dumps(value), run.id))
        if is_sound:  # or a new hash would hide the damage
            seal(sql, "runs", run.id)


def _decode(database: Database, row: tuple[Any, ...]) -> Run:
    with suppress(ValueError, TypeError, RecursionError, LookupError, CheckError):
        *start, settings, outcome = row
        run = Run._make([*start, json.loads(settings), None if outcome is None else json.loads(outcome)])
        if _makes_sense(run):
            return run
    raise DamageError(f"the record of run {row[0]}", database.path)


def _makes_sense(run: Run) -> bool:
    """Whether each value that is read from a run has its type."""
    types = [(run.id, int), (run.started, str), (run.secret, bytes), (run.settings, dict), (run.outcome or {}, dict)]
    if run.kind not in get_args(Kind) or not all(type(value) is kind for value, kind in types):
        return False
    if is_deep_or_huge(run.settings) or is_deep_or_huge(run.outcome):
        return False
    if run.kind == "ladder":
        return bool(run.ladder) and type(run.settings["file"]) is type(run.settings["base"]) is str
    if run.kind != "contest":
        return type(run.settings.get("ids", 0)) is int
    texts = [*run.terms.entrants, *dict(run.settings["left_out"]).values(), *run.sources.values()]
    return all(type(text) is str for text in texts) and run.settings["seconds_a_game"] >= 0
