"""`arena check --ladder`: taking a ladder's terms for a check on this machine."""

import platform
import shlex
from pathlib import Path

from arena.cli import display
from arena.contest.plan import Plan
from arena.core.errors import CheckError
from arena.core.text import listed, printable
from arena.launch.bots import find_bot
from arena.launch.languages import language_of


def plan_of_ladder(url: str, trust: str | None, argument: str) -> Plan:
    """It also refuses what that ladder would not take at all."""
    from arena.course.assignment import rehearsal_of  # these two would slow the start of every other check
    from arena.course.submitting import LadderClient, check_size, pack

    assignment = LadderClient(url, None, trust).assignment()
    plan = rehearsal_of(assignment)
    flags = [f"{language} with {shlex.join(words)}" for language, words in plan.flags.items()]
    clock = f"{plan.clock.ms} ms a move, a bank of {plan.clock.bank} ms"
    display.tell(f"the ladder's terms: {', '.join([plan.rules.title, clock, f'{plan.limits.memory_mb} MB', *flags])}")
    file_name, data, _ = pack(argument)
    check_size(data, assignment)
    language = None if file_name == Path(argument).name else language_of(find_bot(argument).main or "")
    if language and (known := assignment.get("languages")) and language.name not in known:
        cure = f"ask the organiser to install it, or use one of {listed(list(map(str, known)), 10)}"
        raise CheckError(f"the ladder cannot run {language.name}; {cure}")
    theirs, ours = str(assignment.get("python") or ""), platform.python_version()
    if language and language.name == "python" and theirs and theirs.split(".")[:2] != ours.split(".")[:2]:
        display.tell(f"warning: the ladder has Python {printable(theirs, 20)}, and this check uses your {ours}")
    return plan
