"""The public name of each entry: the one that the organiser typed, or else an alias."""

import secrets
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from arena.contest.entries import Entry, Finder, all_finders, check_settled_names, read_entries
from arena.contest.plan import Plan
from arena.core.errors import ArenaError
from arena.core.protocol.house import RESERVED_NAMES
from arena.launch.cache import cached
from arena.people.aliases import alias_for, real_name
from arena.people.register import Register
from arena.people.student import Provenance
from arena.results.store import aliases, roster, versions
from arena.results.store.database import Database, StoreError
from arena.results.store.runs import contest_run, ladder_run


def gather(plan: Plan, db: Path, announce: Callable[[str], None]) -> dict[str, Entry]:
    """The entries of a folder and of [bots], each by its public name."""
    check_settled_names(plan, finders := all_finders(plan, announce))
    naming = Naming(None, finders, plan.real_names)
    with suppress(StoreError), Database(db) as database:  # a new database, or one whose problem is told later
        naming = Naming(database, finders, plan.real_names)
    named: dict[str, Finder] = {}
    for title, finder in finders.items():
        if (other := named.setdefault(name := naming.name(finder.provenance), finder)) is not finder:
            cure = "rename the one that you added, or choose another --db"
            raise ArenaError(f"{other.provenance.title} and {title} would both play as {name}; {cure}")
    return read_entries(named, db)


class Naming:
    """Names the entries of one database, which may not be there yet. An entry keeps the name that it has in it.

    New aliases are drawn with a secret in the cache, so a class has the same ones in its contest and in its marks.
    """

    def __init__(self, database: Database | None, titles: Collection[str], real_names: bool) -> None:
        self._real_names = real_names
        self._given = aliases.given(database) if database else {}
        self._members = roster.students(database) if database and ladder_run(database) else []
        contest = contest_run(database) if database else None
        stored = [*(versions.owners(database) if database else ()), *(contest.terms.entries if contest else ())]
        self._known = {name.lower(): name for name in (*stored, *(each.entrant for each in self._members))}
        self._aliases = {*self._given.values(), *(each.entrant for each in self._members if each.is_private)}
        self._taken = {name.lower() for name in (*titles, *self._known, *self._aliases, *RESERVED_NAMES)}

    def name(self, entry: Provenance) -> str:
        if entry.key in self._given:
            return self._given[entry.key]
        known = self._known.get(entry.title.lower())
        if known and known not in self._aliases:
            return entry.title
        if entrant := self._on_roster(entry, None if entry.key else known):
            return entrant
        if not entry.key:
            return entry.title
        name = alias_for(self._secret, entry.key, self._taken)
        if self._real_names:
            name = real_name(list(entry.senders), name, self._taken - {entry.title.lower()})
        self._taken.add(name.lower())
        return name

    def _on_roster(self, entry: Provenance, alias: str | None) -> str | None:
        """The entry may be named after an `alias`, which may be some other student's name too."""
        found = [self._register.find(each) for each in entry.senders] if self._members else []
        entrants = {self._members[row].entrant for each in found for row in each.rows} | {*filter(None, [alias])}
        if len(entrants) > 1 or any(each.doubt and each.rows for each in found):
            cause = next((each.doubt for each in found if each.doubt), "it fits several entrants")
            raise ArenaError(f"{entry.title} is not taken, since {cause}; name it after its student's e-mail address")
        return next(iter(entrants), None)

    @cached_property
    def _register(self) -> Register:
        return Register([each.student for each in self._members])

    @cached_property
    def _secret(self) -> bytes:
        folder = cached("secrets", "aliases", lambda new: (new / "secret").write_bytes(secrets.token_bytes(32)))
        return (folder / "secret").read_bytes()
