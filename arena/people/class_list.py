"""The students of a class list, as a course site exports it or a teacher types it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

from arena.core.errors import ArenaError
from arena.core.text import printable, read_text, start_of, suggestion
from arena.people.headings import EMAIL, Columns, Role, columns_of, plain, role_of
from arena.people.register import Register, groups_in
from arena.people.sheet import Sheet, read_sheet
from arena.people.student import MOST_STUDENTS, Identifier, Kind, Student

FILE_LIMIT = 8 << 20
MOST_COLUMNS, MOST_CELLS = 2000, 4_000_000
TITLE_ROWS = 20
_SUMS = "total totals grandtotal sum average mean count"
_STAFF = "instructor ta teacher noneditingteacher teachingassistant reader"
_NO_TEAM = (
    *("", "0", "na", "no", "none", "null", "tbd", "solo", "alone", "individual", "unassigned", "noteam", "nogroup"),
    *("defaultgroup", "notamemberofanygroup", "standardgruppe", "groupepardefaut", "grupopordefecto", "aucun", "keine"),
)
_KINDS: dict[Role, Kind] = {
    "email": "email",
    "login": "login",
    "sid": "sid",
    "canvas": "canvas",
    "participant": "participant",
    "github": "github",
    "number": "number",
}
_Rows = Mapping[int, list[str]]


class ClassList(NamedTuple):
    """The people that a file lists."""

    students: dict[int, Student]
    """By line."""
    source: str
    """Which part of the file they are from, in words."""
    sheet: Sheet
    heading_line: int
    """0 if it has no headings."""
    columns: Columns


def read_class_file(path: Path, column: str | None = None, teams: str | None = None) -> ClassList:
    """`teams` may also be the path of a second list, with a column of teams."""
    if start_of(path, 4) in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        raise ArenaError(f"{path} is in a spreadsheet's own format; open it, and save it as CSV")
    if teams and teams.lower().endswith((".csv", ".tsv", ".txt", ".xls", ".xlsx")):
        return _with_teams(read_class_file(path, column), Path(teams))
    text = read_text(path, FILE_LIMIT)
    try:
        return read_class_list(text, column, teams)
    except ArenaError as error:
        raise ArenaError(f"{path}: {error}") from None


def _with_teams(class_list: ClassList, path: Path) -> ClassList:
    """Canvas exports its groups apart from its gradebook."""
    groups, students = read_class_file(path), dict(class_list.students)
    if len(groups.columns.get("team", [])) != 1:
        raise ArenaError(f"{path} needs one column that names each student's team; head it 'team'")
    register, lines = Register(list(students.values())), list(students)
    for line, member in groups.students.items():
        if team := member.first("team"):
            if (found := register.find(member)).doubt:
                who = f"{printable(member.name, 60)} in the class list ({found.doubt})"
                raise ArenaError(f"{path}: line {line}: cannot find {who}; mend or remove that line")
            own = students[at := lines[min(found.rows)]]
            others = tuple(each for each in own.identifiers if each.kind != "team")
            students[at] = own._replace(identifiers=(*others, Identifier("team", team)), team=team)
    return class_list._replace(students=students, source="; ".join([class_list.source, *_about_teams(students)]))


def _about_teams(students: Mapping[int, Student]) -> list[str]:
    """So that a column of tutorial groups, or a word for no team at all, is noticed."""
    sizes = Counter(each.team for each in students.values() if each.team)
    for line, student in students.items():
        if other := next((each for each in groups_in(student.team) if each in sizes), None):
            cause = f"'{printable(student.team, 60)}' may be a list of groups, since '{printable(other, 60)}' is one"
            raise ArenaError(f"line {line}: {cause}; leave only the student's team there")
    return [
        f"teams: {len(sizes)}, of which the largest is '{printable(name, 60)}', with {size}"
        for name, size in sizes.most_common(1)
    ]


def read_class_list(text: str, column: str | None = None, teams: str | None = None) -> ClassList:
    """`column` names the students, and `teams` their teams. Each is a heading, or a number from 1."""
    sheet = read_sheet(text, MOST_COLUMNS, MOST_CELLS)
    filled = sheet.filled()
    top = _heading_line(filled, [each for each in (column, teams) if each])
    headings = filled.get(top) or [""] * max(map(len, filled.values()), default=0)
    rows, notes = _people_only({line: cells for line, cells in filled.items() if line > top}, headings)
    if not 0 < len(rows) <= MOST_STUDENTS:
        raise ArenaError(f"it lists {len(rows):,} names; give a list of 1 to {MOST_STUDENTS:,}, one on each row")
    used = [at for at in range(len(headings)) if any(cells[at] for cells in rows.values())]
    chosen = column_of(column, headings) if column else used[0] if len(used) == 1 else None
    columns = columns_of(headings, list(rows.values()), chosen)
    if not columns or (chosen is None and not top and "email" not in columns):
        raise ArenaError("cannot tell which column has the names; head it 'name', or give --column a heading or number")
    if teams:
        columns["team"] = [column_of(teams, headings)]
    telling = [
        *(at for role, each in columns.items() for at in each if role != "team"),
        *([] if chosen is None else [chosen]),
    ]
    for line in list(takewhile(lambda line: not any(_says_who(rows[line][at]) for at in telling or used), rows))[
        : len(rows) - 1
    ]:
        notes.append(f"line {line} names nobody, and is left out")
        del rows[line]
    students = {line: _student(line, cells, headings, columns, chosen, bool(teams)) for line, cells in rows.items()}
    _check_apart(students)
    notes += _about_teams(students)
    named = [*columns.get("first", [])[:1], *(columns.get("last") or columns.get("whole", []))[:1]]
    shown = named or [chosen if chosen is not None else next(iter(columns.values()))[0]]
    source = (
        f"under {' and '.join(repr(printable(headings[at], 40)) for at in shown)} on line {top}"
        if top
        else f"in column {' and '.join(str(at + 1) for at in shown)}, with no row taken as headings"
    )
    return ClassList(students, "; ".join([source, *notes]), sheet, top, columns)


def column_of(wanted: str, headings: Sequence[str]) -> int:
    found = [at for at, heading in enumerate(headings) if plain(heading) == plain(wanted) != ""]
    if len(found) == 1:
        return found[0]
    if found:
        numbers = " and ".join(str(at + 1) for at in found)
        raise ArenaError(f"columns {numbers} are headed '{printable(wanted, 40)}'; give the number of one")
    if re.fullmatch("[1-9][0-9]{0,3}", wanted) and int(wanted) <= len(headings):
        return int(wanted) - 1
    known = [printable(heading, 40) for heading in headings[:30] if heading]
    cure = suggestion(wanted, known) if known else f"give a number from 1 to {len(headings)}"
    raise ArenaError(f"no column is headed '{printable(wanted, 40)}'; {cure}")


def _heading_line(rows: _Rows, asked: Sequence[str]) -> int:
    """The row with the most known headings. In another language, the full row above the first address or number."""
    first = dict(list(rows.items())[:TITLE_ROWS])
    wanted = {plain(each) for each in asked if not each.isdigit()}

    def is_data(cell: str) -> bool:
        return bool(EMAIL.fullmatch(cell) or re.fullmatch(r"#?\d[\d.]*|\D{3,} \d+", cell))

    def known(line: int) -> int:
        cells = first[line]
        count = sum(bool(role_of(cell)) or (bool(cell) and plain(cell) in wanted) for cell in cells)
        return 0 if any(map(EMAIL.fullmatch, cells)) else count

    widths = {line: sum(map(bool, cells)) for line, cells in rows.items()}
    usual = median_low(widths.values() or [0])
    full = [line for line in first if widths[line] >= min(2, usual)]
    if headed := [line for line in full if known(line)]:
        return max(headed, key=lambda line: (known(line), widths[line]))
    with_data = next((line for line in full if widths[line] >= usual > 1 and any(map(is_data, first[line]))), 0)
    return next((line for line in full if line < with_data and widths[line] >= usual), 0)


def _people_only(rows: _Rows, headings: list[str]) -> tuple[dict[int, list[str]], list[str]]:
    """Without the rows that are nobody's, and a note of each."""
    people, notes = dict[int, list[str]](), []
    is_wide = 2 * sum(sum(map(bool, cells)) > 1 for cells in rows.values()) > len(rows)
    roles = [at for at, heading in enumerate(headings) if plain(heading) in ("role", "roles")]
    for line, cells in rows.items():
        first, *rest = filter(None, cells)
        if re.match(r"#\s", first) or (first.startswith(("#", "```")) and not rest) or cells == headings:
            continue
        if any(headings) and _is_canvas_row(cells):
            notes.append(f"line {line} is Canvas's own, and is left out")
        elif any(plain(cells[at]) in _STAFF.split() for at in roles):
            notes.append(f"line {line} is of the staff, and is left out")
        elif is_wide and not (rest or people or any(headings)):
            notes.append(f"line {line} is a title")
        else:
            people[line] = cells
    while len(people) > 1 and plain(next(filter(None, people[last := max(people)]))) in _SUMS.split():
        del people[last]
        notes.append(f"line {last} has sums, and is left out")
    return people, notes


def _says_who(cell: str) -> bool:
    """A unit such as (points) or % does not."""
    return any(map(str.isalnum, cell)) and not re.fullmatch(r"\(.*\)|\[.*\]", cell)


def _is_canvas_row(cells: list[str]) -> bool:
    """Its gradebook has two rows about the assignments above the students, and its test student below them."""
    keys = set(map(plain, cells))
    is_posting = not cells[0] and not keys.isdisjoint(["manualposting", "muted"])
    return is_posting or "pointspossible" in keys or "Student, Test" in cells or cells[:2] == ["Student", "Test"]


def _student(
    line: int, cells: list[str], headings: list[str], columns: Columns, chosen: int | None, in_teams: bool
) -> Student:
    def under(role: Role) -> str:
        return next((cells[at] for at in columns.get(role, [])[:1]), "")

    first, last, whole = under("first"), under("last"), under("whole")
    is_whole = bool(whole) and not last and f" {first} " in f" {whole.replace(',', ' ')} "
    name = whole if is_whole or (whole and not first) else f"{first} {last or whole}".strip()
    team = under("team") if len(columns.get("team", [])) == 1 and plain(under("team")) not in _NO_TEAM else ""
    identifiers = [Identifier("name", each) for each in dict.fromkeys([name, whole if last else name]) if each]
    identifiers += _identifiers(line, cells, columns)
    found = Student(name, tuple(identifiers))
    label = under("bot") or found.first("login", "name", "email", "github") or found.id or team
    label = label if chosen is None else cells[chosen].removeprefix("#") or label
    if not any(map(str.isalnum, label)):
        cause = f"'{printable(label, 40)}' gives no name" if label else "there is no name"
        raise ArenaError(f"line {line}: {cause}; mend the line, or choose another --column")
    identifiers += [Identifier("label", label), *[Identifier("team", team)] * bool(team)]
    kept = tuple((heading, cell) for heading, cell in zip(headings, cells, strict=True) if cell)
    return Student(name or label, tuple(identifiers), kept, team if in_teams else "")


def _identifiers(line: int, cells: list[str], columns: Columns) -> Iterator[Identifier]:
    """Brightspace puts # before each, and a spreadsheet may make a number 123.0."""
    for role, kind in _KINDS.items():
        for at in columns.get(role, []):
            text = re.sub(r"^(\d+)\.0+$", r"\1", cells[at].removeprefix("#"))
            text = _in_full(text, line)
            text = re.sub(r"^\D+", "", text) if kind == "participant" else text
            if any(map(str.isalnum, text)):
                yield Identifier(kind, text)


def _in_full(text: str, line: int) -> str:
    """A spreadsheet writes a long number as 1.23E+11."""
    if not (found := re.fullmatch(r"(\d)[.,](\d+)[eE]\+(\d\d)", text)):
        return text
    if len(found[2]) != int(found[3]):
        raise ArenaError(f"line {line}: a spreadsheet has rounded an id to {text}; use the course site's own export")
    return found[1] + found[2]


def _check_apart(students: Mapping[int, Student]) -> None:
    """Namesakes must differ in some other cell, and share no id."""
    seen: dict[object, int] = {}
    for line, student in students.items():
        own = [each for each in student.identifiers if each.kind in _KINDS.values()]
        for mark in [*own, tuple(cell.casefold() for _, cell in student.cells)]:
            if (other := seen.setdefault((student.name.casefold(), mark), line)) != line:
                cure = "remove one, or if they are two students, give each an id or an e-mail address of their own"
                raise ArenaError(f"lines {other} and {line} both give {printable(student.name, 60)}; {cure}")
