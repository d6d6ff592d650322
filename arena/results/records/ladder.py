"""A ladder's settings and versions, as they are stored. A version plays as alice:v3, the third that alice handed in."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple, Self

from msgspec import Struct

from arena.core.interface import Rules
from arena.core.protocol.house import HOUSE_NAMES
from arena.core.registry import RULE_SETS
from arena.results.records.typed import Count, typed

ANCHOR = "duck"
"""Its rating is 0."""
State = Literal["waiting", "good", "failed", "stale"]
"""A stale version was checked under other limits. It is checked again if it is the one that would play."""
_VERSION_NAME = re.compile(r"(.+):v[0-9]+")


class _WrittenSettings(Struct):
    """`LadderSettings` as JSON has them."""

    rules: str
    rungs: tuple[str, ...]
    narrow: float
    versions_a_day: Count
    upload_mb: Count
    deadline: datetime | None = None
    late_until: datetime | None = None


class LadderSettings(NamedTuple):
    """What a ladder has beyond a contest's plan. Each start stores its own."""

    rules: Rules
    rungs: tuple[str, ...]
    narrow: float
    """Play stops when every interval is within this of its rating."""
    deadline: datetime | None
    versions_a_day: int
    upload_mb: int
    late_until: datetime | None = None

    def to_json(self) -> dict[str, Any]:
        times = {key: value.isoformat() for key, value in self._asdict().items() if isinstance(value, datetime)}
        return self._asdict() | {"rules": self.rules.name} | times

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> Self:
        data = typed(value, _WrittenSettings, "the ladder's settings")
        due, until = (each and each.astimezone(UTC) for each in (data.deadline, data.late_until))
        if not (data.rungs and set(data.rungs) <= set(HOUSE_NAMES)):
            raise ValueError("the rungs are no house bots")
        return cls(RULE_SETS[data.rules], data.rungs, data.narrow, due, data.versions_a_day, data.upload_mb, until)


class Version(NamedTuple):
    """One state of an entrant's files."""

    id: int
    owner: str
    number: int
    digest: str
    code: str
    """The same for versions that cannot differ in play, whoever handed them in."""
    received: str
    """When its files first came. Lateness goes by that, so that no later check or return can move it."""
    state: State

    @property
    def name(self) -> str:
        return f"{self.owner}:v{self.number}"


def owner_of(player: str) -> str:
    """Any name that is no version's stands for itself."""
    return found[1] if (found := _VERSION_NAME.fullmatch(player)) else player


def playing(versions: Iterable[Version]) -> dict[str, Version]:
    """By owner, the last good one of these."""
    return {version.owner: version for version in versions if version.state == "good"}


def counting(versions: Iterable[Version]) -> dict[str, Version]:
    """By owner, the last of these that has not failed. It plays, or will unless it fails its check."""
    return {version.owner: version for version in versions if version.state != "failed"}
