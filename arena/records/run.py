"""A run: one start of a server, one match or one contest, with the secret that dealt its games."""

from typing import Any, Literal, NamedTuple

from arena.records.terms import Terms

Kind = Literal["serve", "match", "contest"]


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
    def sources(self) -> dict[str, str]:
        """The file that each name of a contest came from. The first release kept none."""
        return dict(self.settings.get("sources", {}))
