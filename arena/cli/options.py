"""The arguments and flags that several commands share, so that each is spelled and explained once."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_DB = Path("arena.db")
MOST_MS = 3_600_000
MOST_JOBS = 256
BOT_HELP = "A house bot, a source file, a folder, an executable or a quoted command line."

Bot = Annotated[str, typer.Argument(metavar="BOT", help=BOT_HELP)]
Game = Annotated[str, typer.Argument(metavar="GAME", help="A game's id in --db, or the path of an exported game.")]
Db = Annotated[Path, typer.Option(metavar="FILE", help="The database of games.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Csv = Annotated[bool, typer.Option("--csv", help="Print CSV.")]
Seed = Annotated[
    str | None, typer.Option(metavar="TEXT", help="Deal from this seed, which can be guessed, to repeat a test.")
]
MoveMs = Annotated[
    int, typer.Option(metavar="MS", min=0, max=MOST_MS, help="Milliseconds for each move; 0 for no clock.")
]
BankMs = Annotated[
    int, typer.Option(metavar="MS", min=0, max=MOST_MS, help="Further milliseconds that a bot may use in a game.")
]
Jobs = Annotated[
    int | None, typer.Option(metavar="N", min=1, max=MOST_JOBS, help="Games to play at once.  [default: one a core]")
]
Log = Annotated[
    Path | None, typer.Option(metavar="FOLDER", help="Keep each bot's wire lines and standard error, game by game.")
]
Token = Annotated[
    str | None, typer.Option(metavar="TEXT", help="Your token, if the server has a roster.  [default: $ARENA_TOKEN]")
]
Tls = Annotated[bool, typer.Option("--tls", help="Connect with TLS, trusting this system's authorities.")]
Trust = Annotated[str | None, typer.Option(metavar="FILE", help="Connect with TLS, trusting this certificate.")]
WebHost = Annotated[str, typer.Option(metavar="HOST", help="The address that the viewer listens on.")]
WebPort = Annotated[
    int | None,
    typer.Option(metavar="PORT", min=0, max=65535, help="The viewer's port; 0 picks one.  [default: 2627, if free]"),
]
NoWeb = Annotated[bool, typer.Option("--no-web", help="Run without the viewer.")]
