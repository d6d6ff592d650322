"""From an uploaded file to an entry. Nothing of it is run here, and it is marked to run only in the sandbox."""

import posixpath
from dataclasses import replace
from functools import partial

from arena.contest.collect.archives import Member, RefusedError
from arena.contest.collect.hand_in import UNWRAPPED
from arena.contest.collect.students import file_name_for, unpack_alone
from arena.contest.entries import Entry, Finder, read_entry
from arena.core.text import listed, printable
from arena.launch.bots import find_bot
from arena.launch.cache import temporary_folder

_SYSTEM_FOLDERS = ("/usr/", "/bin/")


def read_hand_in(owner: str, members: list[Member]) -> tuple[Entry, list[str]]:
    """The entry that these files make, which may have a `problem`, and notes for its author."""
    with temporary_folder() as place:
        folder = place / file_name_for(owner)
        student = unpack_alone(members, folder)
        entry = read_entry(owner, Finder(partial(find_bot, str(folder)), ""))
    problem = student.problem or (entry.problem and entry.problem.replace(str(folder), folder.name))
    notes = [f"ignored: {listed(student.ignored, 20)}"] * bool(student.ignored)
    renamed = [each for each in student.renamed if not each.endswith(UNWRAPPED)]
    notes += [f"renamed: {listed(renamed, 20)}"] * bool(renamed)
    return entry._replace(bot=replace(entry.bot, source=None), problem=problem), notes


def read_upload(owner: str, upload: Member) -> tuple[Entry, list[str]]:
    """Raises `RefusedError` if it holds no bot."""
    entry, notes = read_hand_in(owner, [upload])
    if entry.problem:
        raise RefusedError(entry.problem.removeprefix("refused: "))
    for program in (*entry.bot.command[:1], *entry.bot.build[:1]):  # the sandbox would show what lies around it
        if posixpath.isabs(program) and not posixpath.normpath(program).startswith(_SYSTEM_FOLDERS):
            raise RefusedError(f"bot.toml names {printable(program)}, a path on your own machine; give just its name")
    return entry._replace(bot=replace(entry.bot, uploaded=True)), notes
