"""A ladder's file and its limits, from both sides, with no process."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from arena.contest.entries import Entry
from arena.contest.ladder_entries import FOR_FINAL, latest_entries, unchecked
from arena.contest.plan import Plan, parse_plan
from arena.contest.versions import files_of
from arena.core.errors import ArenaError
from arena.course import accounts
from arena.course.accounts import Accounts
from arena.course.settings import read_settings
from arena.course.status import LadderStatus
from arena.launch.bots import Bot
from arena.launch.files import File, digest
from arena.results.records.game import timestamp
from arena.results.store import sanctions, versions
from arena.results.store.database import DamageError, Database, is_database_file
from arena.web.answers import RefusalError


def settings(text):
    return read_settings(parse_plan(text, Path(), needs_entries=False))


def entry(text, owner="ann"):
    files = {"bot.py": File(text.encode(), False)}
    return Entry(Bot(owner, main="bot.py", uploaded=True), digest(files), files)


def accounts_of(database, toml=""):
    return Accounts(database, settings(toml), True, LadderStatus(), print)


def hand_in(database, text, toml="", owner="ann", at=None):
    desk, token = accounts_of(database, toml), database.tokens[owner]
    return desk.hand_in(token, entry(text, desk.admit(token, None)), [], at or timestamp())


@pytest.mark.parametrize(
    "value, moment",
    [
        ("2027-01-31T18:00:00+01:00", datetime(2027, 1, 31, 17, tzinfo=UTC)),
        ('"2027-01-31 18:00Z"', datetime(2027, 1, 31, 18, tzinfo=UTC)),
        ('"2027-01-31 18:00:00 UTC"', datetime(2027, 1, 31, 18, tzinfo=UTC)),
        ("2027-01-31T18:00:00", datetime(2027, 1, 31, 18).astimezone()),
        ("2027-01-31", datetime(2027, 1, 31, 23, 59, 59).astimezone()),
        ('"2027-01-31"', datetime(2027, 1, 31, 23, 59, 59).astimezone()),
    ],
)
def test_deadlines(value, moment):
    assert settings(f"deadline = {value}").deadline == moment


@pytest.mark.parametrize(
    "line",
    [
        *('deadline = "Friday"', "deadline = 18:00:00", "deadline = 5", "deadline = 0001-01-01T00:00:00+09:00"),
        *("narrow = 0", "narrow = nan", 'narrow = "0.3"', "upload_mb = 65", "versions_a_day = 1001"),
        *("late_until = 2027-01-31", "late_until = 2027-01-30\ndeadline = 2027-01-31", "assignment = 5"),
        *('rungs = "fox"', 'rungs = ["owl"]', 'anonymous = "yes"'),
    ],
)
def test_a_wrong_value_is_named(line):
    with pytest.raises(ArenaError, match=f"^{line.split()[0]} is .*; it must be"):
        settings(line)


def test_a_contest_refuses_a_ladders_file():
    with pytest.raises(ArenaError, match="give its database"):
        parse_plan('deadline = 2027-01-31\nfolder = "entries"', Path())


def test_the_deadline(database):
    soon, gone = (f"deadline = {datetime.now(UTC) + timedelta(minutes=at):%Y-%m-%dT%H:%M:%SZ}" for at in (5, -5))
    hand_in(database, "1", soon)
    with pytest.raises(RefusalError, match="the deadline passed"):
        hand_in(database, "2", gone)
    with pytest.raises(RefusalError, match="the deadline passed"):
        accounts_of(database, gone).restore(database.tokens["ann"], 1, timestamp())


def test_versions_a_day(database):
    numbers = [hand_in(database, text, "versions_a_day = 2")["number"] for text in "1121"]
    assert numbers == [1, 1, 2, 1] and hand_in(database, "3", "versions_a_day = 2", "bob")["number"] == 1
    with pytest.raises(RefusalError, match="2 versions in 24 hours; try again after"):
        hand_in(database, "3", "versions_a_day = 2")
    database.query("UPDATE hand_ins SET at = '2020-01-01T00:00:00Z' WHERE id = 1")
    assert hand_in(database, "3", "versions_a_day = 2")["number"] == 3


def test_tries_an_hour(database):
    desk = accounts_of(database)
    for _ in range(accounts.TRIES_AN_HOUR):
        desk.admit(database.tokens["ann"], "Ann")
    with pytest.raises(RefusalError, match="120 times"):
        desk.admit(database.tokens["ann"], None)


@pytest.mark.parametrize("module, limit", [(versions, "MOST_VERSIONS_EACH"), (versions, "MOST_BYTES_EACH")])
def test_what_one_entrant_may_store(database, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 2)
    assert [hand_in(database, text)["number"] for text in "12"] == [1, 2]
    with pytest.raises(RefusalError, match="an entrant may have"):
        hand_in(database, "3")
    assert database.query("SELECT count(*) FROM files") == [(2,)]


def test_entrants(database, monkeypatch):
    monkeypatch.setattr(accounts, "MOST_ENTRIES", 1)
    assert [hand_in(database, text)["number"] for text in "12"] == [1, 2]
    with pytest.raises(RefusalError, match="has its 1 entrants"):
        hand_in(database, "1", owner="bob")


def test_no_roster_and_a_ban(database, tmp_path):
    sanctions.set_sanction(database, sanctions.Sanction("Ann", banned=True))
    with pytest.raises(RefusalError, match="taken you off"):
        hand_in(database, "1")
    with Database(tmp_path / "open.db", "write") as bare, pytest.raises(RefusalError, match="no roster"):
        accounts_of(bare).admit("anything", None)


def test_the_latest_incidents_are_kept(database):
    hand_in(database, "1")
    (version,) = versions.versions_of(database)
    versions.add_played(database, [], [(version.id, versions.StoredIncident(game, 0, "", "")) for game in range(101)])
    assert [each.game for each in versions.incidents_of(database, version)] == list(range(100, 0, -1))


def test_a_final_knows_what_to_check_and_resumes_with_the_versions_that_it_began_with(database):
    hand_in(database, "1")
    assert [each.name for each in unchecked(database, FOR_FINAL)] == ["ann:v1"]
    hand_in(database, "2")
    hand_in(database, "3", owner="bob")
    for version in versions.versions_of(database):
        versions.record_check(database, version, "good", [])
    assert latest_entries(database.path, Plan(Path()), print, None)["ann"].origin == "version 2"
    resumed = latest_entries(database.path, Plan(Path()), print, {"ann": entry("1").digest})
    assert [(name, each.origin, each.bot.uploaded) for name, each in resumed.items()] == [("ann", "version 1", True)]


def test_a_damaged_file_is_never_run(database):
    hand_in(database, "1")
    database.query("UPDATE files SET data = x'32'")
    with pytest.raises(DamageError, match="a file of ann:v1"):
        files_of(database, versions.versions_of(database)[0])


def test_an_open_database_is_known_without_being_read(database, monkeypatch):
    monkeypatch.setattr("arena.results.store.database.start_of", None)
    assert is_database_file(database.path) and is_database_file(Path(f"{database.path}-shm"))
