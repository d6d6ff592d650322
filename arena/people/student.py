"""A student, as a class list, a roster or a course site's download describes them."""

from typing import Literal, NamedTuple, Self, get_args

from arena.core.protocol.requests import is_name
from arena.people.names import name_for

MOST_STUDENTS = 20_000
Kind = Literal["name", "team", "email", "login", "sid", "canvas", "participant", "github", "number", "label", "typed"]
"""What an identifier is. `sid` is the institution's number, `canvas` is Canvas's, and `participant` is the one that
Moodle gives for one assignment. A `number` stood under a bare heading such as ID. A `label` is what the list calls
its row by, and `typed` is a name that the organiser chose, as for a folder."""
_SHOWN_AS_ID: tuple[Kind, ...] = ("canvas", "sid", "number", "participant", "login", "github")


class Identifier(NamedTuple):
    """It is compared only with another of its kind."""

    kind: Kind
    text: str


class Student(NamedTuple):
    """One row of a class list, or what a hand-in says of one who sent it."""

    name: str
    identifiers: tuple[Identifier, ...] = ()
    cells: tuple[tuple[str, str], ...] = ()
    """The whole row, each cell with its heading."""
    team: str = ""
    """If the teacher has said that it hands in as one."""

    @classmethod
    def known_by(cls, shown: str, /, **texts: str) -> Self:
        return cls(shown, tuple(Identifier(kind, texts[kind]) for kind in get_args(Kind) if texts.get(kind)))

    @classmethod
    def typed(cls, text: str) -> Self:
        return cls.known_by(text, typed=text)

    def first(self, *kinds: Kind) -> str:
        return next((each.text for kind in kinds for each in self.identifiers if each.kind == kind), "")

    @property
    def id(self) -> str:
        return self.first(*_SHOWN_AS_ID)

    @property
    def email(self) -> str:
        return self.first("email")

    @property
    def label(self) -> str:
        return self.first("label") or self.name

    @property
    def short_name(self) -> str:
        """Fit for a file's name, and still private."""
        return name_for(self.label.partition("@")[0])


class Member(NamedTuple):
    """A student on a roster."""

    key: str
    """What their token is kept under."""
    entrant: str
    """The public name that they, or their team, play under."""
    student: Student
    has_token: bool

    @property
    def is_private(self) -> bool:
        """Whether they came from a class list, and have no name that the organiser typed."""
        return not is_name(self.key)


class Provenance(NamedTuple):
    """Who handed an entry in, and when. None of it is ever published."""

    title: str = ""
    """What the teacher calls it: the name of its folder."""
    senders: tuple[Student, ...] = ()
    key: str = ""
    """The same for its senders in each download. If the organiser named the entry there is none, and no alias."""
    version: str = ""
    at: str = ""
    """In ISO 8601, if it is known. With no zone, it is by the course site's clock."""
    late: bool | None = None
    """If the site says so."""
    extension: str = ""
    """Until when its senders had, if a ladder gave them more time."""

    @property
    def who(self) -> str:
        return " and ".join(each.name for each in self.senders)
