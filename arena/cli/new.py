"""`arena new`: a starter bot."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli import options
from arena.cli.display import command_line
from arena.games.rule_sets import PLAIN
from arena.protocol.house import HOUSE_NAMES
from arena.workbench.starters import STARTERS, write_starter


def command(
    language: Annotated[str, typer.Argument(metavar="LANGUAGE", help=f"One of {', '.join(STARTERS)}.")],
    folder: Annotated[Path | None, typer.Argument(metavar="FOLDER", help="By default, LANGUAGE-bot.")] = None,
    rules: options.RuleWords = None,
) -> None:
    """Write a starter bot: one short file, with a function to play and one to pass or bid. Nothing is overwritten."""
    wanted = options.rules_named(rules) or PLAIN
    path = write_starter(language, folder, wanted)
    alone = len(list(path.parent.iterdir())) == 1 and str(path.parent) not in HOUSE_NAMES
    functions = "functions to improve are `bid` and" if "BID" in wanted.optional_prompts else "function to improve is"
    print(f"Wrote {path}. The {functions} `choose`.")
    print(f"Next: {command_line('match', path.parent if alone else path, *options.rules_flag(wanted))}")
