"""A run: one start of a server, a match, a contest or a ladder, with its secret. A contest's also has its terms."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self

from arena.core.errors import ArenaError, CheckError
from arena.core.interface import Rules
from arena.core.json_object import JsonObject
from arena.core.registry import PLAIN, RULE_SETS
from arena.results.records.ladder import LadderSettings

VERSION = 2
"""The latest. Version 1 has no `rules`, and a plain contest keeps it. The rules settle the schedule and the ranking."""
MOST_ENTRIES = 1000
MOST_STAGES = 8
MOST_GAMES_EACH = 100_000
Kind = Literal["serve", "match", "contest", "ladder", "grade"]


@dataclass(frozen=True)
class Stage:
    """A part of a contest with standings of its own, such as the heats or the final."""

    name: str
    games: int
    """For each entrant, before rounding up."""
    top: int | None = None
    """How many of the stage before go on to this one."""


@dataclass(frozen=True)
class Terms:
    """All that is settled before a contest, and that its commitment covers: who plays, how much, and how."""

    entries: dict[str, str]
    """Each entry's name, and the SHA-256 of its files."""
    left_out: list[str]
    stages: list[Stage]
    conditions: dict[str, Any]
    """Clocks, limits and tools, under the keys of the contest file."""
    rules: Rules = PLAIN

    @property
    def entrants(self) -> list[str]:
        return sorted(self.entries.keys() - set(self.left_out))

    @property
    def anonymous(self) -> bool:
        return self.conditions.get("anonymous") is True

    def to_json(self) -> dict[str, Any]:
        """The commitment is a hash of this, so a version's keys never change."""
        return {
            "entries": self.entries,
            "left_out": self.left_out,
            "stages": [{"name": stage.name, "games": stage.games, "top": stage.top} for stage in self.stages],
            "conditions": self.conditions,
            **({"version": 1} if self.rules == PLAIN else {"version": 2, "rules": self.rules.name}),
        }

    @classmethod
    def from_json(cls, value: object) -> Self:
        data = JsonObject(value, "the contest's terms")
        version = data.number("version", 1)
        rules = PLAIN if version == 1 else RULE_SETS.get(data.optional_text("rules", 200) or "")
        if version > VERSION or rules is None:
            raise ArenaError("this contest is from a newer release; upgrade card-arena")
        entries = data.mapping("entries")
        stages = [
            Stage(stage.text("name"), stage.number("games", 1, MOST_GAMES_EACH), stage.optional_number("top", 1))
            for stage in data.objects("stages", 1, MOST_STAGES)
        ]
        left_out = [name.text("left_out") for name in data.each("left_out", 0, MOST_ENTRIES)]
        terms = cls(entries, left_out, stages, data.mapping("conditions"), rules)
        if not 0 < len(terms.entrants) <= MOST_ENTRIES:
            raise CheckError(f"the contest's terms must have 1 to {MOST_ENTRIES} entrants; export it again")
        return terms

    def commitment(self, secret: bytes) -> str:
        """SHA-256 of the 32 bytes of the secret, then the terms as JSON with sorted keys and no spaces."""
        text = json.dumps(self.to_json(), sort_keys=True, separators=(",", ":"))
        return hashlib.sha256(secret + text.encode()).hexdigest()


class Run(NamedTuple):
    """A run as it is stored."""

    id: int
    kind: Kind
    started: str
    secret: bytes
    settings: dict[str, Any]
    outcome: dict[str, Any] | None
    """What a contest announced at its end. Until then it is `None`, and the secret is still a secret."""

    @property
    def terms(self) -> Terms:
        """Of a contest."""
        return Terms.from_json(self.settings["terms"])

    @property
    def ladder(self) -> LadderSettings:
        """Of a ladder."""
        return LadderSettings.from_json(self.settings["ladder"])

    @property
    def sources(self) -> dict[str, str]:
        """The file that each name of a contest came from. The first release kept none."""
        return dict(self.settings.get("sources", {}))

    def public_sources(self, asked_for: bool) -> dict[str, str]:
        """Those that version 2.0.0 stored, with no `programs` beside them, may hold students' names and ids."""
        return self.sources if asked_for or "programs" in self.settings else {}
