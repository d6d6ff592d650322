"""Games in and out of the database.

A game is one row of `games`, and its summary one row of `summaries`, so that standings read 200 bytes of it.
"""

import json
import sqlite3
import struct
from collections.abc import Iterator, Sequence
from pathlib import Path

from arena.errors import ArenaError, CheckError
from arena.records import summary
from arena.records.checking import check_play
from arena.records.export import read_export
from arena.records.game import Fault, Forfeit, Game, Heading, RoundRecord, SeatRecord
from arena.store.database import Database
from arena.text import printable

_ROUND = struct.Struct("<52s52s52I4B")
_PAGE = 200


def add_games(database: Database, games: Sequence[Game]) -> None:
    """Store all of the games or none. One whose id is already stored is passed over."""
    with database.transaction() as sql:
        for game in games:
            if sql.execute("INSERT OR IGNORE INTO games VALUES (?, ?, ?)", _encode(game)).rowcount:
                packed = summary.pack(game, [_player_number(sql, name) for name in game.players])
                sql.execute("INSERT INTO summaries VALUES (NULL, ?)", (packed,))


def _player_number(sql: sqlite3.Connection, name: str) -> int:
    found = sql.execute("SELECT id FROM players WHERE name = ?", (name,)).fetchone()
    return int(found[0] if found else sql.execute("INSERT INTO players VALUES (NULL, ?)", (name,)).lastrowid or 0)


def get_game(database: Database, game_id: int) -> Game | None:
    rows = database.query("SELECT * FROM games WHERE id = ?", game_id) if 0 <= game_id < 2**63 else []
    return _decode(*rows[0]) if rows else None


def stored_game(database: Database, game_id: int) -> Game:
    if game := get_game(database, game_id):
        return game
    cure = f"its ids go up to {last}" if (last := last_id(database)) else "it has no finished game yet"
    raise ArenaError(f"there is no game {game_id} in {database.path}; {cure}")


def all_games(database: Database) -> Iterator[Game]:
    """In order of id, up to the last one stored when this began. It reads in pages, so a writer is never held up."""
    after, last = 0, last_id(database)
    while rows := database.query(
        "SELECT * FROM games WHERE id > ? AND id <= ? ORDER BY id LIMIT ?", after, last, _PAGE
    ):
        yield from (_decode(*row) for row in rows)
        after = rows[-1][0]


def game_ids(database: Database) -> set[int]:
    return {game_id for (game_id,) in database.query("SELECT id FROM games")}


def last_id(database: Database) -> int:
    return int(database.query("SELECT coalesce(max(id), 0) FROM games")[0][0])


def summaries(database: Database, skip: int = 0) -> tuple[bytes, dict[int, str]]:
    """The packed summaries in order of arrival, less the first `skip`, and the names that they number."""
    rows = database.query("SELECT summary FROM summaries WHERE arrival > ? ORDER BY arrival", skip)
    return b"".join([packed for (packed,) in rows]), dict(database.query("SELECT id, name FROM players"))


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
    details = [game.heading, game.seats, game.faults, game.forfeits, game.scores, game.places, game.finished]
    moves = b"".join([_ROUND.pack(record.deal, record.plays, *record.micros, *record.points) for record in game.rounds])
    return game.id, json.dumps(details, separators=(",", ":")), moves


def _decode(game_id: int, details: str, moves: bytes) -> Game:
    try:
        heading, seats, faults, forfeits, scores, places, finished = json.loads(details)
        return Game(
            Heading(*heading),
            [SeatRecord(*seat)._replace(overtime=[tuple(pair) for pair in seat[-1]]) for seat in seats],
            [RoundRecord(row[0], row[1], row[2:54], row[54:]) for row in _ROUND.iter_unpack(moves)],
            [Fault(*fault) for fault in faults],
            [Forfeit(*forfeit) for forfeit in forfeits],
            tuple(scores),
            tuple(places),
            finished,
        )
    except (ValueError, TypeError, struct.error):
        raise CheckError(f"game {game_id} is damaged in the database; restore a copy") from None
