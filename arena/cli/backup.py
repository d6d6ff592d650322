"""`arena backup`: a whole copy of a database, taken at any moment."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli import options
from arena.core.errors import ArenaError


def command(
    target: Annotated[str, typer.Argument(metavar="FILE", help="The copy: a new file, or an earlier backup.")],
    db: options.Db = options.DEFAULT_DB,
) -> None:
    """Copy a database to one file, even while a server or a contest is writing it.

    The copy holds every game that had ended, the roster and the secrets, and only you can read it. Use it as any
    --db. A damaged database is refused, and an earlier backup is then kept.
    """
    from arena.cli.signals import interrupt_on_any_signal
    from arena.results.store.backup import back_up
    from arena.results.store.database import Database

    if target == "-" or target.endswith(("/", "\\")):
        raise ArenaError(
            f"a backup goes to a file, and '{target}' is no file's name; give one, as in backups/monday.db"
        )
    interrupt_on_any_signal()
    with Database(db) as database:
        games = back_up(database, Path(target))
    print(f"wrote {target}, with {games:,} game{'s' * (games != 1)}")
