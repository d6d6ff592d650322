"""Choosing the file that a bot's folder is run from."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from arena.errors import ArenaError
from arena.launch import first_release
from arena.launch.candidates import Candidates, Chance, is_helper, is_program
from arena.launch.files import MOST_FILES, is_executable, is_litter
from arena.launch.languages import (
    CMAKE_FILE,
    HEADERS,
    JAR,
    MAKEFILES,
    PYTHON,
    SHELL,
    SUFFIXES,
    language_of,
    read_source,
)
from arena.text import listed

KINDS = f"a source file ({' '.join(SUFFIXES)}) or an executable"
OTHERS_CODE = ("node_modules", "vendor", "site-packages", "CMakeFiles", "_deps")
"""Folders that hold nobody's main file."""
_PROJECT_STEMS = ("main", "__main__", "bot", "src")
"""At the top of a folder, these are parts of one project, and not students."""
_MOST_SPEAKING_FILES = 10


class Layout(NamedTuple):
    """Where a bot starts."""

    main: str
    passed_over: list[str]
    """The other files that could have been run."""


class AmbiguousError(ArenaError):
    """Several files are as likely to be the main one."""


class NoBotError(ArenaError):
    """A folder holds nothing that could be run."""


def unwrapped(folder: Path) -> Path:
    """The folder that holds the project, if this one holds nothing but that, as an unpacked archive often does."""
    while len(held := [path for path in folder.iterdir() if not is_litter(path)]) == 1:
        if held[0].is_symlink() or not held[0].is_dir():
            break
        if names_folder((read_source(held[0] / file) for file in _programs(held[0])), held[0].name):
            break
        folder = held[0]
    return folder


def names_folder(sources: Iterable[str], name: str) -> bool:
    """Whether any of them has this folder's name in a path or an import, so that the folder must stay."""
    word = re.escape(name)
    pattern = re.compile(rf"""(?<![\w-]){word}[/\\]|["']{word}["']|\b(import|from|package) +{word}\b""")
    return any(map(pattern.search, sources))


def choose_main(folder: Path, given: Path) -> Layout:
    """`given` is the folder that was named, and `folder` is that one unwrapped."""
    files = _programs(folder)
    if len(files) == 1 and not is_helper(files[0]) and language_of(files[0]) is not SHELL:
        return Layout(files[0], [])
    candidates = Candidates(folder, files)
    main = _as_released(candidates, folder, given) or _best(candidates, folder, given)
    parts = {file for file in candidates.uses(main) if candidates.chance(file) < Chance.SPEAKS}
    others = [file for file in files if file != main and file not in parts and not file.endswith("__init__.py")]
    return Layout(main, [file for file in others if candidates.chance(file) or _is_wrapper(file)])


def may_speak(folder: Path, file: str) -> bool:
    return Candidates(folder, [*_programs(folder), file]).chance(file) >= Chance.MAYBE


def start_arguments(folder: Path, main: str) -> str:
    """What `npm start` would give the main file. It may be a server's address, so it is not passed on."""
    script = re.search(r'"start"\s*:\s*"node +(?:-\S+ +)*(\S+) +([^"]+)"', read_source(folder / "package.json"))
    return script[2] if script and main in _declared(folder) else ""


def holds_many_bots(folder: Path, main: str) -> bool:
    """Whether it looks like a folder of entries, of which `main` is only one."""
    if _stem(_top(main)) in (*_PROJECT_STEMS, folder.name.lower()):
        return False
    candidates = Candidates(folder, _programs(folder))
    others = set(candidates.files) - candidates.uses(main)
    bots = [file for file in others if not is_helper(file) and candidates.chance(file) is Chance.SPEAKS]
    owners = set(map(_top, (main, *bots)))
    return len(owners) > 2 or sum((folder / owner).is_dir() for owner in owners) > 1


def is_one_project(folder: Path) -> bool:
    """Whether it looks like one bot's own folder, where a folder of entries is expected."""
    if os.path.isfile(folder / "bot.toml"):  # noqa: PTH113 (it never raises)
        return True
    candidates = Candidates(folder, _programs(folder))
    speaking = (file for file in candidates.files if not is_helper(file) and candidates.chance(file) is Chance.SPEAKS)
    bots = list(islice(speaking, _MOST_SPEAKING_FILES))
    imported = {part for file in bots if language_of(file) is PYTHON for part in candidates.uses(file)}
    mains = [file for file in bots if file not in imported]
    if len(set(map(_top, mains))) != 1 or next(speaking, None):
        return False
    stems = {_stem(_top(file)) for file in (mains[0], *candidates.uses(mains[0]))}
    return len(stems) > 1 or not stems.isdisjoint(_PROJECT_STEMS)


def _top(file: str) -> str:
    return file.partition("/")[0]


def _programs(folder: Path) -> list[str]:
    """Sources, headers and executables, nearest first. In a huge folder, the search stops early."""
    found, folders, seen = [], [folder], 0
    for parent in folders:  # the list grows as it is read
        with suppress(OSError):
            for path in sorted(parent.iterdir()):
                seen += 1
                if is_litter(path) or path.name in OTHERS_CODE:
                    continue
                if path.is_dir() and not path.is_symlink():
                    folders.append(path)
                elif path.is_file() and (is_program(path) or path.suffix in HEADERS):
                    found.append(path.relative_to(folder).as_posix())
        if seen > MOST_FILES:
            break
    return found


def _as_released(candidates: Candidates, folder: Path, given: Path) -> str | None:
    """The first release's choice, unless its text shows that it cannot have played, and another file may."""
    chosen = first_release.main_file(given, is_executable)
    main = chosen and (given / chosen).relative_to(folder).as_posix()
    if main is None or main not in candidates.files:
        return None
    chance = candidates.chance(main)
    exports = re.search(r"module\.exports|^export ", read_source(folder / main), re.MULTILINE)
    if exports and any(main in candidates.uses(file) for file in _declared(folder)):
        return None
    if chance is Chance.SPEAKS or (chance is Chance.MAYBE and not is_helper(main)):
        return main
    ours = chance, not is_helper(main)
    better = any((candidates.chance(file), not is_helper(file)) > ours for file in candidates.files)
    return None if better or (not chance and _is_wrapper(main)) else main


def _best(candidates: Candidates, folder: Path, given: Path) -> str:
    found = list(candidates.files)
    projects = [name for name in (CMAKE_FILE, *MAKEFILES) if (folder / name).is_file()]
    if projects and not any(map(candidates.chance, found)):
        return projects[0]
    if not found:
        raise NoBotError(f"{given} holds no bot; it needs {KINDS}, or a bot.toml that says what to run")
    declared = set(_declared(folder))
    built = "\n".join(read_source(folder / name) for name in projects)
    used = {part for file in found if candidates.chance(file) is Chance.SPEAKS for part in candidates.uses(file)}

    def may_be(file: str) -> bool:
        return candidates.chance(file) is Chance.MAYBE and not (is_helper(file) or file in used)

    found = narrowed(
        found,
        lambda file: file in declared and candidates.chance(file) >= Chance.MAYBE,
        lambda file: candidates.chance(file) is Chance.SPEAKS and not is_helper(file),
        may_be,
        lambda file: candidates.chance(file) is Chance.SPEAKS,
        candidates.chance,
        lambda file: not is_helper(file),
        lambda file: not _is_wrapper(file),
        lambda file: not file.endswith(HEADERS),
        lambda file: _stem(file) in ("main", "__main__", "index"),
        lambda file: _stem(file) in ("bot", folder.name.lower(), given.name.lower()),
    )
    parts = {part for file in found if candidates.chance(file) > Chance.NO_SIGN for part in candidates.uses(file)}
    found = narrowed(found, lambda file: file not in parts, lambda file: PurePosixPath(file).name in built)
    found = narrowed(found, lambda file: "/" not in file)
    if len(found) > 1:
        rename = f"call it main{PurePosixPath(found[0]).suffix}, or " * ("main" not in map(_stem, candidates.files))
        cure = f"{rename}name it in {folder / 'bot.toml'}, as in run = {run_value(found[0])}"
        raise AmbiguousError(f"cannot tell which file of {given} is the main one ({listed(found)}); {cure}")
    return found[0]


def narrowed(files: list[str], *preferences: Callable[[str], object]) -> list[str]:
    """Each preference in turn keeps the files that it likes, unless it likes none."""
    for prefers in preferences:
        if len(files) > 1:
            files = list(filter(prefers, files)) or files
    return files


def _stem(file: str) -> str:
    return PurePosixPath(file).stem.lower()


def run_value(file: str) -> str:
    """A file as the value of `run` in bot.toml."""
    return json.dumps(file if re.fullmatch(r"[\w./+-]+", file) else [file], ensure_ascii=False)


def _is_wrapper(file: str) -> bool:
    """A script or a built program: what the real sources are preferred to."""
    return language_of(file) in (None, SHELL, JAR) and not file.endswith(HEADERS)


def _declared(folder: Path) -> Iterator[str]:
    """The entry point that package.json gives: that of `npm start`, or else `bin` or `main`."""
    with suppress(ValueError, RecursionError, AttributeError, TypeError):
        package = json.loads(read_source(folder / "package.json"))
        programs = package.get("bin", {})
        named = [
            *re.findall(r"\bnode +(?:-\S+ +)*(\S+)", package.get("scripts", {}).get("start", "")),
            *([programs] if isinstance(programs, str) else programs.values()),
            package.get("main", "index.js"),
        ]
        paths = (PurePosixPath(f"{name}{end}") for name in named for end in ("", ".js", "/index.js"))
        yield from [str(path) for path in paths if os.path.isfile(folder / path)][:1]  # noqa: PTH113 (it never raises)
