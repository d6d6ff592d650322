"""What `collect`, `contest`, `check` and `submit` say of what was handed in."""

import sys
from collections.abc import Iterable
from dataclasses import replace
from textwrap import indent

from arena.cli.display import tell
from arena.contest.collect.sites import ONE_PROJECT
from arena.contest.collect.students import Collected
from arena.contest.entries import Entry
from arena.core.text import listed, printable, printable_lines
from arena.launch import packages
from arena.launch.program import Conditions
from arena.workbench.check import Result

ONE_PROJECT_CURE = "put it inside a folder of entries, and give that folder"


def collected_list(collected: Collected) -> str:
    lines = []
    for each in collected.students:
        lines.append(f"{each.name}: {each.student}" + f" ({each.id})" * bool(each.id))
        lines.append(f"    from: {each.source}")
        lines.append(f"    runs: {each.runs}" if each.runs else indent(f"NO BOT: {each.problem}", "    "))
        lines += [f"    note: {each.choice}"] * bool(each.choice)
        lines += [f"    ignored: {', '.join(each.ignored)}"] * bool(each.ignored)
        lines += [f"    renamed: {', '.join(each.renamed)}"] * bool(each.renamed)
    lines += [f"ignored, as nobody's: {listed(collected.strays, 20)}"] * bool(collected.strays)
    without = [each.name for each in collected.students if not each.runs]
    count = f"{len(collected.students)} student{'s' * (len(collected.students) > 1)}"
    outcome = f"{len(without)} with no usable bot: {listed(without, 1000)}" if without else "each with a bot"
    lines.append(f"\n{count} ({collected.site}), {outcome}")
    if part := next(filter(ONE_PROJECT.fullmatch, (each.source for each in collected.students)), None):
        lines.append(f"warning: {part} was taken for a student. If this is one bot's project, {ONE_PROJECT_CURE}")
    return "\n".join(lines)


def both_names(entry: Entry) -> str:
    """For the organiser: its alias, if it has one, and whose it is."""
    return entry.bot.name + f" ({printable(entry.provenance.who)})" * bool(entry.provenance.key)


def with_packages(conditions: Conditions) -> Conditions:
    """With a contest's environment prepared."""
    if conditions.packages:
        tell(f"preparing the packages: {listed(conditions.packages)}")
    return replace(conditions, installed=packages.install(conditions))


def entry_notes(entry: Entry, conditions: Conditions) -> list[str]:
    """What an entry has that it will play without."""
    name = both_names(entry)
    notes = [f"warning: {name}: {warning}" for warning in entry.bot.warnings]
    if unmet := packages.unmet(entry.requirements(), conditions):
        notes.append(f"warning: {name}: {unmet}; a contest file can give it packages = [...]")
    return notes + [f"{name}: {_left_behind(entry)}"] * bool(entry.left_behind)


def missing_files(entry: Entry) -> list[str]:
    """Why an entry that fails may not have found a file."""
    if entry.bot.only:
        return [
            f"A contest takes only {listed(entry.bot.only)}. If it needs other files, hand in a folder with them all."
        ]
    return [_left_behind(entry)] * bool(entry.left_behind)


def _left_behind(entry: Entry) -> str:
    return f"left behind: {listed(entry.left_behind, 20)}"


def print_check(results: Iterable[Result]) -> bool:
    """Print each as it comes, and say whether none failed."""
    unicode = sys.stdout.encoding.lower().startswith("utf")
    marks = {True: "✓" if unicode else "ok", False: "✗" if unicode else "FAILED", None: "-"}
    passed = True
    for result in results:
        print(marks[result.passed], result.title + " (not tried)" * (result.passed is None), flush=True)
        if result.note:
            print(indent(printable_lines(result.note, 1000), "    "), flush=True)
        passed = passed and result.passed is not False
    return passed
