"""A bot that is ready to run, and the conditions that it is built and run under."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from arena.launch.tools import Tool

STARTUP_MS = 20_000


@dataclass(frozen=True)
class Limits:
    """What one entry of a contest may use."""

    memory_mb: int = 512
    processes: int = 16
    scratch_mb: int = 64
    spare_cpu_ms: int = 1000
    """CPU time in a game beyond one core while its own clock runs."""

    @property
    def threads(self) -> int:
        return 8 * self.processes + 32


@dataclass(frozen=True)
class Conditions:
    """How bots are built and run: as their author's own, or as a contest's entries."""

    startup_ms: int = STARTUP_MS
    python: str | None = None
    flags: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Compiler flags by language, in place of the defaults."""
    limits: Limits | None = None
    """With limits, a bot is a stranger's: it gets a bare environment and a scratch folder, and is watched."""
    sandbox: Literal["off", "auto", "required"] = "off"
    """With "auto", which is for an author's own bot, there is a sandbox if the machine has one."""
    hidden: Sequence[Path] = ()
    """What a sandbox must not show, even if it lies inside something that is shown."""
    packages: tuple[str, ...] = ()
    """What a contest installs for its Python bots."""
    installed: tuple[str, ...] = ()
    """The exact versions that those came to, once they are known."""
    sandbox_kind: str = ""
    """Where it matters which: all the games of an event are played under one."""


@dataclass(frozen=True)
class Program:
    """A command that starts a bot or a build, with the folders that it needs."""

    command: Sequence[str]
    folder: Path
    """Its own files."""
    tools: Sequence[Tool] = ()
    """The installed programs that it runs."""
    shown: Sequence[Path] = ()
    """Any other folders that it reads."""
    warning: str | None = None
    environment: Mapping[str, str] = field(default_factory=dict)
    python_first: bool = False
    """Whether `python`, to whatever it starts, is the one that bots are run with."""
    classroom: bool = False
    """Whether it is a `HeartsPlayer`, which is never shown its legal cards."""
    how: str = ""
    """How it was built and is started, in words for a report."""

    def moved(self, folder: str) -> list[str]:
        """Its command, for a copy of its files in another folder."""
        return [word.replace(str(self.folder), folder) for word in self.command]
