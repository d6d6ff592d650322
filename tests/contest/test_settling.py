"""What the arena cannot know or run, and how an organiser settles it; and entries that are house bots in disguise."""

import json
import shutil
from pathlib import Path

import pytest

from arena.contest.entries import Entry
from arena.contest.ladder_entries import latest_entries
from arena.contest.naming import gather
from arena.contest.plan import Plan, parse_plan
from arena.contest.versions import bot_of, keep
from arena.core.errors import ArenaError, MissingToolError
from arena.launch.bots import Bot, find_bot
from arena.launch.building import build
from arena.launch.files import File, digest, write_files
from arena.launch.program import Conditions
from arena.results.store import versions
from arena.results.store.database import Database
from tests.course.running import QUICK, STARTER, Ladder
from tests.downloads import zipped
from tests.projects import PLAYER, c_bot, write
from tests.support import arena, need, posix_only, rewind, until
from tests.web.viewing import api
from tests.workbench.styles import styles

ABSENT = next(name for name in ("julia", "dart", "zig", "swift") if not shutil.which(name))
LACKING = {"bot.toml": f'run = "{ABSENT} bot.x"', "bot.x": ""}
HIGHEST = f"{PLAYER}    def lead(self, legal): return max(legal, key=lambda card: card.rank)\n"
HIGHEST += "    def follow(self, trick, legal): return self.lead(legal)\n"
TWO = {"main.py": PLAYER, "clever.py": HIGHEST}
BORROWER = """\
from arena.client import Player, ask
class Mine(Player):
    def lead(self, legal): return self.follow([], legal)
    def follow(self, trick, legal):
        finished = self.played[: len(self.played) - len(trick)]
        return ask("fox", self.hand, trick, played=finished, seat=self.seat, totals=self.totals)
"""
CONTEST = 'folder = "entries"\ngames = 4\nmove_ms = 2000\n'


def entries(tmp_path, **projects):
    for name, files in projects.items():
        write(files, tmp_path / "entries" / name)
    (tmp_path / "c.toml").write_text(CONTEST)


@pytest.mark.slow
def test_a_teacher_settles_an_entry_in_the_contest_file(boxed, tmp_path):
    entries(tmp_path, two=TWO, other={"bot.py": PLAYER})
    reason = json.loads(arena("contest", "c.toml", "--json", "--db", "1.db", cwd=tmp_path).stdout)["left_out"]["two"]
    assert 'run = "clever.py"' in reason and "under [entries.two]" in reason
    (tmp_path / "c.toml").write_text(f'{CONTEST}[entries.two]\nrun = "clever.py"')
    assert "two: clever.py, run by python, as the contest file says" in arena("contest", "c.toml", cwd=tmp_path).stdout
    assert styles(tmp_path / "arena.db")["two"] == "highest"
    rewind(tmp_path / "arena.db", 2)
    (tmp_path / "c.toml").write_text(f'{CONTEST}[entries.two]\nrun = "main.py"')
    assert "the entry two has changed" in arena("contest", "c.toml", cwd=tmp_path, status=2).stderr


@pytest.mark.parametrize(
    ("table", "cure"),
    [
        ('[entries.twoo]\nrun = "main.py"', "no such entry; did you mean 'two'"),
        ('[entries.two]\nrun = "main.py\u00a0-x"', "no-break space"),
        ('[entries.two]\nbuild = "make"', "needs a line such as run"),
        ('[entries.two]\nrnu = "main.py"', "did you mean 'run'"),
    ],
)
def test_a_mistake_in_settling_gets_its_cure(table, cure, tmp_path):
    entries(tmp_path, two=TWO)
    with pytest.raises(ArenaError, match=cure):
        gather(parse_plan(CONTEST + table, tmp_path), tmp_path / "a.db", print)


@posix_only
@pytest.mark.parametrize(
    "files",
    [
        LACKING,
        {"bot": f"#!/usr/bin/env {ABSENT}\nHELLO"},
        {"bot.toml": f'build = "true && {ABSENT} build"\nrun = "./bot"'},
        {"bot.c": c_bot(), "Makefile": "all:\n\tgcc-999 bot.c"},
        {"bot.c": c_bot(), "CMakeLists.txt": "cmake_minimum_required(VERSION 99.1)"},
    ],
    ids=["run", "script", "build", "make", "too old"],
)
def test_a_tool_that_is_missing_is_the_machines_lack(files, tmp_path):
    need("make", "cmake")
    with pytest.raises(MissingToolError, match=f"{ABSENT}|gcc-999|CMake 99.1"):
        build(find_bot(str(write(files, tmp_path))), Conditions(), len)


@pytest.mark.slow
def test_no_entry_loses_a_contest_or_a_mark_to_a_missing_tool(boxed, tmp_path):
    entries(tmp_path, direct=LACKING, script={"run.sh": f"{ABSENT} bot.x"}, two=TWO, fine={"bot.py": PLAYER})
    said = arena("contest", "c.toml", cwd=tmp_path, status=2).stderr
    assert f"direct: this bot needs {ABSENT}" in said and f"script: this bot needs {ABSENT}" in said
    done = arena(
        "grade", "c.toml", "--against", "random", "--games", 8, "--json", "--reports", "r", cwd=tmp_path, status=1
    )
    marks = {each["name"]: (each["status"], each["mark"]) for each in json.loads(done.stdout)}
    assert marks.pop("fine")[0] == "graded" and set(marks.values()) == {("unsettled", None)}
    assert "Mark: none yet" in (tmp_path / "r/direct.html").read_text()
    tables = "".join(f'[entries.{name}]\nleave_out = "no {ABSENT} here"\n' for name in ("direct", "script"))
    (tmp_path / "c.toml").write_text(CONTEST + tables)
    assert "left out: direct: the organiser has left it out" in arena("contest", "c.toml", cwd=tmp_path).stdout


@pytest.mark.slow
def test_a_house_bot_in_disguise_is_named_by_contest_and_grade(boxed, tmp_path):
    shark = {"bot.py": f"{HIGHEST}def think(): return ask('shark:easy', 'Ah')"}
    heir = {"bot.py": "from arena.games.hearts.house import Random\nclass Mine(Random): pass"}
    entries(tmp_path, sly={"bot.py": BORROWER}, heir=heir, deep=shark, own={"bot.py": HIGHEST})
    assert "sly plays as the house bot fox, in " in arena("contest", "c.toml", cwd=tmp_path).stdout
    rows = json.loads(arena("standings", "--json", cwd=tmp_path).stdout)
    grades = json.loads(arena("grade", "c.toml", "--against", "duck", "--games", 8, "--json", cwd=tmp_path).stdout)
    for found in (rows, grades):
        assert {each["name"]: (each["remark"] or "").partition(",")[0] for each in found} == {
            "sly": "plays as the house bot fox",
            "heir": "plays as the house bot random",
            "deep": "calls on the house bot shark",
            "own": "",
        }
    assert {each["program"] for each in grades} == {"bot.py, run by python"}


@pytest.mark.slow
def test_what_a_ladder_says_of_each_of_these(boxed, tmp_path):
    with Ladder(tmp_path, QUICK, names=["ann", "bob"]) as ladder:

        def submit(name, files, status):
            folder = write(files, tmp_path / f"{name}{status}")
            return arena("submit", folder, ladder.url, "--token", ladder.tokens[name], status=status).stderr

        assert 'run = "clever.py"' in submit("ann", TWO, 2)
        assert 'run = "clever.py"' in ladder.upload("ann", zipped(TWO), "a.zip").json["error"]
        assert f"cannot be checked yet: this bot needs {ABSENT}" in submit("bob", LACKING, 2)
        assert ladder.version("bob", 1)["state"] == "waiting"
        assert "the program: bot.py, run by python" in ladder.checked("ann", BORROWER)["check"][0]["note"]
        ladder.checked("bob", STARTER)
        ladder.rated("ann:v1"), ladder.rated("bob:v2")
        ((name, remark),) = until(lambda: api(ladder.url, "arena")["remarks"])
        assert name == "ann:v1" and f"ann:v1 {remark}" in arena("standings", "--db", ladder.db).stdout


@posix_only
def test_a_version_stored_with_a_guess_is_built_as_it_declares(tmp_path):
    need("make", "cc")
    files = {"bot.c": File(c_bot().encode(), False), "Makefile": File(b"bot: bot.c", False)}
    entry = Entry(Bot("ann", main="bot.c"), digest(files, None, "bot.c", ()), files)
    about = dict.fromkeys(("command", "arguments", "build", "notes"), ()) | dict.fromkeys(("house", "problem"))
    with Database(tmp_path / "a.db", "write") as database:
        with database.transaction():
            about |= {"main": "bot.c", "has_toml": False, "uploaded": False}
            version = versions.add_version(database, "ann", entry.digest, "", about, files)
            assert keep(database, entry, "upload") == version
        versions.record_check(database, version, "good", [])
        bot = bot_of(database, version, "ann")
    write_files(files, tmp_path / "mine")
    assert build(Bot(**vars(bot) | {"folder": tmp_path / "mine"}), Conditions(), len).how.endswith("by make")
    (final,) = latest_entries(tmp_path / "a.db", Plan(Path()), print, None).values()
    assert final.bot.main == "Makefile" and final.digest != entry.digest
    for begun in (final.digest, entry.digest):  # so a final that began with the guess is seen to have changed
        assert latest_entries(tmp_path / "a.db", Plan(Path()), print, {"ann": begun})["ann"].digest == final.digest
