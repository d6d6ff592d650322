"""What `arena audit` prints."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from arena.cli import display
from arena.core.text import listed, printable
from arena.course.collusion import Collusion
from arena.course.copies import Alike, Copies
from arena.results.records.game import when

PAIRS_SHOWN = 50


def to_json(copies: Copies | None, collusion: Collusion | None) -> dict[str, Any]:
    found: dict[str, Any] = {"copies": None, "collusion": None}
    if copies:
        lists = {key: [each._asdict() for each in getattr(copies, key)] for key in ("pairs", "known")}
        found["copies"] = copies._asdict() | lists
    if collusion:
        pairs = [
            display.rounded(each._asdict())
            | {"beyond_chance": each.beyond_chance}
            | {"plays": [display.rounded(play._asdict()) for play in collusion.plays.get(each, [])]}
            for each in collusion.pairs
        ]
        found["collusion"] = {"games": collusion.games, "pairs": pairs}
    return found


def in_words(
    copies: Copies | None, collusion: Collusion | None, db: Path | None, students: Mapping[str, str]
) -> Iterator[str]:
    lines = [
        "COPIES",
        *(_copies(copies) if copies else ["Not looked for. Give the ENTRIES too."]),
        "\nCOLLUSION",
        *(_collusion(collusion, db) if collusion else ["Not looked for. Give the database of their games as --db."]),
    ]
    yield from lines
    if named := sorted(students.keys() & set(re.findall(r"\w(?:[\w.-]*\w)?", "\n".join(lines)))):
        yield "\nWHO THEY ARE"
        yield from (f"{alias}: {students[alias]}" for alias in named)
    yield "\nThis is evidence, and no verdict: read the code, and ask its authors. No result has been changed."


def _copies(found: Copies) -> Iterator[str]:
    def figures(pair: Alike) -> str:
        return f"{pair.agreement:.1%} of {pair.positions} positions"

    yield f"Here a bot and the one most like it usually choose alike in {found.usual_agreement:.0%} of positions."
    yield from (f"- {listed(names, 100)} have identical files." for names in found.identical_files)
    yield from (
        f"- {each.name} and {each.other} choose alike in {figures(each)}." for each in found.pairs[:PAIRS_SHOWN]
    )
    if len(found.pairs) > PAIRS_SHOWN:
        yield f"- {len(found.pairs) - PAIRS_SHOWN:,} more pairs are less alike; --json lists them all."
    yield from (f"- {each.name} plays as {each.other} does, in {figures(each)}." for each in found.known)
    yield from (f"- {name} imports the house bots' code." for name in found.import_house_bots)
    if not (found.pairs or found.known):
        yield "No entry chooses as another does, or as a house bot or a starter does."
    for name, reason in found.not_compared.items():
        yield f"Not compared: {name}: {printable(' '.join(reason.split()))}"


def _collusion(found: Collusion, db: Path | None) -> Iterator[str]:
    told = {frozenset(each[:2]) for each in found.pairs}
    seldom = sorted(
        {" and ".join(sorted(each[:2])) for each in found.pairs if each.too_seldom and each not in found.plays}
    )
    yield f"Games read: {found.games:,}. Pairs of entrants: {len(told):,}."
    for each, plays in found.plays.items():
        yield (
            f"- {each.helper} gives {each.helped} {each.points:.2f} points a round more than it gives its other "
            f"opponents, over {each.rounds:,} rounds. Allowing for all the pairs, it is at least {each.low:.2f}."
        )
        for play in plays:
            choice = f"it chose {play.played}, and would usually choose {play.usual}"
            yield f"    game {play.game}, {when(play.round, play.trick)}: {choice}. That gave {play.points:.1f} points."
        for play in plays[:1]:
            yield f"    To see one: {display.command_line('show', play.game, '--round', play.round, '--db', db)}"
    if not found.plays and len(seldom) < len(told):
        yield "Nobody helps another beyond chance" + (
            ", among the pairs that have met often enough." if seldom else "."
        )
    if seldom:
        which = "Every pair has" if len(seldom) == len(told) else f"These {len(seldom):,} pairs have"
        yield f"{which} met too seldom to tell" + ("." if len(seldom) == len(told) else f": {listed(seldom, 20)}.")
