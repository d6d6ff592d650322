"""Finding compilers and interpreters, and the folders that each needs to be shown inside a sandbox."""

import json
import shutil
import subprocess
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import arena
from arena.errors import ArenaError
from arena.launch.installations import installation_of
from arena.launch.languages import GO, JAVA, JAVASCRIPT, RUST, Language

PACKAGE = Path(arena.__file__).resolve().parent
PYTHON_NAMES = ("python", "python3", "py")

_BOOT = (
    "import gc, sys; gc.disable(); sys.path.insert(0, sys.argv[1]); import arena; del sys.path[0]; "
    "from {module} import main; gc.freeze(); gc.enable(); main(*sys.argv[2:])"
)
"""Our imports leave no garbage, and looking for it would take a twentieth of a bot's start."""
_ABOUT_PYTHON = (
    "import json, sys; print(json.dumps([sys.executable, sys.prefix, sys.base_prefix, sys.version_info[:2]]))"
)


class Tool(NamedTuple):
    """A compiler, an interpreter or another installed program."""

    path: str
    installation: tuple[Path, ...]
    """The files and folders that it needs."""


def running_module(python: Sequence[str], module: str, *arguments: str) -> list[str]:
    """A command that calls `main` in one of our modules, even under a Python in which we are not installed."""
    # Without -P the current folder leads the path, where a bot's random.py would hide the standard library's.
    return [*python, "-P", "-c", _BOOT.format(module=module), str(PACKAGE.parent), *arguments]


@cache
def python_tool(chosen: str | None = None) -> Tool:
    path, prefix, base_prefix = sys.executable, sys.prefix, sys.base_prefix
    if chosen:
        try:
            path, prefix, base_prefix, version = json.loads(ask([chosen, "-I", "-c", _ABOUT_PYTHON]))
        except ValueError:
            raise ArenaError(f"cannot run the Python '{chosen}'; give the path of an interpreter") from None
        if version < [3, 11]:
            raise ArenaError(f"'{chosen}' is Python {version[0]}.{version[1]}; choose 3.11 or later")
    return Tool(path, installation_of(path, Path(prefix), Path(base_prefix)))


def language_tool(language: Language) -> Tool:
    tool = next(filter(None, map(named_tool, language.tools)), None)
    if tool is None:
        raise ArenaError(
            f"this bot needs {language.tools[0]}, which is not installed; to get it: {language.how_to_get}"
        )
    return tool


@cache
def named_tool(name: str) -> Tool | None:
    path = shutil.which(name)
    if path is None:
        return None
    if name in ("rustc", "cargo"):  # rustup's are stand-ins that look for the real ones in the home folder
        path = shutil.which(name, path=Path(ask(["rustc", "--print", "sysroot"]).strip(), "bin")) or path
    return Tool(path, installation_of(path))


def installed_tools() -> list[Tool]:
    """Those that a project's own commands may call, and that may be installed outside /usr."""
    return [tool for language in (RUST, GO, JAVA, JAVASCRIPT) if (tool := named_tool(language.tools[0]))]


def ask(command: list[str]) -> str:
    """What a tool prints, or nothing if it does not run."""
    try:
        return subprocess.run(command, capture_output=True, text=True, timeout=60, stdin=subprocess.DEVNULL).stdout
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return ""
