"""What a worker is given, and what it gives back."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from arena.games.interface import Rules
from arena.games.rule_sets import PLAIN
from arena.launch.bots import Bot
from arena.launch.cache import cache_root, cached
from arena.launch.files import Files, write_files
from arena.launch.program import Conditions
from arena.records.game import Clock, Game, GameInfo


class Setup(NamedTuple):
    """What all the games of a run have in common."""

    secret: bytes
    clock: Clock
    conditions: Conditions
    keep_logs: bool = False
    rules: Rules = PLAIN


class Task(NamedTuple):
    """One game."""

    setup: Setup
    info: GameInfo
    seeds_label: str
    bots: Sequence[Bot]


class Incident(NamedTuple):
    """The first thing that went wrong for a seat in a game."""

    seat: int
    text: str
    errors: str
    """The end of its standard error at the time."""
    started: bool = True
    """Whether it had said `HELLO`."""


class Played(NamedTuple):
    """A task's game, with all else that the worker saw of it."""

    game: Game
    incidents: list[Incident]
    warnings: list[str]
    logs: dict[str, bytes]
    """By file name."""
    seconds: list[float]
    """What each seat took, with its start-up."""
    held_up: Sequence[float] = ()
    """For each move that load or a pause took past its clock, the seconds that were not charged."""
    setbacks: Sequence[str] = ()
    """The arena's own failures, each of which ended an attempt at this game."""
    notes: Sequence[str] = ()
    """What a bot's author should be told, once."""


def cache_entry(digest: str, files: Files) -> None:
    """Keep a copy of an entry on this machine."""
    cached("entries", digest, lambda folder: write_files(files, folder))


def located(folder: Path) -> Path:
    """An entry's `folder` is just its digest, which means the same on every machine. Any other bot's is absolute."""
    return folder if folder.is_absolute() else cache_root() / "entries" / folder
