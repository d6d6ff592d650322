"""What a BOT argument means: a house bot, a source file, a folder, an executable or a command line."""

import os
import re
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from arena.errors import ArenaError
from arena.launch.files import MOST_BYTES, Files, is_litter, list_files, read_files
from arena.launch.house import HOUSE_NAMES
from arena.launch.languages import CPP, HEADERS, SUFFIXES, C, language_of, local_includes
from arena.protocol.requests import client_name
from arena.text import printable, read_text, suggestion

_KINDS = f"a source file ({' '.join(SUFFIXES)}) or an executable"


@dataclass(frozen=True)
class Bot:
    """One of `house`, `main` and `command` says what to run."""

    name: str
    house: str | None = None
    main: str | None = None
    command: tuple[str, ...] = ()
    folder: Path = Path()
    """Where `main` and `only` start from, and where the bot runs."""
    only: tuple[str, ...] | None = None
    """Its files, if it is not the whole folder."""

    def files(self) -> Files:
        if self.house:
            return {}
        return read_files(self.folder, list_files(self.folder) if self.only is None else self.only)


def find_bot(text: str, base: Path = Path(), *, shares_folder: bool = False) -> Bot:
    """`shares_folder` says that the files beside it may be rivals', so that only a same-stem header is its own."""
    if text in HOUSE_NAMES:
        return Bot(text, house=text)
    path = base / os.path.expanduser(text)  # noqa: PTH111 (Path.expanduser raises for an unknown user)
    if text and os.path.exists(path):  # noqa: PTH110 (Path.exists raises for a long command line)
        return _in_folder(path.resolve()) if path.is_dir() else _in_file(path, shares_folder)
    words = split_command(text)
    if words and (shutil.which(words[0]) or (len(words) > 1 and os.access(base / words[0], os.X_OK))):
        named = next((word for word in words[1:] if os.path.isfile(base / word)), words[0])  # noqa: PTH113
        return Bot(client_name(Path(named).stem), command=words, folder=base.resolve())
    if len(words) > 1:
        raise ArenaError(f"'{printable(text)}' is no file, and there is no program '{printable(words[0])}'; check both")
    if language_of(text) or "/" in text:
        raise ArenaError(f"there is no file or folder {printable(str(path))}; check the path, or see `arena new`")
    raise ArenaError(f"'{printable(text)}' is no file, folder, program or house bot; {suggestion(text, HOUSE_NAMES)}")


def split_command(text: str) -> tuple[str, ...]:
    """As a shell would split it, though no shell runs it."""
    try:
        return tuple(shlex.split(text.replace("\\", "\\\\") if os.name == "nt" else text))
    except ValueError:
        raise ArenaError(f"a quote is not closed in the command {printable(text)}; close it") from None


def is_executable(path: Path) -> bool:
    return path.is_file() and (path.suffix.lower() == ".exe" if os.name == "nt" else os.access(path, os.X_OK))


def _in_file(path: Path, shares_folder: bool) -> Bot:
    name = client_name(path.stem)
    path = path.resolve()
    if path.suffix in HEADERS:
        path = next((source for suffix in CPP.suffixes if (source := path.with_suffix(suffix)).is_file()), path)
    elif not (language_of(path.name) or is_executable(path)):
        raise ArenaError(f"cannot run {path}: it is not {_KINDS}; rename it, make it executable, or quote a command")
    only = [path.name]
    if language_of(path.name) in (C, CPP):
        only += [header.name for suffix in HEADERS if (header := path.with_suffix(suffix)).is_file()]
        for file in [] if shares_folder else only:  # the list grows as it is read
            included = local_includes(read_text(path.parent / file, MOST_BYTES))
            only += sorted({each for each in included if (path.parent / each).is_file()} - set(only))
    return Bot(name, main=path.name, folder=path.parent, only=tuple(only))


def _in_folder(folder: Path) -> Bot:
    files = sorted(path.name for path in folder.iterdir() if path.is_file() and not is_litter(path))
    if not any(language_of(file) or is_executable(folder / file) for file in files):
        files = list_files(folder)
    found = [file for file in files if language_of(file)]
    found = found or [file for file in files if is_executable(folder / file)]
    found = found or [file for file in files if file.endswith(HEADERS)]
    if not found:
        raise ArenaError(f"{folder} holds no bot; it needs {_KINDS}")
    if len(found) > 1:
        found = [file for file in found if _looks_main(folder / file)] or found
    for stems in (("main", "__main__"), ("bot", folder.name.lower())):
        found = [file for file in found if PurePosixPath(file).stem.lower() in stems] or found
    if len(found) > 1:
        cure = f"call it main{PurePosixPath(found[0]).suffix}"
        raise ArenaError(f"cannot tell which file of {folder} is the main one ({', '.join(found[:6])}); {cure}")
    return Bot(client_name(folder.name), main=found[0], folder=folder)


def _looks_main(path: Path) -> bool:
    language = language_of(path.name)
    if language is None or not path.is_file():
        return False
    return path.stem.lower() in ("main", "__main__") or bool(re.search(language.main_mark, read_text(path, MOST_BYTES)))
