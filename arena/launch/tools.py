"""Finding compilers and interpreters, and the folders that each needs to be shown inside a sandbox."""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import arena
from arena.core.errors import ArenaError, MissingToolError
from arena.core.text import printable
from arena.launch.installations import installation_of
from arena.launch.languages import GO, JAVA, JAVASCRIPT, RUST, Language

PACKAGE = Path(arena.__file__).resolve().parent
PYTHON_NAMES = ("python", "python3", "py")
KNOWN_TOOLS = re.compile(
    r"(g?cc|[cg]\+\+|clang(\+\+)?|pypy)[\d.-]*|c?make|ninja|cargo|rustc|go|javac?|jar|mvn|gradle|node|np[mx]|deno|bun|"
    r"ruby|perl|php|lua(jit)?|Rscript|julia|dotnet|mono|mcs|kotlinc?|scalac?|(run)?ghc|ocaml(opt)?|swiftc?|zig|dart|gfortran"
)
"""If one of these is missing, that is the machine's lack. Any other word may be a slip of the author's."""
_TOO_OLD = re.compile(
    r"CMake [\d.]+ or higher is required|No CMAKE_\w+_COMPILER could be found|requires rustc [\d.]+|"
    r"feature `edition\d+` is required|lock file version.{1,4} (was found|requires)|invalid go version '[\w.]+'|"
    r"requires (Go|go >=) [\d.]+"
)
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
    if tool := next(filter(None, map(named_tool, language.tools)), None):
        return tool
    raise MissingToolError(
        f"this bot needs {language.tools[0]}, which is not installed; to get it: {language.how_to_get}"
    )


def needed_tool(name: str) -> Tool:
    if tool := named_tool(name):
        return tool
    raise MissingToolError(f"this bot needs {name}, which is not installed; install it, and put it on the PATH")


def blame_machine(output: str) -> None:
    """Raise if what a failed build or start has printed shows that a well-known tool is missing, or too old."""
    for name in re.findall(
        r"(?<![\w+.-])(?<!\./)([\w+.-]{1,40})['’]?: (?:[Cc]ommand not found|not found|No such file)", output
    ):
        if KNOWN_TOOLS.fullmatch(name):
            needed_tool(name)
    if said := _TOO_OLD.search(output):
        raise MissingToolError(f"this bot needs a newer tool than is installed ({printable(said[0])}); upgrade that")


def named_tool(name: str) -> Tool | None:
    """One that is missing is looked for again, since it may be installed while a ladder runs."""
    return _tool_at(path, name) if (path := shutil.which(name)) else None


@cache
def _tool_at(path: str, name: str) -> Tool:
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
