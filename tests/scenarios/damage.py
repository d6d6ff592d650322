"""Flip single bits of a database and of an export, and run every command that reads them."""

import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path
from random import Random

from arena.results.store.database import Database
from tests.support import ROOT, run_here

V1 = ROOT / "tests/release/v1"


def flipped(data, random, bits=None):
    """Most of a small database is empty, so most flips are aimed at bytes that are in use."""
    places = [random.randrange(len(data)) for _ in range(4)]
    at = next((at for at in places if data[at]), places[0])
    return data[:at] + bytes([data[at] ^ (bits or 1 << random.randrange(8))]) + data[at + 1 :]


def flip_databases(count, folder, seed=1):
    """Returns how often each command ended in each way."""
    random, tally = Random(seed), Counter()
    for number in range(count):
        name = ("contest", "server")[number % 2]
        db = Path(folder, f"{number}.db")
        db.write_bytes(flipped((V1 / f"{name}.db").read_bytes(), random))
        for words in (["verify"], ["export"], ["export", "--csv"], ["standings"], ["standings", "--json"], ["show", 2]):
            status, output = run_here(*words, "--db", db)
            tally[" ".join(map(str, words)), status] += 1
            if words == ["export"]:
                lost = len((V1 / f"{name}.jsonl").read_text().splitlines()) - len(output.splitlines())
                assert status or not lost, f"flip {number} loses a game in silence"
                tally["games that export lost", min(lost, 2)] += 1
        tally["backup", run_here("backup", Path(folder, "copy.db"), "--db", db)[0]] += 1
        for path in Path(folder).iterdir():
            path.unlink()
    return tally


def flip_exports(count, folder, seed=1):
    random, tally, path = Random(seed), Counter(), Path(folder, "games.jsonl")
    for number in range(count):
        whole = (V1 / f"{('contest', 'server')[number % 2]}.jsonl").read_bytes()
        path.write_bytes(flipped(whole, random))
        tally["verify", run_here("verify", path)[0]] += 1
        path.write_bytes(flipped(whole.splitlines()[0], random))
        tally["show", run_here("show", path)[0]] += 1
    return tally


def migrated_ladder(folder):
    db = Path(shutil.copy(V1.with_name("v2") / "ladder.db", folder))
    with Database(db, "write") as database, database.transaction():
        return db


def games_and_files(db):
    queries = ["* FROM games", "* FROM files", "id, owner, number, digest, bot, files FROM versions"]
    with closing(sqlite3.connect(db)) as sql:
        sql.text_factory = bytes
        return [sql.execute(f"SELECT {query} ORDER BY rowid").fetchall() for query in queries]


def change_ladder_bytes(count, folder, seed=1):
    """Each backup is a first one, with no earlier copy to be held against. Returns how often each thing came of it."""
    random, tally, db, copy = Random(seed), Counter(), migrated_ladder(folder), Path(folder, "copy.db")
    whole, sound = db.read_bytes(), games_and_files(db)
    for _ in range(count):
        db.write_bytes(flipped(whole, random, 1 + random.randrange(255)))
        if run_here("backup", copy, "--db", db)[0]:
            tally["refused"] += 1
        else:
            tally["copied" if games_and_files(copy) == sound else "copied, and differs"] += 1
        for path in Path(folder).iterdir():
            path.unlink()
    return tally
