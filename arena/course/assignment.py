"""A ladder's terms as anyone may read them, and from those the plan of a rehearsal. No path or seed is among them."""

from dataclasses import asdict
from pathlib import Path, PurePath
from typing import Any

from arena.contest.plan import Plan, plan_from
from arena.contest.scheme import Scheme
from arena.core.errors import ArenaError
from arena.course.settings import assignment_text
from arena.launch.languages import LANGUAGES, PYTHON
from arena.launch.packages import python_version
from arena.launch.program import Conditions
from arena.launch.tools import named_tool
from arena.results.records.deadlines import stamp
from arena.results.records.ladder import LadderSettings
from arena.web.answers import Json, about
from arena.workbench.starters import starters_for

_REHEARSED = ("rules", "move_ms", "bank_ms", "startup_ms", "limits", "flags", "packages")
"""They have the names and the shapes that they have in a contest file."""


def assignment_of(plan: Plan, settings: LadderSettings, conditions: Conditions, on_cluster: bool) -> Json:
    """What a cluster's workers have installed is not known here."""
    languages = [each.name for each in LANGUAGES if each is PYTHON or any(map(named_tool, each.tools))]
    return about(plan.rules) | {
        "text": assignment_text(plan),
        "deadline": stamp(settings.deadline),
        "late_until": stamp(settings.late_until),
        "move_ms": plan.clock.ms,
        "bank_ms": plan.clock.bank,
        "startup_ms": plan.startup_ms,
        "limits": asdict(plan.limits),
        "upload_mb": settings.upload_mb,
        "versions_a_day": settings.versions_a_day,
        "takes_uploads": conditions.sandbox == "required",
        "anonymous": bool(plan.anonymous),
        "languages": None if on_cluster else languages,
        "python": None if on_cluster else python_version(conditions),
        "starters": [name for name in starters_for(plan.rules) if name in languages],
        "flags": plan.flags,
        "packages": plan.packages,
        "installed": [each for each in conditions.installed if "==" in each],
        "marks": None if plan.scheme == Scheme() else _scheme(plan.scheme, settings),
    }


def _scheme(scheme: Scheme, settings: LadderSettings) -> Json:
    baselines = [[PurePath(text.strip('"')).name.partition(" ")[0], most] for text, most in scheme.baselines.items()]
    return asdict(scheme) | {"baselines": baselines, "due": stamp(scheme.due or settings.deadline)}


def rehearsal_of(assignment: dict[str, Any]) -> Plan:
    """It is read as strictly as a contest file is."""
    try:
        return plan_from({key: assignment[key] for key in _REHEARSED}, Path.cwd(), needs_entries=False)
    except (ArenaError, KeyError) as error:
        raise ArenaError(f"cannot use this ladder's terms ({error}); upgrade card-arena, and try again") from None
