from pathlib import Path

import pytest

from arena.contest.naming import gather
from arena.contest.plan import parse_plan, read_plan
from arena.core.errors import ArenaError
from arena.results.records.run import Stage
from tests.bots import write_bot
from tests.support import posix_only

BOTS = '\n[bots]\nlow = "duck"\n'


def test_a_whole_file_as_notepad_saves_it(tmp_path):
    path = tmp_path / "c.toml"
    text = 'games = 8\nseed = 7\n[flags]\ncpp = "-O0 -g"\n[limits]\nmemory_mb = 64\n'
    text += "[[stages]]\n[[stages]]\ntop = 4\ngames = 40"
    path.write_text(text + BOTS, encoding="utf-16", newline="\r\n")
    plan = read_plan(path)
    assert plan.stages == (Stage("stage 1", 8), Stage("final", 40, 4))
    assert (plan.seed, plan.flags, plan.limits.memory_mb, plan.clock) == ("7", {"cpp": ["-O0", "-g"]}, 64, (100, 2000))


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        ("gmaes = 3" + BOTS, "did you mean 'games'"),
        ("move-ms = 3" + BOTS, "did you mean 'move_ms'"),
        ("[limits]\nmemory = 3" + BOTS, "did you mean 'memory_mb'"),
        (BOTS + "games = 3", "move it above"),
        ('games = "3"' + BOTS, "with no quotes"),
        ("games = true" + BOTS, "whole number"),
        ("move_ms = 0" + BOTS, "from 1 to"),
        ('sandbox = "require"' + BOTS, "did you mean 'required'"),
        ("[bots]\nlow = low.py", "text in quotes"),
        ("[bots]\nlow = “low.py”", "straight quotes"),
        ('[bots]\nlow = "bots\\low.py"', "with /"),
        ('[bots]\nlow = "bots\\new.py"', "with /"),
        ('[bots]\nv1.2 = "duck"', "needs quotes"),
        ('[bots]\nfox = "duck"', "house bot's name"),
        (BOTS + 'LOW = "fox"', "twice"),
        (BOTS + "[[stages]]\n[[stages]]", "needs top"),
        ('packages = "numpy"' + BOTS, "a list of"),
        ('packages = ["--index-url x"]' + BOTS, "a list of"),
        (f"packages = {['a'] * 201}" + BOTS, "at most 200"),
        ("games = 3", "names no entry"),
        ("a = " + "[" * 5000, "key = value"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_gets_its_cure(text, cure):
    with pytest.raises(ArenaError, match=cure):
        parse_plan(text, Path())


@posix_only
def test_an_entry_is_only_its_own_files(tmp_path):
    for name in ("one", "two"):
        (tmp_path / name).mkdir()
        write_bot(tmp_path / name)
    (tmp_path / "one/data.bin").write_text("weights")
    (tmp_path / "two/stolen.txt").symlink_to(tmp_path / "one/data.bin")
    for name, text in {
        "a.cpp": '#include "b.h"',
        "a.h": "",
        "b.cpp": "",
        "b.h": "",
        "b.py": "",
        "notes.md": "",
    }.items():
        (tmp_path / name).write_text(text)
    said = []
    text = 'folder = "."\n[bots]\nnamed = "sh one/bot.py -x"\n'
    text += 'explicit = { command = "sh bot.py", folder = "one" }\nvague = "sh -c true"'
    entries = gather(parse_plan(text, tmp_path), tmp_path / "a.db", said.append)
    assert {name: sorted(entry.files) for name, entry in entries.items() if not entry.problem} == {
        "a": ["a.cpp", "a.h"],
        "b.cpp": ["b.cpp", "b.h"],
        "b.py": ["b.py"],
        **{name: ["bot.py", "data.bin"] for name in ("one", "named", "explicit")},
    }
    assert entries["named"].bot.command == ("sh", "./bot.py", "-x")
    assert "links outside" in entries["two"].problem and "must name its folder" in entries["vague"].problem
    assert said == ["passed over notes.md: it is no source file, executable or folder"]


@pytest.mark.parametrize(
    "text",
    [
        "games" + ".a" * 1500 + " = 1",
        "a" + " . 'a' . \"b\"" * 80_000 + " = 1",
        "[" + "a." * 400_000 + "a]",
        "games = " + "[" * 200 + "]" * 200,
        "games = " + "{a = " * 5000,
        "folder = '.'\nseed = 0x" + "f" * 5000,
    ],
    ids=range(6),
)
def test_deep_and_huge_values_are_refused(text):
    with pytest.raises(ArenaError, match="nested more than 16 deep, or a number"):
        parse_plan(text, Path())


def test_dots_in_text_and_comments_are_no_depth():
    dots = ".a" * 100
    assert parse_plan(f"# {dots}\nfolder = '''x{dots}'''\nseed = \"\\\"{dots}\"", Path()).seed == f'"{dots}'
