"""The first screen, the flags, and what a newcomer is told after a mistake."""

import importlib
import re
import sys
from collections import defaultdict
from pathlib import Path

import pytest
import typer

from arena import cli
from arena.cli.entrants import unpacked
from arena.cli.main import NAMES, main
from arena.contest.plan import read_plan
from arena.launch.bots import find_bot
from arena.launch.layout import is_one_project
from tests.projects import PLAYER, write
from tests.support import arena, posix_only, run_here


def test_the_help_fits_a_screen_and_leads_each_user_to_a_first_command():
    text = arena("--help").stdout
    assert len(text.splitlines()) <= 24 and max(map(len, text.splitlines())) <= 79
    named = re.findall(r"^  (\w+)  +(?:\S+ )*\S+(?:  +(\w+)  )?", text, re.MULTILINE)
    modules = [path.stem for path in Path(cli.__file__).parent.glob("*.py") if b"\ndef command(" in path.read_bytes()]
    assert sorted(name for line in named for name in line if name) == sorted(NAMES) == sorted(modules)
    assert dict(re.findall(r"^To ([\w ]+),.*: arena (.*)", text, re.MULTILINE)) == {
        "watch or play": "demo",
        "write a bot": "new python mine",
        "teach or organise": "contest FOLDER",
        "score Belote": "belote FILE",
    }


def test_help_before_a_command_explains_that_command():
    assert run_here("help", "match") == run_here("match", "--help")


def test_a_flag_takes_the_same_kind_of_value_in_every_command():
    kinds = defaultdict(set)
    for name in NAMES:
        app = typer.Typer(add_completion=False)
        app.command()(importlib.import_module(f"arena.cli.{name}").command)
        for parameter in typer.main.get_command(app).params:
            kinds[parameter.opts[0]].add(parameter.metavar)
    assert {flag: each for flag, each in kinds.items() if flag.startswith("-") and len(each) > 1} == {}


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """A newcomer's folder."""
    folder = tmp_path_factory.mktemp("desk")
    write({"mine/bot.py": f"import helper\n{PLAYER}", "mine/helper.py": "", "notes.txt": "hello"}, folder)
    (folder / "empty").mkdir()
    assert run_here("match", "duck", "--games", 1, "--jobs", 1, "--db", folder / "g.db")[0] == 0
    return folder


@pytest.fixture
def told(desk, monkeypatch, capsys):
    """`told(line)` is the exit status of a command at the desk, and all that it printed."""

    def run(line):
        monkeypatch.chdir(desk)
        monkeypatch.setattr(sys, "argv", ["arena", *line.split()])
        monkeypatch.setattr("arena.cli.streams.prepare", lambda: None)
        with pytest.raises(SystemExit) as end:
            main()
        return end.value.code, "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ("mine match", "the command comes first, as in: arena match"),
        ("--rules belote match", "the command comes first, as in: arena match"),
        ("-v", "did you mean '--version'?"),
        ("new mine python", "the language comes first"),
        ("match mine --rules standrd", "did you mean 'standard'?"),
        ("match mine --rules Hearts", "Hearts is plain or standard"),
        ("match mine --rules standard jack", "with commas and no spaces between"),
        ("match mine 100", "as in --games 100"),
        ("match mine,fox", "put spaces between bots"),
        ("match mine.py", "did you mean 'mine'?"),
        ("match shark:hard", "shark's levels are shark:easy, shark:medium, shark"),
        ("match mien", "did you mean 'mine'?"),
        ("match zzz", "give your bot's path, or choose from random"),
        ("match duck --games 1 --db mine", "it is a folder; give --db a file"),
        ("match duck --games 1 --log notes.txt", "a file of that name is in the way"),
        ("check python3 mine/bot.py", "goes in quotes"),
        ("standings g.db", "as in --db g.db"),
        ("review g.db mine", "as in --db g.db"),
        ("show g.db", "1 --db g.db"),
        ("show 1", "name one with --db, such as g.db"),
        ("show 1 --db empty/g.db", "Games are kept by `arena match BOT --db FILE`"),
        ("rerun mine 1 --seat 0", "give a game's id first"),
        ("contest mine empty", "put all the entries in one folder"),
        ("contest mine/bot.py", "is a bot's source, and no contest file"),
        ("contest empty", "put a source file, an executable or a folder for each bot"),
        ("grade notes.txt", "notes.txt is no contest file; give a .toml file, or a folder or zip"),
        ("grade mine --column name", "add --class-list FILE"),
        ("audit g.db", "goes after --db"),
        ("collect entries notes.txt", "give the download first"),
        ("play --table friends", "add --server HOST:PORT"),
        ("play fox fox fox fox", "up to three bots, not 4"),
    ],
)
def test_a_mistake_is_refused_with_its_cure(told, line, cure):
    status, text = told(line)
    assert status == 2 and cure in text, text


def test_an_address_in_place_of_the_bot_is_put_in_order(told, server):
    assert "give the BOT first" in told(f"connect {server.address} {server.port}")[1]


@pytest.mark.parametrize(
    ("line", "warning"),
    [
        ("roster list --db g.db --column name", "--column has no effect except with import"),
        ("verify g.db --db other.db", "--db has no effect when a FILE is given"),
        ("rerun 1 mine --seat 0 --db g.db --lines", "mine is not run"),
        ("collect mine collected", "bot.py was taken for a student"),
    ],
)
def test_what_is_passed_over_is_named(told, line, warning):
    status, text = told(line)
    assert status == 0 and warning in text, text


@posix_only
def test_a_word_that_is_only_an_installed_program_is_named_as_one():
    (warning,) = find_bot("sh").warnings
    assert "the installed program" in warning and '"sh FILE"' in warning


@pytest.mark.parametrize(
    ("files", "is_one"),
    [
        ({"bot.py": PLAYER, "helper.py": ""}, True),
        ({"hearts.py": f"import cards\n{PLAYER}", "cards.py": "", "test_hearts.py": f"{PLAYER}assert 1"}, True),
        ({"main.py": "from arena.client import run\nimport brain\nrun(brain.Mine)", "brain.py": PLAYER}, True),
        ({"src/hearts.py": PLAYER, "README.md": ""}, True),
        ({"bot.toml": 'run = "./go"', "go.sh": ""}, True),
        ({"ann.py": PLAYER}, False),
        ({"ann.py": PLAYER, "bob.py": ""}, False),
        ({"ann.py": PLAYER, "bot.py": PLAYER}, False),
        ({"ann/bot.py": PLAYER, "bob/bot.py": "", "Makefile": ""}, False),
    ],
)
def test_one_project_is_told_from_a_folder_of_entries(tmp_path, files, is_one):
    write(files, tmp_path)
    assert is_one_project(tmp_path) == is_one


@pytest.mark.parametrize(("source", "name"), [("mine", "mine"), ("mine/bot.py", "bot")])
@pytest.mark.slow
def test_one_bot_is_graded_as_one_entry(boxed, desk, tmp_path, source, name):
    flags = "--against", "duck", "--games", 8, "--jobs", 1, "--csv", "--db", tmp_path / "g.db"
    rows = arena("grade", source, *flags, cwd=desk).stdout.splitlines()[1:]
    assert [row.partition(",")[0] for row in rows] == [name]


def test_a_contest_warns_of_one_project(desk, capsys):
    unpacked(read_plan(desk / "mine"), print)
    assert "looks like one bot's project" in capsys.readouterr().err
