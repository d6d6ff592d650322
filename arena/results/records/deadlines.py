"""When each entrant's work is due."""

import math
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import NamedTuple


class Due(NamedTuple):
    """One entrant's times. Each `at` is a hand-in's `timestamp`."""

    deadline: datetime | None = None
    closes: datetime | None = None
    """Nothing is taken after it. It is later than the deadline if late work is taken."""
    extension: datetime | None = None

    def is_closed(self, at: str) -> bool:
        return self.closes is not None and datetime.fromisoformat(at) > self.closes

    def days_late(self, at: str) -> int:
        return days_begun(datetime.fromisoformat(at) - self.deadline) if self.deadline else 0


class Deadlines(NamedTuple):
    """A course's times, with its exceptions. Entrants' names are in lower case."""

    deadline: datetime | None
    late_until: datetime | None
    extensions: Mapping[str, datetime]
    staff: frozenset[str]

    def of(self, entrant: str) -> Due:
        if self.deadline is None or entrant.lower() in self.staff:
            return Due()
        extension = self.extensions.get(entrant.lower())
        deadline = max(self.deadline, extension or self.deadline)
        return Due(deadline, max(deadline, self.late_until or deadline), extension)


def days_begun(delay: timedelta) -> int:
    return max(0, math.ceil(delay / timedelta(days=1)))


def stamp(moment: datetime | None) -> str | None:
    """As a `timestamp` is written."""
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}" if moment else None


def in_utc(moment: datetime | str) -> str:
    """For a person. A page finds times of this shape in a message, and puts them into its reader's zone."""
    moment = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"
