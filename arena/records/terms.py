"""A contest's terms: all that is settled before play, and that its commitment covers."""

import hashlib
import json
from dataclasses import asdict, dataclass
from typing import Any, Self

from arena.errors import ArenaError, CheckError
from arena.json_object import JsonObject

VERSION = 1
"""Of the schedule and the ranking rule, both of which `arena verify` must be able to apply again."""
MOST_ENTRIES = 1000
MOST_STAGES = 8
MOST_GAMES_EACH = 100_000


@dataclass(frozen=True)
class Stage:
    name: str
    games: int
    """For each entrant, before rounding up."""
    top: int | None = None
    """How many of the stage before go on to this one."""


@dataclass(frozen=True)
class Terms:
    entries: dict[str, str]
    """Each entry's name, and the SHA-256 of its files."""
    left_out: list[str]
    stages: list[Stage]
    conditions: dict[str, Any]
    """Clocks, limits and tools, under the keys of the contest file."""
    version: int = VERSION

    @property
    def entrants(self) -> list[str]:
        return sorted(self.entries.keys() - set(self.left_out))

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, value: object) -> Self:
        data = JsonObject(value, "the contest's terms")
        if data.number("version", 1) > VERSION:
            raise ArenaError("this contest is from a newer release; upgrade card-arena")
        entries = data.mapping("entries")
        stages = [
            Stage(stage.text("name"), stage.number("games", 1, MOST_GAMES_EACH), stage.optional_number("top", 1))
            for stage in data.objects("stages", 1, MOST_STAGES)
        ]
        left_out = [name.text("left_out") for name in data.each("left_out", 0, MOST_ENTRIES)]
        terms = cls(entries, left_out, stages, data.mapping("conditions"), data.number("version"))
        if not 0 < len(terms.entrants) <= MOST_ENTRIES:
            raise CheckError(f"the contest's terms must have 1 to {MOST_ENTRIES} entrants; export it again")
        return terms

    def commitment(self, secret: bytes) -> str:
        """SHA-256 of the 32 bytes of the secret, then the terms as JSON with sorted keys and no spaces."""
        text = json.dumps(self.to_json(), sort_keys=True, separators=(",", ":"))
        return hashlib.sha256(secret + text.encode()).hexdigest()
