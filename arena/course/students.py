"""Finding each entry's student in a class list, so that those who sent nothing have a row too."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from arena.course.grading import Grade
from arena.names import in_latin
from arena.protocol.house import distinct
from arena.server.class_list import ClassList, full_name, ids, spellings
from arena.text import listed, printable


def with_class(
    grades: Sequence[Grade], students: ClassList, announce: Callable[[str], None], passed_over: Sequence[Path] = ()
) -> list[Grade]:
    """An entry is matched by its id, or else its name or its student's. Only what fits one row alone counts.

    A file that was `passed_over` as no bot counts as a hand-in if it is named after a student who has no other.
    """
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
            grade = grade._replace(
                student=printable(full_name(students.rows[name])) or grade.student or known.student,
                id=grade.id or known.id,
            )
        found.append(grade)
        handed_in |= names
        strangers += [grade.name] * (not names)
    if strangers:
        cure = "its student may then also be listed as missing, so check the list, or --column"
        announce(f"warning: no one row of the class list fits {listed(strangers, 20)}; {cure}")
    missing = {name: _listed(name, students) for name in students.names if name not in handed_in}
    for path in passed_over:
        for name in next((rows[key] for key in _keys([path.stem]) if len(rows[key]) == 1), set()) & missing.keys():
            problem = f"{printable(path.name)} was handed in, which is no source file, executable or folder"
            missing[name] = missing[name]._replace(status="failed", problem=problem)
    apart = distinct(missing, [grade.name for grade in grades])
    return [*found, *(each._replace(name=name) for each, name in zip(missing.values(), apart, strict=True))]


def _listed(name: str, students: ClassList) -> Grade:
    row = students.rows[name]
    return Grade(name, printable(full_name(row)) or students.names[name], printable(next(iter(ids(row)), "")))


def _keys(texts: Iterable[str]) -> list[str]:
    """Each text without case, accents and punctuation: as it is written, and with its words in order."""
    spelled = [re.findall("[a-z0-9]+", in_latin(text).lower()) for text in texts]
    return [key for words in spelled if words for key in ("".join(words), " ".join(sorted(words)))]
