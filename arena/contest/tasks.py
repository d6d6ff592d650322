"""What a worker is given, and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

from arena.core.interface import Rules
from arena.core.registry import PLAIN
from arena.launch.bots import Bot
from arena.launch.cache import ENTRIES, cached, note_use, place_of
from arena.launch.files import Files, write_files
from arena.launch.program import Conditions
from arena.results.records.game import Clock, Game, GameInfo

_Result_co = TypeVar("_Result_co", covariant=True)
Supplies = Mapping[str, Callable[[], Files]]
"""By an entry's digest, what reads its files."""


class Setup(NamedTuple):
    """What all the games of a run have in common."""

    secret: bytes
    clock: Clock
    conditions: Conditions
    keep_logs: bool = False
    rules: Rules = PLAIN
    anonymous: bool = False

    def info(self, game: int, run: int, deal: str, first_of_set: int, rated: bool = False) -> GameInfo:
        return GameInfo(game, run, deal, first_of_set, rated, 1, self.rules, self.anonymous)


class Task(NamedTuple):
    """One game."""

    setup: Setup
    info: GameInfo
    seeds_label: str
    bots: Sequence[Bot]

    @property
    def title(self) -> str:
        return f"a game among {', '.join(bot.name for bot in self.bots)}"


class Job(Protocol[_Result_co]):
    """Work other than a game that runs a stranger's code, and so belongs on a worker. It is pickled."""

    @property
    def title(self) -> str: ...

    def run(self) -> _Result_co: ...


class Incident(NamedTuple):
    """Something that went wrong for a seat in a game."""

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
    """Seat by seat: what ended its process, and then each of its faults."""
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
    programs: Sequence[str] = ("",) * 4
    """How each seat's was built and started."""


def cache_entries(entries: Supplies) -> None:
    """Keep a copy of each on this machine."""
    for digest, read in entries.items():
        cached(ENTRIES, digest, partial(_write, read))


def _write(read: Callable[[], Files], folder: Path) -> None:
    write_files(read(), folder)


def located(bot: Bot) -> Bot:
    """An entry's `folder` is just its digest, which means the same on every machine. Any other bot's is absolute."""
    if bot.folder.is_absolute() or bot.house or not bot.folder.name:
        return bot
    note_use([folder := place_of(ENTRIES, bot.folder.name)])
    return replace(bot, folder=folder)
