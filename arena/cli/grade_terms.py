"""What `arena grade` works out before any game: the entries, the baselines and the scheme."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from arena.cli import display, entrants, options
from arena.contest.collect.archives import SUFFIX, file_member, open_download
from arena.contest.collect.gradescope import times_of
from arena.contest.collect.students import read_record
from arena.contest.entries import Entry, Finder, listed_bot, read_entry
from arena.contest.ladder_entries import FOR_MARKS, Cut
from arena.contest.plan import Listed, Plan, read_plan
from arena.core.errors import ArenaError
from arena.core.protocol.house import RESERVED_NAMES, distinct
from arena.core.text import listed, printable
from arena.course.gradebook import Gradebook
from arena.course.marking import Marking
from arena.course.uploads import read_hand_in
from arena.launch.bots import find_bot
from arena.launch.languages import language_of
from arena.people.names import name_for
from arena.people.register import Register
from arena.people.student import Provenance, Student
from arena.results.records.deadlines import in_utc

MOST_BASELINES = 8
USUAL_BASELINES = "duck,fox"


def plan_of(source: Path, gradescope: bool) -> Plan:
    """One bot's file or folder is one entry."""
    if gradescope:
        return read_plan(source) if source.suffix.lower() == ".toml" else Plan(Path.cwd(), source)
    if not (source.is_file() and language_of(source.name)):
        if not entrants.names_one_project(plan := read_plan(source)):
            return plan
        otherwise = 'If it holds several entries, give a contest file that names it as folder = "..."'
        display.tell(f"note: {source} looks like one bot's project, and is graded as one entry. {otherwise}")
    path = source.resolve()
    (name,) = distinct([name_for(path.name if path.is_dir() else path.stem)], RESERVED_NAMES)
    return Plan(Path.cwd(), bots={name: Listed(str(path))})


def cut_of(plan: Plan, as_of: str | None) -> Cut:
    if as_of is None:
        return FOR_MARKS
    if not plan.ladder:
        raise ArenaError("--as-of needs a ladder's database, which has every version; give that, or leave it out")
    if (moment := options.moment(as_of, "--as-of")) > datetime.now(UTC):
        display.tell(f"warning: {in_utc(moment)} is still to come, so more may be handed in by then")
    display.tell(f"marking what had been handed in by {in_utc(moment)}")
    return FOR_MARKS._replace(as_of=moment)


def baselines_of(plan: Plan, against: str | None) -> tuple[list[Entry], dict[str, float]]:
    """Those of `--against`, or else of the scheme. With them, the points for each by its name."""
    points = plan.scheme.baselines
    is_schemes = against is None and bool(points)
    given = (USUAL_BASELINES if against is None else against).split(",")
    texts = list(points if is_schemes else dict.fromkeys(filter(None, map(str.strip, given))))
    if not 0 < len(texts) <= MOST_BASELINES:
        raise ArenaError(f"--against takes 1 to {MOST_BASELINES} bots, with commas between, as in duck,fox,shark:easy")
    base = plan.base if is_schemes else Path.cwd()
    names = distinct(find_bot(text, base).name for text in texts)
    keys = [text if text in points else name for text, name in zip(texts, names, strict=True)]
    if points and set(keys) != points.keys():
        cause = f"--against has {listed(texts, 8)}, but [marks.baselines] has {listed(list(points), 8)}"
        raise ArenaError(f"{cause}; leave --against out, or make them agree")
    finders = (Finder(partial(listed_bot, Listed(text), base), text) for text in texts)
    by_name = {name: points.get(key, 1.0) for name, key in zip(names, keys, strict=True)}
    return list(map(read_entry, names, finders)), by_name


def marking_of(plan: Plan, points: Mapping[str, float], out_of: float | None, gradebook: Gradebook | None) -> Marking:
    scheme = replace(plan.scheme, baselines=points)
    if out_of is not None and math.isnan(out_of):
        raise ArenaError("--out-of takes the highest mark; give a number, such as 100")
    if not scheme.most:
        raise ArenaError("the scheme under [marks] gives no points at all; give some to a baseline, or to clean")
    if gradebook and (most := gradebook.most) and (most != scheme.most if out_of is None else most < out_of):
        column = printable(gradebook.heading, 80)
        cause = f"the marks are out of {out_of or scheme.most:g}, but '{column}' is out of {most:g}"
        unscaled = f", or --out-of {scheme.most:g} to leave them as they are" * (scheme.most < most)
        raise ArenaError(f"{cause}; give --out-of {most:g} to scale them{unscaled}")
    if scheme.late_day and not scheme.due:
        display.tell(
            "note: [marks] has no due time, so work counts as late only where Canvas, or a line of yours, says so"
        )
    return Marking(scheme, out_of or scheme.most)


def submission(plan: Plan) -> tuple[Plan, dict[str, Entry]]:
    """Gradescope's one entry. Unless the scheme says when it was due, Gradescope does."""
    if plan.folder is None or not plan.folder.exists():
        raise ArenaError("--gradescope needs a submission, as in /autograder/submission; check the path")
    if plan.folder.is_file():
        entry, _ = read_hand_in("submission", [file_member(plan.folder.name, plan.folder)])
    else:
        with open_download(plan.folder) as members:
            entry, _ = read_hand_in("submission", members)
    at, due = times_of(plan.folder)
    if due and not plan.scheme.due:
        plan = replace(plan, scheme=replace(plan.scheme, due=datetime.fromisoformat(due)))
    name = entry.bot.name
    return plan, {name: entry._replace(provenance=Provenance(name, (Student.typed(name),), "", "this submission", at))}


def without_staff(
    entries: Mapping[str, Entry], baselines: Sequence[Entry], plan: Plan, students: Sequence[Student] | None
) -> dict[str, Entry]:
    """A baseline among the entries is the teacher's. So, beside a class list, is one of [bots] that fits no student."""
    sources, register = {each.bot.source for each in baselines} - {None}, Register(students or ())
    listed_bots = plan.bots.keys() - plan.whose.keys() if students or plan.ladder else ()
    staff = {name for name, entry in entries.items() if entry.bot.source in sources and not entry.provenance.key}
    staff |= {name for name in listed_bots if not register.find(Student.typed(name)).rows}
    for name, entry in entries.items():  # Canvas's Student View
        if any(each.name == "studenttest" and not register.find(each).rows for each in entry.provenance.senders):
            staff.add(name)
    if staff and staff != entries.keys():
        titles = sorted(entries[name].provenance.title for name in staff)
        display.tell(f"taken for the staff's, and so given no mark: {listed(titles, 20)}")
        return {name: entry for name, entry in entries.items() if name not in staff}
    return dict(entries)


def passed_over(plan: Plan, entries: Mapping[str, Entry]) -> list[str]:
    """The files beside the entries. An archive among them may hold a student's bot, so it stops the marking."""
    if not (plan.folder and plan.folder.is_dir()):
        return []
    record, titles = read_record(plan.folder), {each.provenance.title.lower() for each in entries.values()}
    files = [each.name for each in sorted(plan.folder.iterdir()) if each.is_file()]
    if archives := [
        each for each in files if SUFFIX.search(each) and name_for(SUFFIX.sub("", each)).lower() not in titles
    ]:
        unpack = display.command_line("collect", plan.folder, "unpacked")
        cure = f"move it away, or unpack them all and mark that folder: {unpack}"
        raise ArenaError(f"{listed(archives)} in {plan.folder} would be passed over, and may be a student's; {cure}")
    return [*files, *(record.strays if record else ())]
