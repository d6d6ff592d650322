"""What a student is told of their grade: as a page of their own, or as Gradescope's results."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import Any

from arena.course.grading import MARKS, Grade, Outcome
from arena.games.interface import Rules
from arena.games.rule_sets import PLAIN
from arena.store.versions import StoredIncident
from arena.text import printable_lines

INCIDENTS_SHOWN = 10
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_STYLE = """
body { max-width: 46rem; margin: 2rem auto; padding: 0 1rem; font: 1rem/1.5 system-ui, sans-serif; }
h1, p, li { overflow-wrap: anywhere; }
table { border-collapse: collapse; }
th, td { padding: 0.3rem 1rem 0.3rem 0; border-bottom: 1px solid #8886; text-align: left; }
pre { padding: 0.6rem; background: #8882; white-space: pre-wrap; overflow-wrap: anywhere; }
"""


def in_words(outcome: Outcome) -> str:
    figures = f"{outcome.lead:+.2f} points a round ({outcome.low:+.2f} to {outcome.high:+.2f})"
    return f"Against {outcome.baseline}: {outcome.verdict}. Your lead was {figures}, over {outcome.games} games."


def advice(grade: Grade, rules: Rules) -> Iterator[str]:
    """What to try, the most urgent first. Commands are between backticks."""
    flag = "" if rules == PLAIN else f" --rules {rules.title}"
    if grade.status == "missing":
        yield f"If you did hand in, tell your teacher. To start a bot, run `arena new python mine{flag}`."
        return
    if grade.status == "unsettled":
        yield "It has not been marked. Show the reason to your teacher, who can settle it."
        return
    forfeits, faults = (sum(getattr(each, kind) for each in grade.outcomes) for kind in ("forfeits", "faults"))
    if forfeits:
        cost = f"Each round that it did not finish counted as {rules.shown(rules.forfeit_charge):g} points"
        yield f"Mend its forfeits first: it left {forfeits} of its games early. {cost}."
    elif faults:
        yield f"Mend its faults first: {faults} of its answers were late or illegal, and the dealer chose for it."
    if forfeits or faults or grade.status == "failed" or any(result.passed is False for result in grade.check):
        yield f"Run `arena check --contest{flag} BOT` until all of it passes. It runs your bot as the grading did."
    for outcome in [each for each in grade.outcomes if each.verdict != "better"][:1]:
        name = outcome.baseline
        if outcome.verdict == "too close to tell" and not outcome.is_vague(rules):
            yield f"Your bot is about as strong as {name}, so a small gain may be enough to pass it."
        yield (
            f"To see where it loses points to {name}, run `arena match BOT {name}{flag} --db games.db`, "
            "and then `arena review BOT --db games.db`."
        )
        yield f"After each change, `arena compare NEW OLD{flag} --against {name}` says whether it helped."
    if grade.outcomes and all(each.verdict == "better" for each in grade.outcomes):
        yield f"It beat every baseline. For a harder test, try `arena match BOT shark{flag}`."


def page(grade: Grade, baselines: int, rules: Rules) -> str:
    """One file that needs no other, and runs no script."""
    title = escape(grade.student or grade.name)
    mark = "none yet" if grade.mark is None else f"{grade.mark:g} of {baselines}"
    parts = [f"<h1>{title}</h1>", _paragraph(f"Mark: {mark}. The rules were {rules.title}.")]
    parts += ["<h2>What happened</h2>", *_what_happened(grade), "<h2>What to try</h2>"]
    parts += [_list(map(_with_code, advice(grade, rules)))]
    if failed := [result for result in grade.check if result.passed is False and result.note != grade.problem]:
        parts += [
            "<h2>What the check found</h2>",
            *(_paragraph(f"✗ {each.title}") + _block(each.note) for each in failed),
        ]
    if grade.incidents:
        parts += [f"<h2>Faults and forfeits</h2>{_paragraph('The latest, each with the end of your standard error.')}"]
        parts += [_paragraph(_place(each)) + _block(each.errors) for each in grade.incidents[:INCIDENTS_SHOWN]]
    if grade.notes:
        parts += ["<h2>Other notes</h2>", _list(map(escape, grade.notes))]
    head = (
        f'<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<meta name="color-scheme" content="light dark">'
        f"<title>{title} · Card Arena</title><style>{_STYLE}</style>"
    )
    return "\n".join(
        [
            '<!doctype html>\n<html lang="en">',
            f"<head>{head}</head>",
            "<body><main>",
            *parts,
            "</main></body>\n</html>\n",
        ]
    )


def _what_happened(grade: Grade) -> list[str]:
    if grade.status == "missing":
        return [_paragraph("Nothing was handed in.")]
    if grade.status != "graded":
        return [_paragraph("Your bot could not play, so it met no baseline. The reason:"), _block(grade.problem)]
    rows = [["Against", "Verdict", "Lead", "95% interval", "Games", "Faults", "Forfeits"]]
    for each in grade.outcomes:
        interval = f"{each.low:+.2f} to {each.high:+.2f}"
        rows.append([each.baseline, each.verdict, f"{each.lead:+.2f}", interval, *map(str, each[-3:])])
    tags = ["th", *["td"] * len(grade.outcomes)]
    lines = ("".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) for tag, row in zip(tags, rows, strict=True))
    explanation = (
        "The lead is how many points a round better than the baseline your bot did. It is better or worse only if the "
        "whole interval lies on one side of zero. Better earns 1, and too close to tell earns 0.5."
    )
    return [f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>", _paragraph(explanation)]


def _place(incident: StoredIncident) -> str:
    return f"Game {incident.game}, {incident.text}"


def _paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def _block(text: str) -> str:
    return text and f"<pre>{escape(printable_lines(text, 1000))}</pre>"


def _list(items: Iterable[str]) -> str:
    return f"<ul>{''.join(f'<li>{item}</li>' for item in items)}</ul>"


def _with_code(text: str) -> str:
    return "".join(f"<code>{part}</code>" if at % 2 else part for at, part in enumerate(escape(text).split("`")))


def gradescope_results(grade: Grade, baselines: Sequence[str], rules: Rules) -> dict[str, Any]:
    """Every text is marked as plain, since some of it is the student's own."""
    found = [
        f"{each.title}:\n{each.note}" for each in grade.check if each.passed is False and each.note != grade.problem
    ]
    found += [f"{_place(each)}\n{each.errors}" for each in grade.incidents[:INCIDENTS_SHOWN]]
    start = "\n\n".join([grade.problem or "It does.", *found, *grade.notes])
    tests = [_test("It builds and plays", 0, 0, grade.status == "graded", start)]
    outcomes = {each.baseline: each for each in grade.outcomes}
    for name in baselines:
        score = MARKS[outcomes[name].verdict] if outcomes else 0
        text = in_words(outcomes[name]) if outcomes else "Not tried, since your bot could not play."
        tests.append(_test(f"Against {name}", score, 1, score == 1, text))
    return {
        "score": grade.mark or 0,
        "output": "\n".join(advice(grade, rules)),
        **dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text"),
        "tests": tests,
        "leaderboard": [{"name": f"Lead over {each.baseline}", "value": each.lead} for each in grade.outcomes],
    }


def gradescope_refusal(reason: str) -> dict[str, Any]:
    """Gradescope shows nothing of a file that has no score."""
    apology = "Your submission has not been marked, through no fault of yours. Show this to your teacher:"
    return {"score": 0, "output": f"{apology}\n\n{reason}", "output_format": "text"}


def _test(name: str, score: float, most: int, passed: bool, text: str) -> dict[str, Any]:
    status = "passed" if passed else "failed"
    return {"name": name, "score": score, "max_score": most, "status": status, "output": printable_lines(text, 1000)}
