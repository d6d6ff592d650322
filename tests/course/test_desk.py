"""The staff's tokens, reading and collecting code, the assignment, and erasing a student, with no ladder running."""

import csv
import json
from pathlib import Path

import pytest

from arena.contest.ladder_entries import FOR_FINAL, latest_entries
from arena.contest.plan import parse_plan, read_plan
from arena.core.errors import ArenaError
from arena.course import reading
from arena.course.assignment import assignment_of, rehearsal_of
from arena.course.marking import place_students
from arena.launch.files import File
from arena.people.class_list import read_class_file
from arena.people.student import Provenance
from arena.results.store import aliases, roster
from arena.results.store.database import Database
from arena.results.store.soundness import check_sound
from arena.results.store.writer import sole_writer
from tests.course.test_accounts import hand_in, settings
from tests.course.test_deadlines import DUE, chosen, send, start, table
from tests.support import arena, run_here

pytestmark = pytest.mark.usefixtures("own_cache")
CLASS = "Name,Email,Team\nZoë Quill,zq@example.edu,\nBo Ash,ba@example.edu,red\nCy Elm,ce@example.edu,red\n"


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("arena.launch.cache.cache_root", lambda: tmp_path / "cache")


def tokens(*words, db):
    status, printed = run_here("roster", *words, "--db", db)
    assert status == 0
    return list(csv.DictReader(printed.removeprefix("\ufeff").splitlines()))


def test_staff_have_no_row_deadline_or_place_in_the_final(database):
    start(database, DUE)
    (row,) = tokens("add", "ta", "--staff", db=database.path)
    database.tokens["ta"] = row["token"]
    assert hand_in(database, "1", DUE, "ta")["late_days"] == 0
    send(database, "2", 1)
    assert list(table(database)) == ["ann", "bob", "cy"] and list(chosen(database, FOR_FINAL)) == ["ann"]


@pytest.mark.parametrize(
    "words", ["add ANN --staff", "add ta", "add dee --team ta", "add ta --team red", "add eve --staff --team red"]
)
def test_nobody_becomes_staff_or_a_student_by_a_slip(database, words):
    tokens("add", "ta", "--staff", db=database.path)
    run_here("roster", "revoke", "ta", "--db", database.path)
    before = roster.members(database)
    assert run_here("roster", *words.split(), "--db", database.path) == (2, "")
    assert roster.members(database) == before and roster.staff_names(database) == {"ta"}


def test_the_table_and_the_code_have_the_version_that_is_marked(database, tmp_path):
    start(database, "")
    for text, owner, state in (("1", "ann", "good"), ("2", "ann", "failed"), ("3", "bob", "failed")):
        send(database, text, 1, owner, state)
    cells = [[row[key] for key in ("version", "verdict", "playing")] for row in table(database).values()]
    assert cells == [["2", "failed", "1"], ["1", "failed", ""], ["", "nothing yet", ""]]

    def collected(folder, *flags):
        assert run_here("collect", database.path, tmp_path / folder, *flags)[0] == 0
        return {
            path.parent.relative_to(tmp_path).as_posix(): path.read_text()
            for path in tmp_path.rglob(f"{folder}/**/*.py")
        }

    assert collected("code") == {"code/ann": "1", "code/bob": "3"}
    assert collected("all", "--all") == {"all/ann/v1": "1", "all/ann/v2": "2", "all/bob/v1": "3"}
    assert run_here("collect", database.path, tmp_path / "code")[0] == 2
    send(database, "4", 1, "cy", None)
    assert run_here("collect", database.path, tmp_path / "early")[0] == 2 and not (tmp_path / "early").exists()
    assert run_here("collect", database.path, tmp_path / "early", "--all")[1].count("(marked)") == 2


def test_a_version_cannot_be_kicked_alone(database):
    start(database, "")
    assert "kick ann --ban" in arena("kick", "ann:v1", "--db", database.path, status=2).stderr


def test_files_are_read_and_compared_within_limits(monkeypatch):
    monkeypatch.setattr(reading, "MOST_SHOWN", 12)
    monkeypatch.setattr(reading, "MOST_LINES_COMPARED", 2)
    assert reading.file_text("é".encode() * 12) == {"text": "é" * 12, "note": None}
    assert "Only its start" in reading.file_text(b"a" * 13)["note"] and not reading.file_text(b"\x7fELF\0")["text"]
    old = {"a": b"x\ny\n", "b": b"\n" * 3, "c": b"z" * 9, "same": b"s"}
    new = {"a": b"x\nz\n", "b": b"", "same": b"s"}
    a, b, c = reading.comparison(*({path: File(data, False) for path, data in each.items()} for each in (old, new)))
    assert a["lines"][1:] == [" x", "-y", "+z"] and "over 2 lines" in b["note"]
    assert c["change"] == "removed" and "too large" in c["note"]


def test_a_rehearsal_has_the_ladders_terms_and_no_secret():
    text = """rules = "standard,jack"\nseed = "hush"\nmove_ms = 7\nfolder = "hush"\n[limits]\nmemory_mb = 99
[flags]\ncpp = ["-O1"]\n[marks.baselines]\n"hush/mine.py --key hush" = 3"""
    plan = parse_plan(text, Path("/hush"), needs_entries=False)
    sent = json.dumps(assignment_of(plan, settings(text), plan.conditions(()), on_cluster=True))
    rehearsal = rehearsal_of(json.loads(sent))
    assert "hush" not in sent and json.loads(sent)["marks"]["baselines"] == [["mine.py", 3]]
    assert rehearsal.rules == plan.rules and rehearsal.stated_conditions() == plan.stated_conditions() | {
        "seeded": False
    }
    assert rehearsal_of(json.loads(sent) | {"python": "/bin/sh", "sandbox": "off"}) == rehearsal
    with pytest.raises(ArenaError, match="cannot use this ladder's terms"):
        rehearsal_of(json.loads(sent) | {"packages": ["--index-url x"]})


@pytest.fixture
def course(tmp_path):
    (tmp_path / "class.csv").write_text(CLASS, encoding="utf-8")
    rows = tokens("import", tmp_path / "class.csv", "--teams", "Team", db=(db := tmp_path / "course.db"))
    with Database(db, "write") as opened:
        opened.tokens = {row["alias"]: row["token"] for row in rows}
        start(opened, DUE)
        for number in range(3):
            send(opened, f"zoes-own-{number} " * 2000, 1, rows[0]["alias"])
        send(opened, "the-teams-own", 1, rows[1]["alias"])
    return db


def erase(db, name):
    status, printed = run_here("roster", "erase", name, "--db", db)
    assert status == 0
    with Database(db) as opened:
        check_sound(opened)
    return printed, b"".join(path.read_bytes() for path in db.parent.glob(f"{db.name}*"))


def test_an_erased_student_is_in_no_byte_and_a_backup_is_named(course):
    run_here("roster", "extend", "zq@example.edu", "2021-01-01", "--db", course)
    assert run_here("backup", course.with_name("monday.db"), "--db", course)[0] == 0
    printed, left = erase(course, "Zoë Quill")
    assert not any(word in left for word in (b"Quill", b"zq@", b"zoes-own")) and b"the-teams-own" in left
    assert "with 3 versions" in printed and printed.count("STILL KEPT") == 1 and "monday.db" in printed
    assert len(tokens("list", db=course)) == 2


def test_a_teams_code_goes_with_its_last_member_and_the_roster_stays_in_force(course):
    assert run_here("roster", "erase", "red", "--db", course)[0] == 2
    run_here("roster", "extend", "ba@example.edu", "2021-01-01T00:00Z", "--db", course)
    printed, left = erase(course, "ba@example.edu")
    assert {row["student"]: row["extension"] for row in tokens("list", db=course)}["Cy Elm"] == "2021-01-01T00:00:00Z"
    assert "teammates" in printed and b"Bo Ash" not in left and b"the-teams-own" in left
    assert b"the-teams-own" not in erase(course, "Cy Elm")[1]
    erase(course, "zq@example.edu")
    with Database(course) as opened:
        assert roster.members(opened) == [] and not roster.admits(opened, "anyone", None)


def test_a_public_name_and_a_shared_file_are_said_to_stay(database):
    start(database, "")
    send(database, "by anna-k", 1)
    database.tokens["anna-k"] = tokens("add", "anna-k", db=database.path)[0]["token"]
    send(database, "by anna-k", 1, "anna-k")
    status, printed = run_here("roster", "erase", "anna-k", "--db", database.path)
    assert status == 0 and "the public name anna-k" in printed and "a file of ann:v1" in printed
    assert chosen(database, FOR_FINAL) == {"ann": "version 1"}


def test_a_namesake_is_no_trace_and_an_erased_student_gets_no_zero(course):
    (twins := course.with_name("twins.csv")).write_text(f"{CLASS}Bo Ash,ba2@example.edu,\n", encoding="utf-8")
    tokens("import", twins, db=course)
    assert "STILL KEPT" not in erase(course, "ba2@example.edu")[0]
    plan, students = read_plan(course), list(read_class_file(twins, None, None).students.values())
    places, _ = place_students(plan, latest_entries(course, plan, len, None), students)
    assert [bool(each.doubt) for each in places] == [False, False, False, True]


def test_a_students_folder_leads_to_their_row_on_the_roster(course):
    with Database(course, "write") as opened, opened.transaction():
        (zoe,) = (each for each in roster.members(opened) if each.student.name == "Zoë Quill")
        aliases.remember(opened, {zoe.entrant: Provenance("clone-7", (zoe.student,), "key")})
    assert b"Quill" not in erase(course, "clone-7")[1]


def test_nobody_is_erased_from_under_a_running_ladder(course):
    with sole_writer(course):
        assert "stop it, erase" in arena("roster", "erase", "Bo Ash", "--db", course, status=2).stderr
    assert len(tokens("list", db=course)) == 3
