"""`arena new`: a starter bot."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.display import command_line
from arena.protocol.house import HOUSE_NAMES
from arena.workbench.starters import STARTERS, write_starter


def command(
    language: Annotated[str, typer.Argument(metavar="LANGUAGE", help=f"One of {', '.join(STARTERS)}.")],
    folder: Annotated[Path | None, typer.Argument(metavar="FOLDER", help="By default, LANGUAGE-bot.")] = None,
) -> None:
    """Write a starter bot: one short file, with a function to play and one to pass. Nothing is ever overwritten."""
    path = write_starter(language, folder)
    alone = len(list(path.parent.iterdir())) == 1 and str(path.parent) not in HOUSE_NAMES
    print(f"Wrote {path}. The function to improve is `choose`.")
    print(f"Next: {command_line('match', path.parent if alone else path)}")
