"""The first screen, the flags, and what a newcomer is told after a mistake."""

import importlib
import re
from collections import defaultdict
from pathlib import Path

import typer

from arena import cli
from arena.cli.main import NAMES
from tests.support import arena, run_here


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
