"""What `arena grade` prints and writes."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from arena.cli import display
from arena.collect.students import file_name_for
from arena.contest.entries import how_to_settle
from arena.course import feedback
from arena.course.grading import Grade
from arena.errors import CheckError
from arena.games.interface import Rules
from arena.launch.sandbox import UNCONTAINED
from arena.protocol.house import distinct
from arena.system import write_private
from arena.text import listed, printable

GRADESCOPE_RESULTS = Path("/autograder/results")
_FIGURES = ("verdict", "lead", "low", "high")


def write_reports(grades: Sequence[Grade], baselines: int, rules: Rules, folder: Path) -> None:
    for grade, name in zip(grades, distinct(file_name_for(each.name) for each in grades), strict=True):
        write_private(folder / f"{name.replace(':', '+')}.html", feedback.page(grade, baselines, rules).encode())
    display.tell(f"wrote a page for each student in {folder}")


def write_gradescope(results: Mapping[str, object]) -> None:
    path = (GRADESCOPE_RESULTS if GRADESCOPE_RESULTS.is_dir() else Path()) / "results.json"
    path.write_text(json.dumps(results, indent=2), encoding="ascii")
    display.tell(f"wrote {path}")


def print_grades(
    grades: Sequence[Grade], baselines: Sequence[str], sandboxed: bool, as_csv: bool, as_json: bool
) -> None:
    head = ("name", "student", "id", "status", "mark")
    if as_json:
        display.print_json(
            [
                {key: getattr(grade, key) for key in (*head, "problem", "program", "remark")}
                | {"against": [outcome._asdict() for outcome in grade.outcomes], "sandboxed": sandboxed}
                for grade in grades
            ]
        )
    elif as_csv:
        against = [f"{name}_{figure}" for name in baselines for figure in _FIGURES]
        trust = {} if sandboxed else {"sandbox": "off"}
        lines = ([*row, *trust.values()] for row in _rows(grades, head, len(against)))
        display.print_csv([*head, *against, "faults", "forfeits", "problem", "program", "remark", *trust], lines)
    else:
        rows = [
            [each.name, "" if each.mark is None else f"{each.mark:g}", *_cells(each, len(baselines))] for each in grades
        ]
        print(display.table(["name", "mark", *baselines], rows, left=[0, *range(2, 2 + len(baselines))]))
        print("\nEach figure is a lead in points a round, with its 95% interval. Better earns 1, and too close 0.5.")
        for grade in grades:
            if grade.status == "failed":
                print(f"{grade.name} failed: {_in_brief(grade)}")
            if grade.remark:
                print(f"{grade.name} {grade.remark}.")
        if not sandboxed:
            print(UNCONTAINED)


def check_all_marked(grades: Sequence[Grade]) -> None:
    unsettled = [each for each in grades if each.status == "unsettled"]
    for grade in unsettled:
        cure = how_to_settle(grade.name, grade.problem)
        display.tell(f"{grade.name} has no mark: {grade.problem}" + f"\n({cure})" * bool(cure))
    if unsettled:
        names = listed([each.name for each in unsettled])
        raise CheckError(f"there is no mark yet for {names}; mend the above, and run this again")


def _rows(grades: Sequence[Grade], head: Sequence[str], figures: int) -> Iterator[list[object]]:
    for grade in grades:
        played = [getattr(outcome, figure) for outcome in grade.outcomes for figure in _FIGURES]
        played += [sum(getattr(outcome, kind) for outcome in grade.outcomes) for kind in ("faults", "forfeits")]
        own = [getattr(grade, key) for key in head]
        yield [
            *own,
            *(played if grade.outcomes else [""] * (figures + 2)),
            _in_brief(grade),
            grade.program,
            grade.remark,
        ]


def _cells(grade: Grade, count: int) -> list[str]:
    cells = [f"{each.verdict} {each.lead:+.2f} ± {(each.high - each.low) / 2:.2f}" for each in grade.outcomes]
    return cells or [grade.status, *[""] * (count - 1)]


def _in_brief(grade: Grade) -> str:
    return printable(" ".join(grade.problem.split()), 300)
