"""The command that starts a Python bot: as a script, as part of a package, or as a `Player` that we run."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from arena.core.text import decoded, start_of
from arena.launch.python_source import Module, Project
from arena.launch.tools import running_module

_INTERPRETER = re.compile(r"(python[\d.]*|py)(\.exe)?", re.IGNORECASE)
_HANDS_OVER = re.compile(r"\bos\.exec|\brunpy\b")


def python_command(python: Sequence[str], main: Path, folder: Path, function: str = "") -> list[str]:
    """`python` is an interpreter with its flags, and `folder` is the bot's. With a `function`, that is called."""
    project = Project(folder)
    module = project.module(main)
    roots, package, player = project.roots(main), _package(module, project), is_player(module)
    if not (function or player or package or roots[1:] or any(each.imports_client for each in module.loaded)):
        return [*python, str(main)]
    if package and (top := main.parents[package.count(".")]) != folder:
        roots.insert(0, top.parent)
    places = "|".join(os.path.relpath(root, main.parent) for root in roots)
    kind = f"{function}()" if function else "player" if player else "script"
    return running_module(python, "arena.client.starting", str(main), kind, package, places)


def with_player_started(command: Sequence[str], folder: Path) -> list[str]:
    """`python bot.py` does nothing for a file that only defines a `Player`, and may not find our client. This does."""
    words = list(command)
    if (first_line := decoded(start_of(folder / words[0], 256)).partition("\n")[0]).startswith("#!"):
        words = first_line[2:].split() + words
    start = next((at for at, word in enumerate(words) if _INTERPRETER.fullmatch(Path(word).name)), len(words))
    at = next((at for at in range(start + 1, len(words)) if not words[at].startswith("-")), 0)
    if at and words[at - 1] != "-c":
        as_module = words[at - 1] == "-m"
        stem = words[at].replace(".", "/")
        for name in (f"{stem}.py", f"{stem}/__main__.py") if as_module else (words[at],):
            main = Path(os.path.normpath(folder / name))
            home = folder if main.is_relative_to(folder) else main.parent
            if is_player(Project(home).module(main)):
                return [*python_command(words[: at - as_module], main, home), *words[at + 1 :]]
    return list(command)


def is_player(module: Module) -> bool:
    """Whether it leaves the protocol to our client."""
    if re.search(r"^[ \t]*(from|import) +arena(\.client|\.house| +import +client)", module.text, re.MULTILINE):
        return not re.search("[\"']HELLO", module.text)
    has_player = module.defines_player or module.imports_player or module.calls_run
    return has_player and not module.has_protocol_words and not _HANDS_OVER.search(module.text)


def _package(module: Module, project: Project) -> str:
    """The package that the file has to be run in, as `python -m` would run it, or nothing."""
    folder = project.folder
    above = [each for each in module.path.parents if each.is_relative_to(folder)]
    absolute = [parts for each in module.loaded for level, parts in each.imports if not level]
    for top in reversed(above):
        if names := [parts[0] for parts in absolute if project.names_package(top, parts)]:
            return ".".join([names[0], *module.path.parent.relative_to(top).parts])
    level = max((level for level, _ in module.imports), default=0)
    level = level or (module.path.name == "__main__.py" and len(above) > 1)
    if not level:
        return ""
    while level < len(above) and (above[level] / "__init__.py").is_file():
        level += 1
    top = above[:level][-1]
    return ".".join([re.sub(r"\W", "_", top.name), *module.path.parent.relative_to(top).parts])
