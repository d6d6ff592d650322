import csv
import json
import subprocess
from html.parser import HTMLParser
from random import Random

import numpy as np
import pytest

from arena.contest.duplicate import _margins
from arena.contest.scheme import Scheme
from arena.core.registry import PLAIN
from arena.course.feedback import Feedback
from arena.course.grading import Grade, Outcome
from arena.course.marking import Mark, Marking
from arena.people.student import Provenance, Student
from arena.results.stats.scorecard import lead
from arena.results.stats.summaries import Summaries
from arena.results.store.database import Database, StoreError
from arena.results.store.games import game_ids
from arena.results.store.versions import StoredIncident
from arena.workbench.check import Result
from tests.course.running import BROKEN, HOSTILE, STARTER
from tests.downloads import zipped
from tests.games import RandomSeat, seated_game
from tests.named import BELOTE
from tests.support import ARENA, arena, exported, until

FOX = "from arena.games.hearts.fox import Fox\nclass Mine(Fox): pass\n"
DUCK = "from arena.games.hearts.house import Duck\nclass Mine(Duck): pass\n"
QUITTER = f"""
from arena.client import Player
class Mine(Player):
    def end_round(self, points, totals):
        if max(totals) > 60:
            raise SystemExit({HOSTILE!r})
"""
CLASS = """Student,ID,SIS Login ID
    Points Possible,,
"Adams, Ann",11,aa1
"Bauer, Bob",12,bb2
"Costa, Cyd",13,cc3
"Doe, Dan",14,dd4
"=cmd|' /C calc'!A0 <b>Eve</b>",15,ee5
"""


def tags_in(page):
    found = set()
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, _: found.add(tag)
    parser.feed(page)
    return found


def stored(db):
    try:
        with Database(db) as database:
            return len(game_ids(database))
    except StoreError:
        return 0


@pytest.mark.slow
@pytest.mark.timeout(400)
def test_a_class_from_its_download_to_marks(boxed, tmp_path):
    files = {"adamsann_11_1_bot.py": FOX, "bauerbob_12_2_bot.py": BROKEN, "costacyd_13_3_bot.py": QUITTER}
    (tmp_path / "all.zip").write_bytes(zipped(files))
    (tmp_path / "class.csv").write_text(CLASS)
    command = [
        "grade",
        "all.zip",
        "--against",
        "duck,fox",
        "--games",
        "24",
        "--seed",
        "1",
        "--class-list",
        "class.csv",
    ]
    with subprocess.Popen([*ARENA, *command], cwd=tmp_path, stderr=subprocess.DEVNULL) as killed:
        until(lambda: stored(tmp_path / "grades.db") >= 10, 200)
        killed.kill()
    done = arena(*command, "--csv", "--reports", "reports", cwd=tmp_path, timeout=300)
    assert "games to play: 96" not in done.stderr
    rows = {row["id"]: row for row in csv.DictReader(done.stdout.splitlines())}
    assert [(rows[key]["status"], rows[key]["mark"]) for key in sorted(rows)] == [
        *(("graded", "1.5"), ("failed", "0.0"), ("graded", "0.0"), ("missing", "0.0"), ("missing", "0.0"))
    ]
    assert [rows["11"][key] for key in ("duck_verdict", "fox_verdict", "fox_lead")] == [
        "better",
        "too close to tell",
        "0.0",
    ]
    assert rows["13"]["duck_verdict"] == "worse" and rows["13"]["forfeits"] == "48"
    assert "before HELLO" in rows["12"]["problem"] and rows["15"]["student"].startswith("'=cmd")
    pages = {path.stem: path.read_text(encoding="utf-8") for path in (tmp_path / "reports").iterdir()}
    assert len(pages) == 5 and not any({"img", "script", "b"} & tags_in(page) for page in pages.values())
    assert (
        "Mend its forfeits" in pages["costacyd"] and "onerror" in pages["costacyd"] and "onerror" in pages["bauerbob"]
    )
    assert len({str(game["rounds"][0]["hands"]) for game in exported(tmp_path / "grades.db")}) == 24 // 4
    arena("verify", tmp_path / "grades.db")

    (tmp_path / "all.zip").write_bytes(zipped(files | {"bauerbob_12_2_bot.py": DUCK, "doedan_LATE_14_4_bot.py": DUCK}))
    again = arena(*command, "--json", cwd=tmp_path, timeout=300)
    marks = {each["id"]: each["mark"] for each in json.loads(again.stdout)}
    assert "games to play: 96" in again.stderr and marks == {"11": 1.5, "12": 0.5, "13": 0, "14": 0.5, "15": 0}
    assert "--games went from 24 to 8" in arena(*command, "--games", 8, cwd=tmp_path, status=2).stderr


@pytest.mark.slow
def test_gradescope_gets_a_score_with_nothing_installed(boxed, tmp_path):
    (tmp_path / "submission").mkdir()
    flags, bare = ["--against", "random", "--games", 40], {"cwd": tmp_path, "env": {"PATH": ""}}
    for code, score in ((STARTER, 1), (BROKEN, 0)):
        (tmp_path / "submission/mine.zip").write_bytes(zipped({"mine/bot.py": code}))
        arena("grade", "submission", "--gradescope", *flags, **bare)
        results = json.loads((tmp_path / "results.json").read_text())
        assert results["score"] == score == sum(test["score"] for test in results["tests"])
        assert results["output_format"] == results["test_output_format"] == "text"
    assert HOSTILE in results["tests"][0]["output"] and not (tmp_path / "grades.db").exists()
    assert "without a sandbox" not in results["output"]


def test_hostile_text_stays_text_in_a_report():
    outcome, incident = Outcome(HOSTILE, "worse", -1, -2, -0.5, 8, 1, 0), StoredIncident(1, 0, HOSTILE, HOSTILE)
    played = Grade("graded", "", [outcome], [Result(HOSTILE, False, HOSTILE)], [HOSTILE], [incident], lone_file=HOSTILE)
    feedback = Feedback(Marking(Scheme(baselines={HOSTILE: 1}), 1), PLAIN, {})
    for grade in (played, Grade("failed", HOSTILE), Grade()):
        page = feedback.page(Mark("a", Student(HOSTILE, team=HOSTILE), "b", grade, Provenance(version=HOSTILE)))
        assert not {"img", "script"} & tags_in(page) and "&lt;script&gt;" in page


@pytest.mark.parametrize("rules", [PLAIN, BELOTE])
def test_a_lead_is_the_margin_that_compare_uses(rules):
    seats = [
        RandomSeat("ab"[at % 2] if rules == BELOTE else "abcd"[at], Random(at), rules.optional_prompts)
        for at in range(4)
    ]
    seats[1].leaves_at = 40
    game = seated_game(seats, rules=rules)
    assert lead(Summaries.of([game]), np.array([1]), rules).value == pytest.approx(np.mean(_margins(game, "b")))
