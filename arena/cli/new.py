"""`arena new`: a starter bot."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli import options
from arena.cli.display import command_line
from arena.core.protocol.house import HOUSE_NAMES
from arena.core.registry import PLAIN, game_of
from arena.workbench.starters import STARTERS, write_starter


def command(
    language: Annotated[str, typer.Argument(metavar="LANGUAGE", help=f"One of {', '.join(STARTERS)}.")],
    folder: Annotated[Path | None, typer.Argument(metavar="FOLDER", help="By default, LANGUAGE-bot.")] = None,
    rules: options.RuleWords = None,
) -> None:
    """Write a starter bot: one short file, with a function to play and one to pass or bid. Nothing is overwritten.

    In C++, Java and JavaScript, the kit that it is written on is put beside it.
    """
    wanted = options.rules_named(rules) or PLAIN
    path, *kit = write_starter(language, folder, wanted)
    alone = len(list(path.parent.iterdir())) == 1 + len(kit) and str(path.parent) not in HOUSE_NAMES
    beside = "".join(f", and the kit {each.name} beside it" for each in kit)
    print(f"Wrote {path}{beside}. The {game_of(wanted).wording().to_improve} `choose`.")
    print(f"Next: {command_line('match', path.parent if alone else path, *options.rules_flag(wanted))}")
