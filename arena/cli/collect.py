"""`arena collect`: from a course site's download, or a ladder's database, to a folder for each student."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli import display, hand_ins
from arena.contest.collect.students import collect
from arena.core.errors import ArenaError
from arena.course.handing_out import write_versions
from arena.results.records.deadlines import in_utc
from arena.results.store.aliases import who_is_who
from arena.results.store.database import Database, is_database_file

_CHECKS = {"good": "passed", "failed": "failed", "waiting": "not yet", "stale": "under earlier limits"}


def command(
    download: Annotated[
        Path,
        typer.Argument(
            metavar="DOWNLOAD", help="A course site's download, zipped or unpacked, or a ladder's database."
        ),
    ],
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="A new folder for the entries.")],
    every: Annotated[bool, typer.Option("--all", help="From a ladder, write every version.")] = False,
) -> None:
    """Turn a course site's download into a folder for each student.

    It reads the downloads of Canvas, Moodle, Blackboard, Gradescope, GitHub Classroom, Brightspace and Autolab. It
    prints who handed in what, which file will be run, what was ignored, and why anyone has no usable bot. Nothing is
    run or overwritten. The folders have the students' names, and play under aliases.

    From a ladder's database it writes each entrant's marked version, under their alias, to read or for MOSS or JPlag.
    """
    if is_database_file(download):
        _from_ladder(download, folder, every)
        return
    if every:
        raise ArenaError("--all is for a ladder's database; of a download, the latest attempt is taken")
    print(hand_ins.collected_list(collect(download, folder)))
    print(f"\nNext: {display.command_line('contest', folder)}")


def _from_ladder(db: Path, folder: Path, every: bool) -> None:
    with Database(db) as database:
        students, written = who_is_who(database), list(write_versions(database, folder, every))
    rows = []
    for place, version, days_late, is_marked in written:
        number, late = f"{version.number}{' (marked)' * (every and is_marked)}", days_late or ""
        student, at = students.get(version.owner, ""), in_utc(version.received)
        rows.append([place, student, number, at, late, _CHECKS[version.state]])
    print(display.table(["folder", "student", "version", "handed in", "days late", "check"], rows, (0, 1, 2, 3, 5)))
