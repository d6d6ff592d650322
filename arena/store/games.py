"""Games in and out of the database.

A game is one row of `games`, and its summary one row of `summaries`, so that standings read 200 bytes of it.
"""

import json
import sqlite3
import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from arena.errors import ArenaError, CheckError
from arena.json_object import JsonObject
from arena.records import summary
from arena.records.checking import check_play
from arena.records.export import read_export, read_game
from arena.records.game import Fault, Forfeit, Game, GameInfo, RoundRecord, SeatRecord
from arena.store.database import CorruptError, DamageError, Database, StoreError
from arena.store.runs import reserved_id
from arena.text import printable

_ROUND = struct.Struct("<52s52s52I4B")
_DECK = set(range(52))


class ClashError(ArenaError):
    """Another game has the id of one that was to be stored. To try again would not help."""


def add_games(database: Database, games: Sequence[Game]) -> None:
    """Store all of the games or none. The very same record again is stored once, so a write can be repeated."""
    with database.transaction() as sql:
        for game in games:
            row = _encode(game)
            if sql.execute("INSERT OR IGNORE INTO games VALUES (?, ?, ?)", row).rowcount:
                packed = summary.pack(game, [_player_number(sql, name) for name in game.players])
                sql.execute("INSERT INTO summaries VALUES (NULL, ?)", (packed,))
            elif sql.execute("SELECT * FROM games WHERE id = ?", (game.id,)).fetchone() != row:
                cure = "another arena is writing to it, so stop that one"
                raise ClashError(f"{database.path} already has a different game {game.id}; {cure}")


def _player_number(sql: sqlite3.Connection, name: str) -> int:
    found = sql.execute("SELECT id FROM players WHERE name = ?", (name,)).fetchone()
    return int(found[0] if found else sql.execute("INSERT INTO players VALUES (NULL, ?)", (name,)).lastrowid or 0)


def get_game(database: Database, game_id: int, checked: bool = True) -> Game | None:
    """Raises `DamageError` unless its values make sense and, if it is to be `checked`, its cards and scores too."""
    with suppress(ValueError, TypeError, RecursionError, struct.error, CheckError):
        rows = database.query("SELECT * FROM games WHERE id = ?", game_id) if 0 <= game_id < 2**63 else []
        if not rows:
            return None
        game = _decode(*rows[0][1:])
        if checked:
            check_play(game)
        if game.id == game_id:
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


def has_played(database: Database, name: str) -> bool:
    return bool(database.query("SELECT 1 FROM players WHERE name = ?", name))


def last_id(database: Database) -> int:
    return int(database.query("SELECT coalesce(max(rowid), 0) FROM games")[0][0])


def last_used_id(database: Database) -> int:
    """No game, stored or abandoned, has had a higher id."""
    return max(last_id(database), reserved_id(database))


def summaries(database: Database, skip: int = 0) -> tuple[bytes, dict[int, str]]:
    """The packed summaries in order of arrival, less the first `skip`, and the names that they number."""
    rows = database.query("SELECT summary FROM summaries WHERE arrival > ? ORDER BY arrival", skip)
    if not all(type(packed) is bytes and len(packed) == summary.PACKED_SIZE for (packed,) in rows):
        raise DamageError("a game's summary", database.path)
    players = database.query("SELECT id, name FROM players")
    names = {number: name for number, name in players if type(name) is str and name.isprintable()}
    return b"".join([packed for (packed,) in rows]), names


def find_game(reference: str, path: Path) -> Game:
    """The game that a GAME argument names: an id in the database at `path`, or a file with one exported game."""
    if reference.isascii() and reference.isdigit() and len(reference) < 20:
        with Database(path) as database:
            return stored_game(database, int(reference))
    if not Path(reference).exists():
        raise ArenaError(f"'{printable(reference)}' is no game; give a game's id, or the path of an exported game")
    games = read_export(Path(reference))
    first, second = next(games, None), next(games, None)
    if first is None or second is not None:
        raise ArenaError(f"{reference} does not hold exactly one game; save one with: arena export --game ID > FILE")
    check_play(first[0])
    return first[0]


def _encode(game: Game) -> tuple[int, str, bytes]:
    details = [game.info, game.seats, game.faults, game.forfeits, game.scores, game.places, game.finished]
    moves = b"".join([_ROUND.pack(record.deal, record.plays, *record.micros, *record.points) for record in game.rounds])
    return game.id, json.dumps(details, separators=(",", ":")), moves


def _decode(details: str, moves: bytes) -> Game:
    info, seats, faults, forfeits, scores, places, finished = json.loads(details)
    data = {
        **GameInfo(*info)._asdict(),
        "players": [SeatRecord(*seat).name for seat in seats],
        "seats": [SeatRecord(*seat)._asdict() for seat in seats],
        "faults": [Fault(*fault)._asdict() for fault in faults],
        "forfeits": [Forfeit(*forfeit)._asdict() for forfeit in forfeits],
        "scores": scores,
        "places": places,
        "finished": finished,
    }
    rounds = [RoundRecord(row[0], row[1], row[2:54], row[54:]) for row in _ROUND.iter_unpack(moves)]
    if any(set(record.deal) != _DECK for record in rounds):
        raise ValueError("a deal is not one deck")
    return read_game(JsonObject(data, "the game"), rounds)
