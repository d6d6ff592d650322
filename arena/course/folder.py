"""Watching a ladder's folder and listed bots, so that each change to an entry becomes a version."""

import os
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from arena.contest.collect.students import unpacked_download
from arena.contest.entries import Finder, all_finders, read_entry
from arena.contest.naming import Naming
from arena.contest.plan import Plan
from arena.contest.versions import digest_of, keep
from arena.core.errors import ArenaError
from arena.core.protocol.house import RESERVED_NAMES
from arena.launch.files import is_litter
from arena.launch.languages import HEADERS
from arena.results.records.game import timestamp
from arena.results.records.ladder import LadderSettings
from arena.results.records.run import MOST_ENTRIES
from arena.results.store.aliases import remember
from arena.results.store.database import Database
from arena.results.store.extensions import deadlines_in
from arena.results.store.versions import QuotaError, hand_ins_of

_MOST_FILES_WATCHED = 20_000


class FolderWatcher:
    """An entry is read once it has looked the same twice running, so that a copy in progress is no version."""

    def __init__(self, plan: Plan, settings: LadderSettings, database: Database, log: Callable[[str], None]) -> None:
        self._plan, self._settings, self._database, self._log = plan, settings, database, log
        self._told: set[str] = set()
        self._names: dict[str, str] = {}
        self._seen: dict[str, object] = {}
        self._read: dict[str, object] = {}
        """How each entry looked when it was last read."""

    def look(self) -> bool:
        """Whether any entry was read."""
        try:
            if self._plan.folder:
                check_no_download(self._plan.folder)
            finders = all_finders(self._plan, self._tell_once)
        except (ArenaError, OSError) as error:
            self._tell_once(f"cannot read the entries just now: {error}")
            return False
        if len(finders) > MOST_ENTRIES:
            self._tell_once(f"there are {len(finders):,} entries, and a ladder takes {MOST_ENTRIES:,}; none is read")
            return False
        for title in self._seen.keys() - finders.keys():
            ban = f"arena kick {self._names.get(title, title)} --ban --db {self._database.path}"
            self._tell_once(f"{title}'s files are gone, and its version plays on; to end that: {ban}")
        before, self._seen = self._seen, self._seen | {title: _state_of(each) for title, each in finders.items()}
        if due := [title for title in finders if self._seen[title] == before.get(title) != self._read.get(title)]:
            names = self._public_names(finders)
            self._names |= names
            for title in sorted(due, key=lambda title: names.get(title, "")):  # games' ids must not give the order away
                if title in names:
                    self._take(names[title], finders[title])
                    self._read[title] = self._seen[title]
        return any(self._read.get(title) == self._seen[title] for title in due)

    def _public_names(self, finders: Mapping[str, Finder]) -> dict[str, str]:
        """By title. A student's entry plays under their name on the roster. If that is in doubt, it has none."""
        naming, names = Naming(self._database, finders, self._plan.real_names), dict[str, str]()
        for title, finder in finders.items():
            try:
                name = title if title in self._plan.bots else naming.name(finder.provenance)
                names[title] = "my-" * (name.lower() in RESERVED_NAMES) + name
            except ArenaError as error:
                self._tell_once(str(error))
        counts = Counter(names.values())
        for title in [title for title, name in names.items() if counts[name] > 1]:
            self._tell_once(f"{title} is not taken, since {names.pop(title)} has another entry in the folder; keep one")
        return names

    def _take(self, name: str, finder: Finder) -> None:
        """Files that have not changed leave an upload, or a return to an earlier version, standing."""
        entry = read_entry(name, finder)
        if [digest for _, digest in hand_ins_of(self._database, name, "folder")[-1:]] == [digest_of(entry)]:
            return
        if deadlines_in(self._database, self._settings).of(name).is_closed(timestamp()):
            cure = "to take it, give more time with `arena roster extend`, and then save one of its files again"
            self._log(f"{name} has changed, but the deadline has passed; {cure}")
            return
        try:
            with self._database.transaction():
                version = keep(self._database, entry, "folder")
                remember(self._database, {name: finder.provenance})
            self._log(f"{version.name} is taken from {finder.origin or finder.provenance.title}")
        except QuotaError as error:
            self._log(f"{name} has changed, but {error}")

    def _tell_once(self, text: str) -> None:
        if text not in self._told:
            self._told.add(text)
            self._log(text)


def check_no_download(folder: Path) -> None:
    if site := unpacked_download(folder):
        cure = "make a folder for each student with `arena collect`, and let the ladder watch that"
        raise ArenaError(f"{folder} is a download from {site}, whose files' names would be published; {cure}")


def _state_of(finder: Finder) -> object:
    """What changes when its files do, and costs no reading."""
    try:
        path = finder.path or finder.find().source
    except (ArenaError, OSError) as error:
        return str(error)
    paths = [path, *map(path.with_suffix, HEADERS)] if path else []
    for parent, folders, files in os.walk(path) if path else ():
        folders[:] = [name for name in folders if not is_litter(Path(parent, name))]
        paths += [Path(parent, name) for name in files]
        if len(paths) > _MOST_FILES_WATCHED:
            break
    state = set()
    for each in paths:
        with suppress(OSError):
            status = each.stat()
            state.add((each, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return hash(frozenset(state))
