"""Entries that choose as each other do, or as a house bot or a starter does."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np

from arena.contest.entries import Entry, Finder, identical, read_entry
from arena.contest.pool import Pool
from arena.contest.tasks import Setup
from arena.core.bots.house import installed_names
from arena.core.interface import Rules
from arena.course.positions import Answers, Questioning, choices_in, scripts
from arena.launch.bots import find_bot
from arena.launch.languages import language_of
from arena.results.stats.likeness import FEWEST_POSITIONS, NO_ANSWER, SAME, likeness
from arena.workbench.starters import starters_for

_SEARCHING_SECONDS = 4
_IMPORTS_HOUSE = re.compile(rb"(?m)^[ \t]*(from|import) +arena\b[^#\n]{0,80}\b(house|fox|shark)\b")


class Alike(NamedTuple):
    """Two bots that choose alike."""

    name: str
    other: str
    agreement: float
    """The share of the positions."""
    positions: int


class Copies(NamedTuple):
    """What the search for copies found."""

    usual_agreement: float
    """Of a bot with the nearest one that is not the same."""
    identical_files: list[list[str]]
    pairs: list[Alike]
    known: list[Alike]
    """Each entry that plays as a house bot or a starter, with the nearest of those."""
    import_house_bots: list[str]
    not_compared: dict[str, str]
    """With the reason."""


def known_bots(entries: Mapping[str, Entry], rules: Rules) -> dict[str, Entry]:
    """The house bots and the starters of the entries' languages, by what a finding calls them."""
    used = {"python", *(each.name for entry in entries.values() if (each := language_of(entry.bot.main or "")))}
    texts = {f"the house bot {name}": name for name in installed_names(rules)}
    for starter, path in starters_for(rules).items():
        if (language := language_of(path.name)) and language.name in used:
            texts[f"the {starter} starter"] = str(path)
    return {name: read_entry(name, Finder(partial(find_bot, text), "")) for name, text in texts.items()}


def question(
    entries: Mapping[str, Entry], setup: Setup, pool: Pool, advance: Callable[[int], None]
) -> dict[str, Answers]:
    """The full `shark` takes longer than all the rest, so it is asked only if some other bot searches too."""
    silence = bytes([NO_ANSWER]) * len(choices_in(scripts(setup)))
    answers = {name: Answers(silence, entry.problem) for name, entry in entries.items()}
    jobs = [Questioning(entry.bot, setup) for entry in entries.values() if not entry.problem]
    for job, done in pool.attempt(each for each in jobs if each.bot.house != "shark"):
        answers[job.bot.name] = done.result()
        advance(1)
    if any(answers[name].seconds > _SEARCHING_SECONDS for name, entry in entries.items() if not entry.bot.house):
        for job, done in pool.attempt(each for each in jobs if each.bot.house == "shark"):
            answers[job.bot.name] = done.result()
    return answers


def find_copies(entries: Mapping[str, Entry], answers: Mapping[str, Answers], known: Mapping[str, Entry]) -> Copies:
    """Two entries that both play just as known bots do are not also listed as a pair."""
    names = [*entries, *known]
    matrix = np.array([np.frombuffer(answers[name].actions, np.uint8) for name in names])
    found, count = likeness(matrix), len(entries)

    def alike(one: int, other: int) -> Alike:
        share, positions = 1 - float(found.differing[one, other]), int(found.positions[one, other])
        return Alike(names[one], names[other], round(share, 3), positions)

    to_known = found.differing[:count, count:]
    nearest = (count + to_known.argmin(axis=1)).tolist()
    as_known = [alike(at, other) for at, other in enumerate(nearest) if found.differing[at, other] <= found.bar]
    is_known = to_known.min(axis=1) <= SAME
    pairs = [
        alike(one, other)
        for one, other in combinations(range(count), 2)
        if found.differing[one, other] <= found.bar and not (is_known[one] and is_known[other])
    ]
    silent = {
        name: f"it made only {made} legal choices. " * bool(made or not answers[name].problem)
        + (answers[name].problem or "")
        for name, own in zip(entries, matrix, strict=False)
        if (made := np.count_nonzero(own != NO_ANSWER)) < FEWEST_POSITIONS
    }
    importers = [
        name
        for name, entry in entries.items()
        if any(path.endswith(".py") and _IMPORTS_HOUSE.search(file.data) for path, file in entry.files.items())
    ]
    pairs.sort(key=lambda pair: -pair.agreement)
    return Copies(round(1 - found.usual, 3), identical(entries), pairs, as_known, importers, silent)
