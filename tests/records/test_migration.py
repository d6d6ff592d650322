"""Databases of format 1: read as they are, and migrated by the first change."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from arena.results.records.export import to_line
from arena.results.store import sanctions
from arena.results.store.database import Database
from arena.results.store.games import add_games, all_games
from arena.results.store.schema import FORMAT
from arena.results.store.summaries import read_summaries
from arena.results.store.writer import sole_writer
from arena.web.site import write_site
from tests.games import house_game
from tests.named import SIMPLE_BOTS
from tests.support import ROOT, run_here

V1 = ROOT / "tests/release/v1"
DIES_AT_A_STATEMENT = """
import itertools, os, sys
from pathlib import Path
from arena.results.store.database import Database
from tests import rosters

with Database(Path(sys.argv[1]), "write") as database:
    database.query("PRAGMA cache_size = 1")  # so that what is not committed is on the disk too
    statements = itertools.count(1)
    database.sql.set_trace_callback(lambda _: next(statements) == int(sys.argv[2]) and os._exit(9))
    rosters.issue(database, ["newcomer"])
    database.sql.set_trace_callback(None)  # closing runs a checkpoint, which comes after the commit
"""


@pytest.fixture
def db(tmp_path):
    return shutil.copy(V1 / "server.db", tmp_path / "arena.db")


def shape(db):
    with closing(sqlite3.connect(db)) as sql:
        assert sql.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        tables = {name for (name,) in sql.execute("SELECT name FROM sqlite_master")}
        newcomers = sql.execute("SELECT count(*) FROM roster WHERE name = 'newcomer'").fetchone()[0]
        return sql.execute("PRAGMA user_version").fetchone()[0], "rule_sets" in tables, "kicks" in tables, newcomers


@pytest.mark.parametrize("name", ["server", "contest"])
def test_reading_changes_no_byte_and_gives_the_same_export(name, tmp_path):
    (folder := tmp_path / "archive").mkdir()
    db = shutil.copy(V1 / f"{name}.db", folder / "a.db")
    for words in (["standings"], ["verify"], ["show", 1], ["kick", "--list"], ["backup", tmp_path / "copy.db"]):
        assert run_here(*words, "--db", db)[0] == 0
    write_site(db, tmp_path / "site")
    assert run_here("export", "--db", db) == (0, (V1 / f"{name}.jsonl").read_text())
    assert db.read_bytes() == (V1 / f"{name}.db").read_bytes() and list(folder.iterdir()) == [db]


def test_a_change_that_is_refused_migrates_nothing(db):
    with sole_writer(db):
        assert run_here("match", "duck", "--db", db)[0] == 2
    assert run_here("roster", "revoke", "nobody", "--db", db)[0] == 2
    assert run_here("kick", "red", "--db", db)[0] == 2
    assert shape(db) == (1, False, False, 0)


def test_a_reader_goes_on_through_a_migration_and_sees_both_formats(db, whist):
    with Database(db) as reader:
        old, summaries = list(map(to_line, all_games(reader))), read_summaries(reader)
        new = [house_game(10), house_game(11, dict.fromkeys("abcd", SIMPLE_BOTS["random"]), rules=whist)]
        with Database(db, "write") as writer:
            add_games(writer, new)
        assert list(map(to_line, all_games(reader))) == [*old, *map(to_line, new)]
        summaries = read_summaries(reader, summaries)
        assert summaries.are_under(whist).tolist() == [False] * 4 + [True]
        assert (summaries.matrix == read_summaries(reader).matrix).all()
    assert shape(db) == (FORMAT, True, True, 0)


def test_bans_that_were_kept_in_format_1_hold(db):
    with closing(sqlite3.connect(db)) as sql:
        sql.executescript("""
            CREATE TABLE sanctions (name TEXT PRIMARY KEY COLLATE NOCASE, banned INTEGER, hidden INTEGER);
            CREATE TABLE kicks (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, removed INTEGER);
            INSERT INTO sanctions VALUES ('rude', 1, 0)""")
    assert run_here("kick", "--list", "--db", db)[1] == "name,banned,hidden\nrude,1,0\n"
    with Database(db, "write") as database:
        sanctions.set_sanction(database, sanctions.Sanction("shy", hidden=True))
        assert [each.name for each in sanctions.all_sanctions(database)] == ["rude", "shy"]
    assert shape(db)[0] == FORMAT


@pytest.mark.slow
def test_a_kill_at_any_statement_of_the_first_write_leaves_format_1_whole(db):
    statement = 1
    dying = [sys.executable, "-c", DIES_AT_A_STATEMENT, db]
    while status := subprocess.run([*dying, str(statement)], cwd=ROOT).returncode:
        assert status == 9 and shape(db) == (1, False, False, 0)
        assert run_here("export", "--db", db) == (0, (V1 / "server.jsonl").read_text())
        statement += 1
    assert statement > 10 and shape(db) == (FORMAT, True, True, 1)
    assert run_here("verify", db)[0] == 0
