"""Finding each entry's student in a class list, so that those who sent nothing have a row too."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from arena.course.grading import Grade
from arena.names import in_latin
from arena.protocol.house import distinct
from arena.server.class_list import ClassList, ids, spellings
from arena.text import listed, printable


def with_class(grades: Sequence[Grade], students: ClassList, announce: Callable[[str], None]) -> list[Grade]:
    """An entry is matched by its id, or else its name or its student's. Only what fits one row alone counts."""
    rows = defaultdict[str, set[str]](set)
    for name, row in students.rows.items():
        for key in (*(f"id {each}" for each in ids(row)), f"name {name.lower()}", *_keys([name, *spellings(row)])):
            rows[key].add(name)
    found, handed_in, strangers = [], set(), []
    for grade in grades:
        keys = [f"id {grade.id}", f"name {grade.name.lower()}", *_keys([grade.id, grade.student, grade.name])]
        names = next((rows[key] for key in keys if len(rows[key]) == 1), set())
        for name in names:
            known = _listed(name, students)
            grade = grade._replace(student=grade.student or known.student, id=grade.id or known.id)
        found.append(grade)
        handed_in |= names
        strangers += [grade.name] * (not names)
    if strangers:
        cure = "each has a row of its own, and its student may also be listed as missing"
        announce(f"warning: no one row of the class list fits {listed(strangers, 20)}; {cure}")
    missing = [_listed(name, students) for name in students.names if name not in handed_in]
    apart = distinct([each.name for each in missing], [grade.name for grade in grades])
    return [*found, *(each._replace(name=name) for each, name in zip(missing, apart, strict=True))]


def _listed(name: str, students: ClassList) -> Grade:
    return Grade(name, students.names[name], printable(next(iter(ids(students.rows[name])), "")))


def _keys(texts: Iterable[str]) -> list[str]:
    """Each text without case, accents and punctuation: as it is written, and with its words in order."""
    spelled = [re.findall("[a-z0-9]+", in_latin(text).lower()) for text in texts]
    return [key for words in spelled if words for key in ("".join(words), " ".join(sorted(words)))]
