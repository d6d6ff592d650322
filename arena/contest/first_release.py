"""The entries of a contest that the first release began: with the names, the files and the hashes that it gave them."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from arena.contest.entries import Entry, Finder, listed_finders, read_entries
from arena.contest.plan import Plan
from arena.errors import ArenaError
from arena.launch import first_release
from arena.launch.bots import Bot, find_bot
from arena.launch.candidates import DOCUMENTS
from arena.launch.files import is_executable
from arena.launch.languages import HEADERS
from arena.protocol.house import HOUSE_NAMES, distinct
from arena.protocol.requests import client_name
from arena.records.run import Terms


def gather(plan: Plan, db: Path, terms: Terms) -> dict[str, Entry]:
    """An entry that was left out plays no game, so it is not read again."""
    finders = {}
    for name, finder in listed_finders(plan).items():
        text, folder = plan.bots[name]
        path = None if folder or text in HOUSE_NAMES else plan.base / Path(text).expanduser()
        finders[name] = finder._replace(find=partial(_bot, path, finder.find))
    paths = _submissions(plan.folder) if plan.folder else []
    for name, path in zip(distinct(_names(paths), finders), paths, strict=True):
        finders[name] = Finder(partial(_bot, path, partial(find_bot, str(path), shares_folder=True)), path.name)
    return {
        name: Entry(Bot(name), terms.entries[name], {}) if name in terms.left_out else entry
        for name, entry in read_entries(finders, db).items()
    }


def _bot(path: Path | None, find: Callable[[], Bot]) -> Bot:
    if path and path.is_dir():
        folder = path.resolve()
        bot = Bot("", main=first_release.main_file(folder, is_executable), folder=folder, source=folder)
    else:
        bot = find()
    return bot if bot.house or bot.only else replace(bot, only=tuple(first_release.list_files(bot.folder)))


def _submissions(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise ArenaError(f"there is no folder {folder}; check the path")
    paths = sorted(path for path in folder.iterdir() if not first_release.is_litter(path))
    stems = {path.stem for path in paths if first_release.is_source(path.name)}
    return [
        path
        for path in paths
        if not (path.suffix in HEADERS and path.stem in stems)
        if path.is_dir()
        or first_release.is_source(path.name)
        or path.suffix in HEADERS
        or (is_executable(path) and path.suffix.lower() not in DOCUMENTS)
    ]


def _names(paths: list[Path]) -> list[str]:
    short = [client_name(path.name if path.is_dir() else path.stem) for path in paths]
    counts = Counter(name.lower() for name in short)
    return [
        name if counts[name.lower()] == 1 else client_name(path.name) for name, path in zip(short, paths, strict=True)
    ]
