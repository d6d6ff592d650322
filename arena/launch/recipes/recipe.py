"""What the recipes of all languages share."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from arena.launch.files import Files
from arena.launch.program import Limits, Program
from arena.launch.tools import Tool

EXE = ".exe" if os.name == "nt" else ""
OUTPUT = f"arena-built{EXE}"


class Job(NamedTuple):
    """A bot to build."""

    main: str
    files: Files
    folder: Path
    """Where its own files are when it runs."""
    flags: Sequence[str]
    limits: Limits | None

    def nearest(self, names: Iterable[str]) -> str | None:
        """The file with one of these names that is beside the main file, or else least far above it."""
        paths = (str(folder / name) for folder in PurePosixPath(self.main).parents for name in names)
        return next((path for path in paths if path in self.files), None)

    def running(self, executable: str) -> Callable[[Path], Program]:
        return lambda built: Program([str(built / executable)], self.folder, shown=[built])


@dataclass(frozen=True)
class Recipe:
    """One way to build a bot. A bot's recipes are tried in order until one works."""

    files: Files
    """What the build folder starts with."""
    steps: Sequence[Sequence[str]]
    tools: Sequence[Tool]
    program: Callable[[Path], Program]
    """Given the build folder afterwards. It raises `LaunchError` if there is nothing to run."""
    environment: Mapping[str, str] = field(default_factory=dict)
    through: str | None = None
    """The project's own build file, if that is what it uses."""
    explains: bool = True
    """Whether its failure tells the author more than that of the other recipes."""
    missing: str | None = None
    """How to get a tool that it needs, if that is not installed."""
    warning: str | None = None
    classroom: bool = False
