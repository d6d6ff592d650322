"""What a student is told of their mark: as a page of their own, or as Gradescope's results."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, partial
from importlib.resources import files
from typing import Any, NamedTuple

import jinja2

from arena.core.interface import Rules
from arena.core.registry import PLAIN
from arena.core.text import printable_lines
from arena.course.grading import Grade
from arena.course.marking import Mark, Marking
from arena.workbench.check import Result

INCIDENTS_SHOWN = 10
_STAND_IN = "fox"
"""To practise against, in place of a bot that only the teacher has."""


class Step(NamedTuple):
    """Something to try, with commands that can be pasted into any shell."""

    text: str
    commands: tuple[str, ...] = ()


class Part(NamedTuple):
    """One line of the sum that makes a mark."""

    title: str
    points: float
    most: float
    text: str


class Feedback:
    """Puts each mark of one grading into words."""

    def __init__(self, marking: Marking, rules: Rules, house_bots: Mapping[str, str]) -> None:
        """`house_bots` has the baselines that every student has too."""
        self._marking, self._rules, self._house_bots = marking, rules, house_bots

    def page(self, mark: Mark) -> str:
        """One file that needs no other, and runs no script."""
        return _template().render(
            mark=mark,
            grade=mark.grade,
            out_of=self._marking.out_of,
            facts=self._facts(mark),
            parts=list(self.parts(mark)),
            advice=list(self.advice(mark.grade)),
            failed=_failed(mark.grade),
            incidents=mark.grade.incidents[:INCIDENTS_SHOWN],
        )

    def gradescope_results(self, mark: Mark) -> dict[str, Any]:
        """Every text is marked as plain, since some of it is the student's own."""
        grade = mark.grade
        found = [f"{each.title}:\n{each.note}" for each in _failed(grade)]
        found += [f"Game {each.game}, {each.text}\n{each.errors}" for each in grade.incidents[:INCIDENTS_SHOWN]]
        start = Part("It builds and plays", 0, 0, "\n\n".join([grade.problem or "It does.", *found, *grade.notes]))
        tests = [_test(start, grade.status == "graded")]
        tests += [_test(each, each.points == each.most) for each in self.parts(mark)]
        advice = ("\n    ".join([step.text, *step.commands]) for step in self.advice(grade))
        return {
            "score": mark.value or 0,
            "output": "\n".join(advice),
            **dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text"),
            "tests": tests,
            "leaderboard": [{"name": f"Lead over {each.baseline}", "value": each.lead} for each in grade.outcomes],
        }

    def _facts(self, mark: Mark) -> list[tuple[str, str]]:
        late = {None: "", False: ", on time", True: ", late"}[mark.is_late]
        when = (mark.handed_in or "at a time that is not recorded") + late
        facts = {
            "Marked": "your team's latest hand-in" if mark.is_teams_download else mark.provenance.version,
            "Handed in": when if mark.provenance.version else "",
            "Public name": mark.alias,
            "Team": mark.student.team,
            "Rules": self._rules.title,
        }
        return [(title, text) for title, text in facts.items() if text]

    def parts(self, mark: Mark) -> Iterator[Part]:
        grade, scheme, scaled = mark.grade, self._marking.scheme, self._marking.scaled
        outcomes = {each.baseline: each for each in grade.outcomes if grade.status == "graded"}
        untried = "The time ran out." if grade.status == "graded" else "Not tried."
        if scheme.clean:
            counts = f"Faults: {grade.faults}. Forfeits: {grade.forfeits}." if grade.status == "graded" else untried
            yield Part("Clean play", scaled(self._marking.for_clean_play(grade)), scaled(scheme.clean), counts)
        for name, most in scheme.baselines.items():
            if each := outcomes.get(name):
                lead = f"{each.lead:+.2f} points a round ({each.low:+.2f} to {each.high:+.2f})"
                text = f"{each.verdict.capitalize()}. Your lead was {lead}, over {each.games} games."
            yield Part(
                f"Against {name}",
                scaled(self._marking.earned(each)) if each else 0,
                scaled(most),
                text if each else untried,
            )
        if scheme.late_day and mark.late_days and grade.status == "graded":
            days = f"{mark.late_days} day{'s' * (mark.late_days > 1)}, counting each that was begun"
            yield Part("Late", -scaled(scheme.late_day * mark.late_days), 0, f"By {days}. No mark is below 0.")

    def advice(self, grade: Grade) -> Iterator[Step]:
        """The most urgent first."""
        rules = self._rules
        flag = "" if rules == PLAIN else f" --rules {rules.title}"
        if grade.status == "missing":
            yield Step("If you did hand in, tell your teacher. To start a bot:", (f"arena new python mine{flag}",))
            return
        if grade.status == "unsettled":
            yield Step("It has not been marked. Show the reason to your teacher, who can settle it.")
            return
        bot = grade.lone_file if re.fullmatch(r"\w[\w.-]*\.\w+", grade.lone_file) else "."
        yield Step("Run each command in your bot's own folder.")
        if grade.forfeits:
            cost = f"Each round that it did not finish counted as {rules.shown(rules.forfeit_charge):g} points"
            yield Step(f"Mend its forfeits first: it left {grade.forfeits} of its games early. {cost}.")
        elif grade.faults:
            yield Step(f"Mend its faults first: {grade.faults} of its answers were late or illegal.")
        if grade.forfeits or grade.faults or grade.status == "failed" or _failed(grade):
            yield Step("This runs it as the marking did. Make all of it pass:", (f"arena check --contest {bot}{flag}",))
        for outcome in [each for each in grade.outcomes if each.verdict != "better"][:1]:
            name = outcome.baseline
            if outcome.verdict == "too close to tell" and not outcome.is_vague(rules):
                yield Step(f"Your bot is about as strong as {name}, so a small gain may be enough to pass it.")
            if not (rival := self._house_bots.get(name)):
                yield Step(f"Only your teacher has {name}, so practise against {(rival := _STAND_IN)}.")
            games = "--db practice.db"
            commands = f"arena match {bot} {rival} --games 20{flag} {games}", f"arena review {bot} {games}"
            yield Step(f"To see where it loses points to {rival}:", commands)
            compare = f"arena compare {bot} {rival} --against {rival}{flag}"
            yield Step(f"After each change, this says whether it is better than {rival}:", (compare,))
        if grade.outcomes and all(each.verdict == "better" for each in grade.outcomes):
            yield Step("It beat every baseline. For a harder test:", (f"arena match {bot} shark --games 20{flag}",))


def gradescope_refusal(reason: str) -> dict[str, Any]:
    """Gradescope shows nothing of a file that has no score."""
    apology = "Your submission has not been marked, through no fault of yours. Show this to your teacher:"
    return {"score": 0, "output": f"{apology}\n\n{reason}", "output_format": "text"}


def _failed(grade: Grade) -> list[Result]:
    return [each for each in grade.check if each.passed is False and each.note != grade.problem]


def _test(part: Part, passed: bool) -> dict[str, Any]:
    figures = {"score": part.points, "max_score": part.most, "status": "passed" if passed else "failed"}
    return {"name": part.title, **figures, "output": printable_lines(part.text, 1000)}


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined)
    environment.filters["lines"] = partial(printable_lines, limit=1000)
    return environment.from_string(files("arena.course").joinpath("report.html").read_text(encoding="utf-8"))
