"""A class on a roster: aliases, teams, and importing it again."""

import csv
import io
import json
import shutil

import pytest

from arena.contest.naming import Naming
from arena.contest.plan import Plan
from arena.core.errors import ArenaError
from arena.course.enrolment import choose_alias
from arena.course.settings import read_settings
from arena.course.starting import begin
from arena.people.aliases import is_alias
from arena.people.student import Provenance, Student
from arena.results.store import roster
from arena.results.store.database import Database
from tests.course.running import QUICK, Ladder, starter
from tests.projects import write
from tests.release.keys import V2
from tests.support import arena, run_here, until

CLASS = "Name,Email,Pair\nZoë Oak,z@x.org,A\nBo Ash,b1@x.org,A\nBo Ash,b2@x.org,B\n"


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(write({"class.csv": CLASS}, tmp_path))
    return tmp_path


def rows(*words, db="ladder.db"):
    status, printed = run_here("roster", *words, "--db", db)
    assert not status
    return list(csv.DictReader(io.StringIO(printed.removeprefix("\ufeff"))))


def test_tokens_are_ready_for_excel_and_a_mail_merge(here):
    (here / "class.csv").write_bytes(
        "Group B\r\nNom;Prénom;Mél\r\nÉquipe;Rouge;r@x.org\r\nBleu;=cmd;b@x.org\r\n".encode("cp1252")
    )
    done = arena("roster", "import", "class.csv", env={"PYTHONIOENCODING": "ascii"})
    assert done.stdout.startswith("\ufeffname,token,")
    made = list(csv.DictReader(done.stdout[1:].splitlines()))
    assert [(each["student"], each["email"]) for each in made] == [
        ("Rouge Équipe", "r@x.org"),
        ("'=cmd Bleu", "b@x.org"),
    ]
    assert all(is_alias(each["alias"]) for each in made)
    again = arena("roster", "import", "class.csv")
    assert "arena_" not in again.stdout and "tokens unchanged" in again.stderr


def test_a_later_list_adds_only_the_newcomers(here):
    first = rows("import", "class.csv")
    (here / "class.csv").write_text("E-mail;Full name\nb3@x.org;Bo Ash\nB2@x.org;Bo Ash\nz@x.org;Zoë Elm\n", "utf-8")
    assert [each["email"] for each in rows("import", "class.csv")] == ["b3@x.org"]
    assert {each["name"]: each["student"] for each in rows("list")}[first[0]["alias"]] == "Zoë Elm"


def test_a_lost_token_is_replaced_for_the_right_namesake(here):
    _, one, other = rows("import", "class.csv")
    assert "give one of" in arena("roster", "revoke", "Bo Ash", "--db", "ladder.db", status=2).stderr
    rows("revoke", "b2@x.org")
    (new,) = rows("add", "b2@x.org")
    with Database(here / "ladder.db") as database:
        holders = [roster.holder(database, each["token"]) for each in (one, other, new)]
    assert [each and each.entrant for each in holders] == [one["alias"], None, other["alias"]]


def test_teams_form_and_part_and_keep_their_tokens(here):
    def teams():
        names = {each["email"]: each["name"] for each in rows("list")}
        return [names[each] for each in ("z@x.org", "b1@x.org", "b2@x.org")]

    rows("import", "class.csv")
    assert len(set(teams())) == 3 and not rows("import", "class.csv", "--teams", "pair")
    one, same, other = teams()
    assert one == same != other
    assert not rows("import", "class.csv") and not rows("add", "b2@x.org", "--team", one) and teams() == [one] * 3
    assert not rows("import", "class.csv", "--teams", "pair") and teams()[:2] == [one] * 2 != teams()[1:]
    assert [each["name"] for each in rows("add", "red", "blue", "--team", "purple")] == ["purple"] * 2


def test_a_folder_is_not_given_to_one_whose_alias_is_a_later_students_name(here):
    token = rows("import", "class.csv")[0]["token"]
    with Database(here / "ladder.db", "write") as database:
        begin(database, Plan(here), read_settings(Plan(here)), "", print)
        with database.transaction():
            choose_alias(database, roster.holder(database, token), "Al-Elm")
    (here / "class.csv").write_text("Name,Email\nAl Elm,a@x.org\n")
    rows("import", "class.csv")
    with Database(here / "ladder.db") as database, pytest.raises(ArenaError, match="fits several entrants"):
        Naming(database, ["Al-Elm"], False).name(Provenance("Al-Elm", (Student.typed("Al Elm"),)))


def test_real_names_are_for_those_who_ask(here):
    names = [each["name"] for each in rows("import", "class.csv", "--real-names")]
    assert names[:2] == ["Zoe-Oak", "Bo-Ash"] and names[2].startswith("Bo-Ash-")


def test_a_roster_of_the_second_release_keeps_its_names_and_gains_its_class_list(here):
    shutil.copy(V2 / "ladder.db", here)
    tokens = json.loads((V2 / "ladder-tokens.json").read_text())
    (here / "class.csv").write_text("Username,Name\nred,Red Oak\nnew,New Elm\n")
    assert [each["student"] for each in rows("import", "class.csv")] == ["New Elm"]
    with Database(here / "ladder.db") as database:
        assert {name: roster.holder(database, token).entrant for name, token in tokens.items()} == {
            each: each for each in tokens
        }
    refusal = arena("roster", "add", "red", "--team", "other", "--db", "ladder.db", status=2).stderr
    assert "red has handed in, and would be left with no student" in refusal


@pytest.mark.slow
def test_a_team_shares_a_page_a_name_and_a_mark(boxed, here):
    zoe, bo, other = (each["token"] for each in rows("import", "class.csv", "--teams", "pair"))
    (here / "reference.py").write_text(starter("the teacher's"))
    with Ladder(here, f'{QUICK}[bots]\nreference = "reference.py"') as ladder:
        taken = ladder.request(other, "me").json["name"]
        for name in (taken.upper(), "fox", "reference", "Bo-Ash", "b2", "a:v1", ""):
            assert ladder.request(zoe, f"me/alias?name={name}", b"").status == 409
        assert ladder.request(zoe, "me/alias?name=owls", b"").json["student"] == "Zoë Oak"
        assert ladder.checked(bo, starter("ours"))["name"] == "owls:v1" == ladder.versions(zoe)[0]["name"]
        assert "Zoë" not in json.dumps(ladder.request(bo, "me").json, ensure_ascii=False)
        assert "is fixed" in ladder.request(zoe, "me/alias?name=larks", b"").json["error"]
        write({"Bo Ash.py": starter("whose?"), "Zoe Oak.py": starter("by hand")}, ladder.entries)
        assert (ladder.rated("owls:v2")["rank"], ladder.rated("reference:v1")["rank"]) == (1, 0)
        until(lambda: "Bo-Ash is not taken, since it fits 2 students" in ladder.log)
    marks = json.loads(arena("grade", ladder.db, "--against", "random", "--games", 8, "--json").stdout)
    assert sorted((each["email"], each["alias"], each["status"], each["version"]) for each in marks) == [
        ("b1@x.org", "owls", "graded", "version 2"),
        ("b2@x.org", taken, "missing", ""),
        ("z@x.org", "owls", "graded", "version 2"),
    ]
    (here / "s.toml").write_text('"z@x.org".late_days = 2')
    marks = json.loads(
        arena("grade", ladder.db, "--against", "random", "--games", 8, "--json", "--settle", "s.toml").stdout
    )
    assert {each["late_days"] for each in marks if each["alias"] == "owls"} == {2}
    assert list(json.loads(arena("contest", ladder.db, "--json").stdout)["students"]) == ["owls"]
    assert "owls is banned" in arena("kick", "z@x.org", "--ban", "--db", ladder.db).stdout


@pytest.mark.slow
def test_a_ladder_with_real_names(boxed, here):
    zoe = rows("import", "class.csv")[0]["token"]
    with Ladder(here, f"real_names = true\n{QUICK}") as ladder:
        assert ladder.checked(zoe, starter("mine"))["name"] == "Zoe-Oak:v1"
        (here / "class.csv").write_text("Name,Email\nAl Elm,a@x.org\n")
        assert rows("import", "class.csv")[0]["name"] == "Al-Elm"
