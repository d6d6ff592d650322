"""What `arena grade` prints and writes."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from textwrap import indent

from arena.cli import display
from arena.contest.collect.students import file_name_for
from arena.core.errors import CheckError
from arena.core.protocol.house import distinct
from arena.core.system import write_private
from arena.core.text import listed, printable
from arena.course.feedback import Feedback
from arena.course.marking import Mark, Marking
from arena.launch.sandbox import UNCONTAINED
from arena.people.placing import Doubt

GRADESCOPE_RESULTS = Path("/autograder/results")
_FIGURES = ("verdict", "lead", "low", "high")


def write_reports(marks: Sequence[Mark], feedback: Feedback, folder: Path) -> None:
    names = [f"{name.replace(':', '+')}.html" for name in distinct(file_name_for(each.name) for each in marks)]
    for mark, name in zip(marks, names, strict=True):
        write_private(folder / name, feedback.page(mark).encode(errors="replace"))
    display.tell(f"wrote a page for each student in {folder}")
    if others := sorted({each.name for each in folder.glob("*.html")}.difference(names)):
        display.tell(f"warning: these pages there are not from this run, so send none of them: {listed(others, 20)}")


def write_gradescope(results: Mapping[str, object]) -> Path:
    """In one step, since the run may be stopped at any moment."""
    path = (GRADESCOPE_RESULTS if GRADESCOPE_RESULTS.is_dir() else Path()) / "results.json"
    (draft := path.with_suffix(".part")).write_text(json.dumps(results, indent=2), encoding="ascii")
    return draft.replace(path)


def print_marks(marks: Sequence[Mark], marking: Marking, sandboxed: bool, as_csv: bool, as_json: bool) -> None:
    marks, baselines = sorted(marks, key=lambda each: each.name.lower()), list(marking.scheme.baselines)
    if as_json:
        display.print_json(
            [
                _head(each)
                | _tail(each, marking)
                | {"against": [outcome._asdict() for outcome in each.grade.outcomes], "sandboxed": sandboxed}
                for each in marks
            ]
        )
    elif as_csv:
        rows = [dict(_row(each, marking, sandboxed)) for each in marks]
        display.print_sheet(list(rows[0]) if rows else [], (row.values() for row in rows))
    else:
        _print_table(marks, baselines, marking)
        if not sandboxed:
            print(UNCONTAINED)


def _print_table(marks: Sequence[Mark], baselines: Sequence[str], marking: Marking) -> None:
    has_aliases = any(each.alias not in ("", each.name) for each in marks)
    rows = []
    for mark in marks:
        leads = {
            each.baseline: f"{each.verdict} {each.lead:+.2f} ± {(each.high - each.low) / 2:.2f}"
            for each in mark.grade.outcomes
            if mark.grade.status == "graded"
        }
        cells = (
            [leads.get(name, "") for name in baselines] if leads else [mark.grade.status, *[""] * len(baselines[1:])]
        )
        rows.append([mark.name, *[mark.alias] * has_aliases, "" if mark.value is None else f"{mark.value:g}", *cells])
    header = ["name", *["alias"] * has_aliases, "mark", *baselines]
    print(display.table(header, rows, left=[at for at in range(len(header)) if at != 1 + has_aliases]))
    print(
        f"\nMarks are out of {marking.out_of:g}. Each other figure is a lead in points a round, with its 95% interval."
    )
    for mark in marks:
        if mark.grade.status == "failed":
            print(f"{mark.name} failed: {_in_brief(mark.grade.problem)}")
        if mark.grade.remark:
            print(f"{mark.name} {mark.grade.remark}.")
        if mark.is_late:
            print(
                f"{mark.name} was late"
                + f", by {mark.late_days} day{'s' * (mark.late_days != 1)}" * bool(mark.late_days)
            )


def _head(mark: Mark) -> dict[str, object]:
    student = mark.student
    return {
        "name": mark.name,
        "student": student.name,
        "id": student.id,
        "status": mark.grade.status,
        "mark": mark.value,
    }


def _tail(mark: Mark, marking: Marking) -> dict[str, object]:
    grade, doubt = mark.grade, mark.doubt
    return {
        "problem": doubt.cause if doubt else grade.problem,
        "program": grade.program,
        "remark": grade.remark,
        "settle": list(doubt.lines if doubt else ()),
        "out_of": marking.out_of,
        "alias": mark.alias,
        "email": mark.student.email,
        "team": mark.student.team,
        "version": mark.provenance.version,
        "handed_in": mark.handed_in,
        "late": mark.is_late,
        "late_days": mark.late_days,
    }


def _row(mark: Mark, marking: Marking, sandboxed: bool) -> Iterator[tuple[str, object]]:
    outcomes, tail = {each.baseline: each for each in mark.grade.outcomes}, _tail(mark, marking)
    yield from _head(mark).items()
    for name in marking.scheme.baselines:
        yield from ((f"{name}_{figure}", getattr(outcomes.get(name), figure, "")) for figure in _FIGURES)
    yield from ((kind, getattr(mark.grade, kind) if outcomes else "") for kind in ("faults", "forfeits"))
    tail["problem"] = _in_brief(str(tail["problem"]))
    tail["settle"] = "  or  ".join(mark.doubt.lines if mark.doubt else ())
    tail["late"] = {None: "", False: "no", True: "yes"}[mark.is_late]
    yield from tail.items()
    yield from [("sandbox", "off")] * (not sandboxed)


def check_all_marked(marks: Sequence[Mark], doubts: Sequence[Doubt], settled_in: Path | None) -> None:
    """`doubts` are about whose each hand-in is. One of those may leave no mark blank."""
    doubts = list(dict.fromkeys([*doubts, *(each.doubt for each in marks if each.doubt)]))
    for doubt in doubts:
        which = "this line" if len(doubt.lines) == 1 else "the right one of these lines"
        lines = indent("\n".join(doubt.lines), "    ")
        display.tell(f"\nunsettled: {doubt.cause}" + f"\n  To settle it, {which}:\n{lines}" * bool(lines))
    if doubts:
        blank = [each.name for each in marks if each.value is None]
        state = f"there is no mark yet for {listed(blank)}" if blank else "a hand-in is nobody's so far"
        cure = (
            f"add the lines to {settled_in}, and run this again"
            if settled_in
            else "put the lines in a file, and run this again with --settle FILE"
        )
        raise CheckError(f"{state}; mend the cause" + f", or {cure}" * any(each.lines for each in doubts))


def _in_brief(problem: str) -> str:
    return printable(" ".join(problem.split()), 300)
