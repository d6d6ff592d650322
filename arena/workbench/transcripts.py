"""A transcript: what a server and a witness said to each other, and what the witness knew at each of its calls."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from arena.core.protocol.lines import parse_notice
from arena.core.registry import PLAIN, read_rules
from arena.launch.kits import BOTS

FOLDER = BOTS / "kits" / "transcripts"
DROP = "(the connection drops)"
_LATER_LINES = (
    "WEATHER sunny 3 wind=west",
    "LEADER 2 legal=As",
    "HANDICAP 2c 3c round=9",
    "BYES 1",
    "TRICKS 4",
    "CHAT 1 déjà vu ♥",
    "GAMES 2 replay=1",
    "PING",
)
"""Verbs of no release. Most begin as a known one does."""


class Step(NamedTuple):
    """One line of a transcript."""

    number: int
    kind: str
    """`S` for the server's line, `C` for the client's, `K` for what the witness knows, or `DROP`."""
    text: str


class Transcript(NamedTuple):
    """A recorded connection, with any resumptions of it."""

    name: str
    title: str
    steps: list[Step]

    @classmethod
    def parse(cls, name: str, text: str) -> "Transcript":
        title, *lines = text.splitlines()
        steps = [
            Step(number, "DROP", "") if line == DROP else Step(number, line[0], line[3:])
            for number, line in enumerate(lines, 2)
        ]
        return cls(name, title.removeprefix("# "), steps)

    @classmethod
    def read(cls, path: Path) -> "Transcript":
        return cls.parse(path.name, path.read_text(encoding="utf-8"))

    @property
    def hello(self) -> dict[str, str]:
        """The fields of the client's first line, with its `name`."""
        _, (name,), fields = parse_notice(next(step.text for step in self.steps if step.kind == "C"))
        return {"name": name, **fields}

    @property
    def game(self) -> str:
        return read_rules(self.hello.get("rules", PLAIN.name)).game.lower()

    @property
    def drops(self) -> bool:
        return any(step.kind == "DROP" for step in self.steps)

    def knowledge(self) -> Iterator[tuple[Step, dict[str, str]]]:
        """All that the witness knows at each call. A `K` line has only what has changed for that player."""
        known: dict[str, str] = {}
        for step in self.steps:
            if step.kind == "K":
                fields = parse_notice(f"K {step.text}")[2]
                known = fields if fields["call"] == "new" else known | fields
                yield step, known

    def from_a_later_protocol(self) -> "Transcript":
        """With lines and fields that a client must ignore. The known fields come in another order."""
        steps: list[Step] = []
        for step in self.steps:
            verb, words, fields = parse_notice(step.text)
            if step.kind == "S" and verb not in ("ARENA", "ERROR", "BYE"):
                later = {"illegal": "As,Ks", "msg": "a=b", **dict(reversed(fields.items())), "rounds": "", "mood": "é"}
                step = step._replace(text=" ".join([verb, *words, *map("=".join, later.items())]))
                steps.append(step._replace(text=_LATER_LINES[len(steps) // 2 % len(_LATER_LINES)]))
            steps.append(step)
        return self._replace(steps=steps)


def recorded() -> list[Transcript]:
    return [Transcript.read(path) for path in sorted(FOLDER.glob("*.txt"))]
