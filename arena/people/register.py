"""Finding a student among others. Where the identifiers do not prove who it is, nobody is chosen."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arena.core.errors import ArenaError
from arena.core.text import listed, printable
from arena.people.names import in_latin, marked, name_for
from arena.people.student import Identifier, Kind, Student

_UNIQUE: tuple[Kind, ...] = ("email", "login", "sid", "github", "canvas", "participant", "number")
_WITH_A_NAME = frozenset(["canvas", "participant", "number"])
"""The same number may be a group's, or be from another list, so the name has to agree too."""
_TYPED: tuple[Kind, ...] = ("email", "login", "github", "typed")
_DROPPED = re.compile(r"""['’`"&<>|:/\\]""")
"""From a folder's name, by Moodle."""
_Rows = frozenset[int]


class Found(NamedTuple):
    """Who a hand-in's sender is."""

    rows: _Rows
    """One student or one team. If there is a `doubt`, all that any identifier points to."""
    doubt: str = ""
    may_be_anyone: bool = False


class Register:
    """Students, looked up by what a hand-in carries."""

    def __init__(self, students: Sequence[Student]) -> None:
        self.students = students
        self._index = defaultdict[tuple[str, str], set[int]](set)
        for row, student in enumerate(students):
            for key in _keys(student):
                self._index[key].add(row)

    def find(self, sender: Student) -> Found:
        if text := sender.first("typed"):
            return self._typed(text)
        if same := self._at("row", ascii(sender.cells) * bool(sender.cells)):
            return self._one(same)
        name = sender.first("name")
        named, team = self._spelled("name", name), self._team(sender)
        hits = {kind: self._having(kind, sender) for kind in _UNIQUE}
        if sender.cells or not sender.first("canvas"):  # only for Canvas may a bare ID be what the sender means
            hits["number"] = frozenset(row for row in hits["number"] if _agrees(name, self.students[row]))
        hits = {kind: rows for kind, rows in hits.items() if rows}
        if team and not sender.cells:
            return self._as_team(team, named, hits)
        if not hits:
            return self._one(frozenset(row for row in named if not _contradicts(sender, self.students[row])), named)
        rows = frozenset.intersection(*hits.values())
        agreeing = frozenset(row for row in rows if _agrees(name, self.students[row]))
        if agreeing or (name and (named or hits.keys() <= _WITH_A_NAME)):
            rows = agreeing
        if not rows:
            return Found(named.union(*hits.values()), "its name and its ids do not all fit one student", True)
        return self._one(rows)

    def called(self, text: str) -> _Rows:
        """The student whom the teacher means by any one cell of their row, or else a whole team."""
        rows = self._at("cell", _folded(text)) | self._individuals(text)
        team = self._spelled("team", text)
        if team and rows <= team and len({self.students[row].first("team") for row in team}) == 1:
            return team
        if len(rows) > 1:
            handles = listed([self.handle(row) for row in sorted(rows)])
            raise ArenaError(f"'{printable(text, 60)}' fits {len(rows)} students; give one of {handles}")
        return rows

    def mentioned_in(self, text: str) -> _Rows:
        """Those whose name, username or mailbox is among its words."""
        words = _words(text)[:20]
        runs = (" ".join(words[at : at + size]) for at in range(len(words)) for size in range(1, 6))
        return self._typed(text).rows.union(*(self._individuals(run) for run in runs if len(run) > 2))

    def handle(self, row: int) -> str:
        """A text for which `called` gives this student alone."""
        student = self.students[row]
        texts = [student.email, student.first("login"), student.id, student.name, *(cell for _, cell in student.cells)]
        alone = (text for text in texts if self._at("cell", _folded(text)) | self._individuals(text) == {row})
        return next(alone, student.name)

    def _typed(self, text: str) -> Found:
        rows, team = self._individuals(text), self._spelled("team", text)
        team = frozenset(row for row in team if self.students[row].team or not text.isdigit())
        if team and rows == team:
            return Found(team)
        return self._as_team(team, rows, {}) if team else self._one(rows)

    def _as_team(self, team: _Rows, named: _Rows, hits: dict[Kind, _Rows]) -> Found:
        """Canvas adds the id of one member. Moodle adds the group's own number, which says nothing here."""
        alone = named | hits.get("github", frozenset()) | hits.get("login", frozenset())
        member = hits.get("canvas") or hits.get("number") or team
        names = {_folded(self.students[row].first("team")) for row in team & member}
        if partly := frozenset[int]().union(*(self._at("one of", _word_key("team", each)) for each in names)):
            return Found(team | partly, "it names a group that some students have beside another", True)
        if len(names) != 1 or alone not in (frozenset(), team):
            return Found(team | alone | member, "it names a team, and does not fit that team alone", True)
        return Found(frozenset(row for row in team if _folded(self.students[row].first("team")) in names))

    def _one(self, rows: _Rows, near: _Rows = frozenset()) -> Found:
        if not rows:
            return Found(frozenset(), "it fits no student" + ", though its name does" * bool(near), True)
        return Found(rows, f"it fits {len(rows)} students" * (len(rows) > 1))

    def _individuals(self, text: str) -> _Rows:
        """A bare number names nobody, unless the list's own names are numbers."""
        kinds = ("label",) if text.isdigit() else (*_TYPED, "mailbox", "label")
        by_id = frozenset[int]().union(*(self._at(kind, _folded(text)) for kind in kinds))
        return self._spelled("name", text) | by_id

    def _team(self, sender: Student) -> _Rows:
        texts = (each.text for each in sender.identifiers if each.kind == "team")
        return frozenset[int]().union(*(self._spelled("team", text) for text in texts))

    def _having(self, kind: Kind, sender: Student) -> _Rows:
        own = (each for each in sender.identifiers if each.kind == kind)
        return frozenset[int]().union(*(self._at(kind, _exact(each)) for each in own))

    def _spelled(self, kind: Kind, text: str) -> _Rows:
        """As it is written. Failing that, where one of the two is the other in plain Latin letters."""
        key = _word_key(kind, text)
        return self._at(kind, key) or (
            self._at(f"latin {kind}", key) if text.isascii() else self._at(kind, _word_key(kind, in_latin(text)))
        )

    def _at(self, kind: str, key: str) -> _Rows:
        return frozenset(self._index.get((kind, key), ())) if key else frozenset()


def groups_in(cell: str) -> list[str]:
    """Each of them, if the cell may list several."""
    return parts if len(parts := [each.strip() for each in re.split("[,;]", cell)]) > 1 else []


def _keys(student: Student) -> Iterator[tuple[str, str]]:
    for each in student.identifiers:
        kind, text = each
        if kind in ("name", "team"):
            yield from ((kind, key) for key in _spellings(kind, text))
            yield from ((f"latin {kind}", key) for key in _spellings(kind, in_latin(text)))
            yield from (("one of", _word_key(kind, each)) for each in groups_in(text) if kind == "team")
        elif kind == "label":
            text = text.partition("@")[0]
            if each.text != student.name or text.isdigit() or len(text) > 32:
                yield kind, name_for(text).lower()
            yield kind, marked(text, text).lower()
        else:
            yield kind, _exact(each)
        if kind == "email":
            yield "mailbox", _folded(text.partition("@")[0])
    if (team := student.first("team")) and student.first("name"):  # older Moodles put the group before the name
        yield "name", _word_key("name", f"{team} {student.name}")
    yield "row", ascii(student.cells)
    yield from (("cell", _folded(cell.removeprefix("#"))) for _, cell in student.cells)


def _words(text: str) -> list[str]:
    kept = (char if unicodedata.category(char)[0] in "LMN" else " " for char in _DROPPED.sub("", _folded(text)))
    return "".join(kept).split()


def _word_key(kind: Kind, text: str) -> str:
    """A person's words may come in any order."""
    return " ".join(sorted(_words(text))) if kind == "name" else "".join(_words(text))


def _spellings(kind: Kind, text: str) -> set[str]:
    """Canvas runs a name's words together, with the family name first."""
    words = _words(text)[:12]
    joined = {"".join(words[at:] + words[:at]) for at in range(len(words))} if kind == "name" else set()
    return {_word_key(kind, text), *joined}


def _agrees(name: str, student: Student) -> bool:
    """A site may have dropped the accents, or the whole letters that had one."""
    own = [each.text for each in student.identifiers if each.kind == "name"]
    own += [f"{student.first('team')} {text}" for text in own]
    forms = (form for text in own for form in (text, in_latin(text), re.sub(r"[^ -~]", "", text)))
    keys = {_word_key("name", name), _word_key("name", in_latin(name))}
    return not own or any(keys & _spellings("name", form) for form in forms)


def _contradicts(sender: Student, student: Student) -> bool:
    """With no id in common, whether each has one of the same kind."""
    return any(sender.first(kind) and student.first(kind) for kind in _UNIQUE if kind != "number")


def _exact(identifier: Identifier) -> str:
    """A spreadsheet drops the zeros before a number, and may group its digits."""
    text = _folded(identifier.text)
    return re.sub(r"\D", "", text).lstrip("0") if re.fullmatch(r"\d+|\d{1,3}([ ,.']\d{3})+", text) else text


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip()
