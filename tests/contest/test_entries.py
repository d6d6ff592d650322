"""What a contest takes of an entry, under which name and with which packages, and `check` as a rehearsal of that."""

import csv
import io
import json
import os
import shutil
import zipfile
from pathlib import Path

import pytest

from arena.contest.naming import gather
from arena.contest.plan import Plan
from arena.launch.packages import unmet
from arena.launch.program import Conditions
from arena.results.store.database import Database
from tests.bots import write_bot
from tests.projects import PLAYER, java_bot, write
from tests.support import arena, exported, need, posix_only, rewind


def gathered(folder):
    said = []
    return gather(Plan(folder, folder), Path("elsewhere.db"), said.append), said


@posix_only
def test_what_ships_and_what_is_named_as_left_behind(tmp_path):
    files = {"bot.py": PLAYER, "book.db": "", "data/w": "1", "empty/": "", ".env": "", "env/pyvenv.cfg": ""}
    own = write(files, tmp_path / "mine")
    for name, target in {"w": "data/w", "same": "data", "loop": ".", "up": "..", "gone": "nothing"}.items():
        (own / name).symlink_to(target)
    os.mkfifo(own / "pipe")
    Database(own / "closed.sqlite", "write").close()
    with Database(own / "open.db", "write"):
        entry = gathered(tmp_path)[0]["mine"]
    assert sorted(entry.files) == ["book.db", "bot.py", "data/w", "empty/", "same/w", "w"]
    assert [each.partition(" (")[0] for each in entry.left_behind] == [
        *(".env", "closed.sqlite", "env/", "gone", "loop/", "open.db", "open.db-shm", "open.db-wal", "pipe", "up/")
    ]


def test_only_a_tools_bulk_is_left_behind_for_want_of_room(tmp_path):
    os.truncate(write({"bot.py": PLAYER, "book.db": ""}, tmp_path / "a") / "book.db", 65 << 20)
    write({"bot.py": PLAYER} | {f"node_modules/{number}": "" for number in range(2100)}, tmp_path / "b")
    data, bulk = gathered(tmp_path)[0].values()
    assert "larger than 64 MB" in data.problem
    assert list(bulk.files) == ["bot.py"] and bulk.left_behind[0].startswith("node_modules/ (no room")


@posix_only
def test_a_link_to_a_rival_is_refused_and_one_to_outside_is_warned_of(tmp_path):
    entries = write({"rival.py": PLAYER, "team/bot.py": PLAYER, "half.cpp": "", "x.cpp": "", "x.h": ""}, tmp_path / "e")
    links = {
        "thief.py": "rival.py",
        "inner.py": "team/bot.py",
        "all": "..",
        "half.h": "x.h",
        "far.py": "../solution.py",
    }
    write({"solution.py": PLAYER}, tmp_path)
    for name, target in links.items():
        (entries / name).symlink_to(target)
    found, said = gathered(entries)
    assert [name for name, entry in found.items() if "is a link" in (entry.problem or "")] == [
        "all",
        "half",
        "inner",
        "thief",
    ]
    assert len(said) == 1 and "far.py is a link" in said[0]


@pytest.mark.slow
def test_everyone_keeps_a_name_and_its_source_is_shown_and_exported(tmp_path):
    long = "a-very-long-name-that-goes-on-and-on"
    files = ["Łukasz.py", "Søren.py", "Иван.py", "王伟.py", "王玮.py", f"{long}-1.py", f"{long}-2.py", "=cmd.py"]
    write(dict.fromkeys(files, PLAYER), tmp_path / "entries")
    (tmp_path / "c.toml").write_text('folder = "entries"\ngames = 4')
    done = arena("contest", "c.toml", "--json", cwd=tmp_path)
    sources = json.loads(done.stdout)["sources"]
    assert sorted(sources.values()) == sorted(files) and not any(":" in name for name in sources)
    assert [sources[name] for name in ("Lukasz", "Soren", "Ivan")] == files[:3]
    assert "Иван.py plays as Ivan" in done.stderr
    assert exported(tmp_path / "arena.db")[0]["contest"]["sources"] == sources
    rows = csv.DictReader(io.StringIO(arena("standings", "--csv", cwd=tmp_path).stdout))
    assert {row["name"]: row["source"] for row in rows} == sources | {"cmd": "'=cmd.py"}


def test_requirements_are_compared_with_what_is_installed():
    text = """
        # from pip freeze
        Trio>=0.1  # there
        card-arena==9
        numpy<1 \\
            --hash=sha256:00
        no_such_thing
        other ; python_version < "3"
        -r more.txt
    """
    lacking, unread = unmet([text], Conditions()).split("; ")
    assert "lacks numpy<1 (it has " in lacking and lacking.endswith("), no_such_thing, from requirements.txt")
    assert unread.endswith("cannot be checked: -r more.txt")
    assert unmet(["trio\n", ""], Conditions()) is None


@pytest.mark.slow
def test_check_and_contest_name_what_is_lacking(tmp_path):
    files = {"bot.py": f"import cardlib\n{PLAYER}", "Requirements.txt": "cardlib==1.0\r\n".encode("utf-16")}
    write({"entries/other.py": PLAYER, "c.toml": 'folder = "entries"\ngames = 4'}, tmp_path)
    write(files, tmp_path / "entries/mine")
    assert "lacks cardlib==1.0" in arena("check", "entries/mine", cwd=tmp_path, status=1).stderr
    assert (
        "lacks cardlib==1.0"
        in json.loads(arena("contest", "c.toml", "--json", cwd=tmp_path).stdout)["left_out"]["mine"]
    )


def wheel(folder, version):
    with zipfile.ZipFile(folder / f"cardlib-{version}-py3-none-any.whl", "w") as archive:
        info = f"cardlib-{version}.dist-info"
        archive.writestr("cardlib.py", f"VERSION = '{version}'")
        archive.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: cardlib\nVersion: {version}\n")
        archive.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        archive.writestr(f"{info}/RECORD", "")


@pytest.mark.slow
@pytest.mark.timeout(400)
@posix_only
def test_a_contests_packages_are_in_its_terms_and_the_same_when_it_resumes(tmp_path):
    bot = f"import cardlib\nassert cardlib.VERSION == '1.0'\n{PLAYER}from arena.client import run\nrun(Mine)"
    write(
        {"a/bot.py": bot, "a/requirements.txt": "cardlib", "b/run.sh": "exec python3 x/b.py", "b/x/b.py": bot},
        tmp_path / "entries",
    )
    (tmp_path / "c.toml").write_text('folder = "entries"\ngames = 4\npackages = ["cardlib"]')
    options = {
        "cwd": tmp_path,
        "env": {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tmp_path), "ARENA_CACHE": str(tmp_path / "cache")},
    }
    assert "cannot install" in arena("contest", "c.toml", status=2, **options).stderr
    wheel(tmp_path, "1.0")
    assert "lacks" not in arena("check", "entries/a", "--contest-file", "c.toml", **options).stderr
    arena("contest", "c.toml", **options)
    rewind(tmp_path / "arena.db")
    shutil.rmtree(tmp_path / "cache")
    wheel(tmp_path, "2.0")
    result = json.loads(arena("contest", "c.toml", "--json", **options).stdout)
    assert [row["forfeits"] for row in result["standings"]] == [0, 0]
    conditions = exported(tmp_path / "arena.db")[0]["contest"]["terms"]["conditions"]
    assert (conditions["packages"], conditions["installed"]) == (["cardlib"], ["cardlib==1.0"])
    assert "none is missing" in arena("verify", cwd=tmp_path).stdout


@pytest.mark.slow
def test_plain_check_keeps_its_verdict_and_warns_of_what_a_contest_would_lack(tmp_path):
    write({"bot.py": f"import helper\n{PLAYER}", "helper.py": ""}, tmp_path / "mine")
    plain = arena("check", "mine/bot.py", cwd=tmp_path)
    assert "would not start" in plain.stderr and "hand in a folder" in plain.stderr
    assert "No module named 'helper'" in arena("check", "--contest", "mine/bot.py", cwd=tmp_path, status=1).stdout
    assert "✓ a whole game" in arena("check", "--contest", "mine", cwd=tmp_path).stdout


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"start": "kept = b'x' * (200 << 20)"}, "more than 100 MB"),
        ({"think": "assert int(turn) < 70"}, "✗ a whole game"),
    ],
    ids=["memory", "late in a game"],
)
@pytest.mark.slow
def test_check_holds_a_bot_to_a_contest_file(parts, cause, tmp_path):
    (tmp_path / "c.toml").write_text("move_ms = 2000\n[limits]\nmemory_mb = 100")
    assert cause in arena("check", write_bot(tmp_path, **parts), "--contest-file", tmp_path / "c.toml", status=1).stdout


@pytest.mark.slow
def test_check_uses_the_contests_clock(tmp_path):
    bot = write_bot(tmp_path, think="assert 'ms=100 ' in line")
    assert "100 ms a move and a bank of 2000" in arena("check", "--contest", bot).stdout


@pytest.mark.slow
@posix_only
def test_names_that_no_file_can_have_stop_no_contest(tmp_path):
    need("javac")
    files = {
        "a.py": f"import {'长' * 99}\n{PLAYER}",
        "b.java": java_bot("B" * 300),
        "c.py": PLAYER,
        "c.toml": 'folder = "."\ngames = 4',
    }
    result = json.loads(arena("contest", "c.toml", "--json", cwd=write(files, tmp_path)).stdout)
    assert list(result["left_out"]) == ["a", "b"] and result["standings"][0]["name"] == "c"
