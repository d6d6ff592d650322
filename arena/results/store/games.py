"""Games in and out of the database.

A game is one row of `games`, and its summary one row of `summaries`, so that standings need not read it.
"""

import sqlite3
import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from arena.core.errors import ArenaError, CheckError
from arena.core.interface import Rules
from arena.core.registry import PLAIN, RULE_SETS
from arena.core.text import printable
from arena.results.records import summary
from arena.results.records.checking import check_game, check_play
from arena.results.records.game import Game
from arena.results.records.reading import read_export
from arena.results.store.database import CorruptError, DamageError, Database, StoreError, is_database_file
from arena.results.store.encoding import decode, encode
from arena.results.store.hashes import has_changed, seal
from arena.results.store.runs import reserved_id


class ClashError(ArenaError):
    """Another game has the id of one that was to be stored. To try again would not help."""


def add_games(database: Database, games: Sequence[Game], durable: bool = True) -> None:
    """Store all of the games or none. The very same record again is stored once, so a write can be repeated."""
    with database.transaction(durable=durable):
        for game in games:
            insert_game(database, game)


def insert_game(database: Database, game: Game) -> None:
    """Within the caller's transaction."""
    sql, row = database.sql, encode(game)
    if sql.execute("INSERT OR IGNORE INTO games VALUES (?, ?, ?)", (game.id, *row)).rowcount:
        players = [_number_of(sql, "players", name) for name in game.players]
        rule_set = 0 if game.rules == PLAIN else _number_of(sql, "rule_sets", game.rules.name)
        packed = summary.pack(game, players, rule_set)
        seal(sql, "summaries", sql.execute("INSERT INTO summaries VALUES (NULL, ?)", (packed,)).lastrowid)
        seal(sql, "games", game.id)
    elif sql.execute("SELECT details, moves FROM games WHERE id = ?", (game.id,)).fetchone() != row:
        cure = "another arena is writing to it, so stop that one"
        raise ClashError(f"{database.path} already has a different game {game.id}; {cure}")


def _number_of(sql: sqlite3.Connection, table: Literal["players", "rule_sets"], name: str) -> int:
    if found := sql.execute(f"SELECT id FROM {table} WHERE name = ?", (name,)).fetchone():
        return int(found[0])
    return seal(sql, table, sql.execute(f"INSERT INTO {table} VALUES (NULL, ?)", (name,)).lastrowid)


def get_game(database: Database, game_id: int, checked: bool = True) -> Game | None:
    """Raises `DamageError` unless its values make sense and, if it is `checked`, its cards, scores and hash too."""
    with suppress(ValueError, TypeError, KeyError, RecursionError, struct.error, CheckError):
        rows = database.query("SELECT details, moves FROM games WHERE id = ?", game_id) if 0 <= game_id < 2**63 else []
        if not rows:
            return None
        game = decode(*rows[0])
        if checked:
            check_play(game)
        with database.translated():
            if game.id == game_id and not (checked and has_changed(database.sql, "games", game_id)):
                return game
    raise DamageError(f"game {game_id}", database.path)


def stored_game(database: Database, game_id: int) -> Game:
    if game := get_game(database, game_id):
        return game
    raise ArenaError(f"there is no game {game_id} in {database.path}; {why_absent(database, game_id)}")


def why_absent(database: Database, game_id: int) -> str:
    last = last_id(database)
    if 0 < game_id < last:
        return "no game with that id was played to its end"
    return f"the ids of finished games go up to {last}" if last else "no game has finished yet"


def all_games(database: Database, checked: bool = True) -> Iterator[Game]:
    """In order of id. Each is read on its own, so a writer is never held up."""

    def stop(what: str) -> None:
        raise DamageError(what, database.path)

    return sound_games(database, stop, checked)


def sound_games(database: Database, on_damage: Callable[[str], None], checked: bool = True) -> Iterator[Game]:
    """Like `all_games`, but what cannot be read is named to `on_damage`, and the reading goes on."""
    for game_id in _listed_ids(database, on_damage):
        game = None
        with suppress(DamageError, StoreError):  # the ids could be read, so it is this game's page that cannot
            game = get_game(database, game_id, checked)
        if game:
            yield game
        else:
            on_damage(f"game {game_id}")


def _listed_ids(database: Database, on_damage: Callable[[str], None]) -> list[int]:
    """From the games and from their summaries, since a damaged page of either table can hide some without an error."""
    games, all_listed = _scan(database, "rowid", "games")
    starts, all_summarised = _scan(database, "CAST(substr(summary, 1, 4) AS BLOB)", "summaries")
    if not (all_listed or all_summarised):
        on_damage("any games that the list of ids has lost")
    return sorted(games.union(filter(None, (int.from_bytes(start or b"", "little") for start in starts))))


def _scan(database: Database, column: str, table: str) -> tuple[set[Any], bool]:
    """The values of a column, and whether that is all of them. If a page is damaged, those before it and after it."""
    found: set[Any] = set()
    for order in ("ASC", "DESC"):
        with suppress(CorruptError), database.translated():
            found.update(row[0] for row in database.sql.execute(f"SELECT {column} FROM {table} ORDER BY rowid {order}"))
            return found, True
    return found, False


def game_ids(database: Database) -> set[int]:
    return {game_id for (game_id,) in database.query("SELECT rowid FROM games")}


def has_person(database: Database, game_id: int) -> bool:
    """Whether a seat of that game was a person's. It is quick, and does not read the game."""
    return bool(database.query("""SELECT 1 FROM games WHERE id = ? AND instr(details, '"person":')""", game_id))


def has_played(database: Database, name: str) -> bool:
    return bool(database.query("SELECT 1 FROM players WHERE name = ?", name))


def other_rule_sets(database: Database) -> list[Rules]:
    """Those of its games that are not `plain`. If damage hides them, they may be any."""
    with suppress(StoreError, KeyError):
        return [RULE_SETS[name] for (name,) in database.query_if_there("rule_sets", "SELECT name FROM rule_sets")]
    return list(RULE_SETS.values())


def last_id(database: Database) -> int:
    return int(database.query("SELECT coalesce(max(rowid), 0) FROM games")[0][0])


def last_used_id(database: Database) -> int:
    """No game, stored or abandoned, has had a higher id."""
    return max(last_id(database), reserved_id(database))


def find_game(reference: str, path: Path) -> Game:
    """The game that a GAME argument names: an id in the database at `path`, or a file with one exported game."""
    if reference.isascii() and reference.isdigit() and len(reference) < 20:
        with Database(path) as database:
            return stored_game(database, int(reference))
    if not Path(reference).exists() or Path(reference).is_dir():
        raise ArenaError(
            f"'{printable(reference)}' is no game; give a game's id first, or the path of an exported game"
        )
    if is_database_file(Path(reference)):
        raise ArenaError(f"{reference} is a database of games; give a game's id before it, as in: 1 --db {reference}")
    games = read_export(Path(reference))
    first, second = next(games, None), next(games, None)
    if first is None or second is not None:
        raise ArenaError(f"{reference} does not hold exactly one game; save one with: arena export --game ID > FILE")
    check_game(first[0])
    return first[0]
