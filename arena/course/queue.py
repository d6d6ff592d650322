"""The order of a ladder's checks. It does no I/O."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import chain, zip_longest

from arena.results.records.ladder import Version


class CheckQueue:
    """Entrants take turns, a version each, so that nobody waits for more than one check of anyone else's.

    In their turn an entrant's newest version goes first, since that is the one that would play.
    """

    def __init__(self) -> None:
        self._due: dict[str, list[Version]] = {}
        """By entrant, in the order of their turns."""

    def fill(self, due: Iterable[Version]) -> None:
        """With all that await a check, the oldest first. Entrants that are in the queue keep their turn."""
        found = defaultdict[str, list[Version]](list)
        for version in due:
            found[version.owner].insert(0, version)
        self._due = {owner: found[owner] for owner in (*self._due, *found) if owner in found}

    def end_turn(self, version: Version) -> None:
        self._due[version.owner] = [each for each in self._due.pop(version.owner, ()) if each.id != version.id]

    def in_order(self) -> list[Version]:
        return [each for each in chain.from_iterable(zip_longest(*self._due.values())) if each]


def first_of_each(queue: Iterable[Version], but: Collection[str]) -> list[Version]:
    """A version for each entrant, other than these."""
    firsts: dict[str, Version] = {}
    for version in queue:
        if version.owner not in but:
            firsts.setdefault(version.owner, version)
    return list(firsts.values())
