"""A contest's entries: each found, read once and hashed. What plays is that copy, whatever happens to the original."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from arena.contest.plan import Listed, Plan
from arena.errors import ArenaError
from arena.launch.bots import Bot, find_bot, is_executable, split_command
from arena.launch.files import Files, digest, is_litter
from arena.launch.house import distinct
from arena.launch.languages import HEADERS, language_of
from arena.protocol.requests import client_name
from arena.records.terms import MOST_ENTRIES
from arena.text import printable

MOST_BYTES_IN_ALL = 1 << 30
_DOCUMENTS = (".txt", ".md", ".pdf", ".csv", ".toml", ".json", ".jsonl", ".zip", ".docx", ".html", ".log")
"""Never executables, though a memory stick marks every file as one."""


class Entry(NamedTuple):
    bot: Bot
    """Its `folder` is its digest: see `tasks.located`."""
    digest: str
    files: Files
    problem: str | None = None
    source: Path | None = None


def gather(plan: Plan, db: Path, announce: Callable[[str], None]) -> dict[str, Entry]:
    finders = {name: partial(_listed_bot, name, listed, plan.base) for name, listed in plan.bots.items()}
    if plan.folder:
        paths = list(_submissions(plan.folder, announce))
        for name, path in zip(distinct(_names(paths), finders), paths, strict=True):
            finders[name] = partial(find_bot, str(path), shares_folder=True)
    if not 0 < len(finders) <= MOST_ENTRIES:
        cure = "each is a source file, an executable or a folder"
        raise ArenaError(f"there are {len(finders):,} entries, and a contest takes 1 to {MOST_ENTRIES:,}; {cure}")
    entries, size = {}, 0
    for name in sorted(finders):
        entry = entries[name] = _read(name, finders[name])
        if entry.source and db.resolve().is_relative_to(entry.source):
            raise ArenaError(f"the database would be inside the entry {name}; choose a --db outside {entry.source}")
        size += sum(len(file.data) for file in entry.files.values())
        if size > MOST_BYTES_IN_ALL:
            raise ArenaError(f"the entries hold more than {MOST_BYTES_IN_ALL >> 20} MB in all; remove the largest")
    return entries


def _read(name: str, find: Callable[[], Bot]) -> Entry:
    try:
        bot = find()
        files = bot.files()
    except (ArenaError, OSError) as error:
        return Entry(Bot(name), digest({}), {}, str(error))
    key = digest(files, bot.house, bot.main, bot.command)
    source = None if bot.house else bot.folder / bot.only[0] if bot.only else bot.folder
    return Entry(replace(bot, name=name, folder=Path(key)), key, files, None, source)


def _submissions(folder: Path, announce: Callable[[str], None]) -> Iterator[Path]:
    if not folder.is_dir():
        raise ArenaError(f"there is no folder {folder}; check the path")
    paths = sorted(path for path in folder.iterdir() if not is_litter(path))
    stems = {path.stem for path in paths if language_of(path.name)}
    for path in paths:
        if path.suffix in HEADERS and path.stem in stems:
            continue
        runnable = is_executable(path) and path.suffix.lower() not in _DOCUMENTS
        if path.is_dir() or language_of(path.name) or runnable or path.suffix in HEADERS:
            yield path
        else:
            cure = "unpack it" if path.suffix == ".zip" else "it is no source file, executable or folder"
            announce(f"passed over {printable(path.name)}: {cure}")


def _names(paths: list[Path]) -> list[str]:
    """Each is named without its suffix, unless that makes two the same."""
    short = [client_name(path.name if path.is_dir() else path.stem) for path in paths]
    counts = Counter(name.lower() for name in short)
    return [
        name if counts[name.lower()] == 1 else client_name(path.name) for name, path in zip(short, paths, strict=True)
    ]


def _listed_bot(name: str, listed: Listed, base: Path) -> Bot:
    if listed.folder is not None:
        if not ((base / listed.folder).is_dir() and split_command(listed.bot)):
            raise ArenaError(f"it needs a command, and {base / listed.folder} must be a folder; check both")
        return Bot(name, command=split_command(listed.bot), folder=(base / listed.folder).resolve())
    bot = find_bot(listed.bot, base, shares_folder=True)
    if not bot.command:
        return bot
    for at, word in reversed(list(enumerate(bot.command))):  # the file that a command names tells its folder
        path = Path(os.path.realpath(base / word))
        if os.path.isfile(path) and (path.is_relative_to(base) or at):  # noqa: PTH113 (it never raises)
            command = (*bot.command[:at], f"./{path.name}", *bot.command[at + 1 :])
            return Bot(
                name,
                command=command,
                folder=path.parent,
                only=(path.name,) if base.is_relative_to(path.parent) else None,
            )
    raise ArenaError(f'a command must name its folder: write {name} = {{ command = "...", folder = "..." }}')
