"""What the recipes of all languages share."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from arena.core.text import decoded, shared_length
from arena.launch.files import Files
from arena.launch.languages import is_code
from arena.launch.program import Limits, Program
from arena.launch.tools import Tool

OUTPUT = "arena-built"
EXECUTABLE = OUTPUT + ".exe" * (os.name == "nt")
_COMPILED_IN = re.compile(r"(?:#[ \t]*(?:include|embed|define)|\binclude\w*!\s*\(\s*|go:embed|\.incbin)(.*)")
_FOR_BUILDING = re.compile(r"(?i)\.(toml|lock|mod|sum|work|s|a|inc|inl|[it]pp|def)$|(^|/)(vendor|\.cargo)/")


class Job(NamedTuple):
    """A bot to build."""

    main: str
    part: str
    """Which class or program of `main`, if that is said."""
    files: Files
    folder: Path
    """Where its own files are when it runs."""
    flags: Mapping[str, Sequence[str]]
    """By language."""
    limits: Limits | None

    def nearness(self, file: str) -> tuple[int, int]:
        """To the main file. Nearer is greater."""
        return shared_length([self.main.split("/"), file.split("/")]), -file.count("/")

    def running(self, how: str) -> Callable[[Path], Program]:
        return lambda built: Program([str(built / EXECUTABLE)], self.folder, shown=[built], how=how)

    def compilers_files(self) -> Files:
        """Without what only the running bot reads or writes, so that its log causes no new build."""
        if self.limits or any(name.endswith("build.rs") for name in self.files):
            return self.files
        lines = _COMPILED_IN.findall(
            "\n".join(decoded(file.data) for name, file in self.files.items() if is_code(name))
        )
        named = {word.rpartition("/")[2] for line in lines for word in re.findall(r"[\w.*/-]+", line)} - {"", "."}
        return {
            name: file
            for name, file in self.files.items()
            if is_code(name) or _FOR_BUILDING.search(name) or _is_named(PurePosixPath(name), named)
        }


def _is_named(path: PurePosixPath, patterns: Iterable[str]) -> bool:
    return any(each in path.parts or ("*" in each and path.match(each)) for each in patterns)


@dataclass(frozen=True)
class Recipe:
    """The way to build a bot. If it fails, no other is tried."""

    files: Files
    """What the build folder starts with."""
    steps: Sequence[Sequence[str]]
    tools: Sequence[Tool]
    program: Callable[[Path], Program]
    """Given the build folder afterwards. Its command is empty if the build has made no bot."""
    environment: Mapping[str, str] = field(default_factory=dict)
