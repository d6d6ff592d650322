"""A ladder's versions as folders, to read, or to give to MOSS or JPlag. They have public names, so no name is sent."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from arena.contest.ladder_entries import FOR_MARKS, entrants_of, unchecked
from arena.contest.versions import files_of
from arena.core.errors import ArenaError
from arena.core.text import listed
from arena.launch.files import write_files
from arena.results.records.ladder import Version
from arena.results.store.database import Database
from arena.results.store.runs import ladder_run


class Written(NamedTuple):
    """One version's folder."""

    folder: str
    version: Version
    days_late: int
    is_marked: bool


def write_versions(database: Database, folder: Path, every: bool) -> Iterator[Written]:
    """Of each entrant: the version that is marked, or the last if all have failed. With `every`, all of them."""
    if not ladder_run(database):
        raise ArenaError(f"{database.path} is a database with no ladder in it; give a ladder's, or a site's download")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ArenaError(f"{folder} is there already, and nothing is overwritten; name a new folder")
    database.query("BEGIN")  # one snapshot, though the ladder may be running
    if not (entrants := entrants_of(database, FOR_MARKS)):
        raise ArenaError(f"nobody has handed in on the ladder in {database.path}; check that it is the right database")
    undecided = unchecked(database, FOR_MARKS)
    if undecided and not every:
        cause = f"which version is marked depends on the check of {listed([each.name for each in undecided])}"
        raise ArenaError(f"{cause}; let the ladder or `arena grade` make it first, or add --all for every version")
    folder.mkdir(0o700, parents=True, exist_ok=True)
    for name, entrant in entrants.items():
        marked = entrant.counting or entrant.hand_ins[-1]
        for version in sorted(set(entrant.hand_ins)) if every else [marked]:
            (folder / (place := f"{name}/v{version.number}" if every else name)).mkdir(parents=True)
            write_files(files_of(database, version), folder / place)
            is_marked = version == marked and version not in undecided
            yield Written(place, version, entrant.due.days_late(version.received), is_marked)
