"""The kits: the clients for C++, Java and JavaScript, each one file that lies beside a bot and is never the bot."""

import re
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from arena.core.text import decoded, start_of
from arena.launch.files import File, Files
from arena.launch.languages import (
    CPP,
    HEADERS,
    JAVA,
    JAVASCRIPT,
    SCANNED_BYTES,
    Language,
    code_alone,
    has_entry_point,
    language_of,
    without_comments,
)
from arena.launch.tools import PACKAGE

BOTS = PACKAGE / "_bots" if (PACKAGE / "_bots").is_dir() else PACKAGE.parent / "bots"
"""The project's `bots/`, which a wheel holds as `arena/_bots`."""
_MARK = "// Card Arena's kit for "


class Kit(NamedTuple):
    """One language's client."""

    language: Language
    name: str
    sign: re.Pattern[str]
    """How a bot's source names it."""

    @property
    def path(self) -> Path:
        return BOTS / "kits" / self.language.name / self.name


KITS = (
    Kit(CPP, "arena.hpp", re.compile(r'#[ \t]*include[ \t]*["<](?:[^">\n]{0,200}[/\\])?arena\.hpp[">]')),
    Kit(JAVA, "Arena.java", re.compile(r"\bArena\s*\.\s*(?:Player|BelotePlayer|run)\b")),
    Kit(JAVASCRIPT, "arena.mjs", re.compile(r"""/arena\.mjs["'`]""")),
)


def kit_of(file: str) -> Kit | None:
    """The kit for that file's language."""
    language = CPP if file.endswith(HEADERS) else language_of(file)
    return next((kit for kit in KITS if kit.language is language), None)


def kit_named_in(file: str, source: str) -> Kit | None:
    kit = kit_of(file)
    return kit if kit and kit.sign.search(without_comments(source)) else None


def is_kit(file: str, source: str) -> bool:
    """Of any release, or a download's copy such as `arena (1).hpp`. One with a bot written into it is that bot."""
    if not ((kit := _kit_by_name(file)) and _MARK in source[:1000]):
        return False
    if kit.language.entry_point:
        return not has_entry_point(kit.language, source)
    return not re.search(r"(?m)^(await )?run\(", source)


def is_kit_file(path: Path) -> bool:
    return bool(_kit_by_name(path.name)) and is_kit(path.name, decoded(start_of(path, SCANNED_BYTES)))


def is_our_copy(file: str, data: bytes) -> bool:
    """Whether it is this release's kit, with no change."""
    kit = _kit_by_name(file)
    return bool(kit and data.replace(b"\r\n", b"\n") == kit.path.read_bytes())


def missing_kit(main: str, files: Files) -> Files:
    """This release's kit, beside `main`, if that names one and nothing among the files can be it."""
    source = decoded(files[main].data) if main in files else ""
    kit = kit_named_in(main, source)
    if not kit or any(PurePosixPath(name).name.lower() == kit.name.lower() for name in files):
        return {}
    data = kit.path.read_bytes()
    if kit.language is JAVA:
        codes = (code_alone(decoded(file.data)) for name, file in files.items() if language_of(name) is JAVA)
        if any(re.search(r"\b(class|interface|enum|record)\s+Arena\b", code) for code in codes):
            return {}
        data = "".join(re.findall(r"\bpackage\s+[\w.]+\s*;", code_alone(source))[:1]).encode() + data
    return {str(PurePosixPath(main).with_name(kit.name)): File(data, False)}


def _kit_by_name(file: str) -> Kit | None:
    return kit_of(file) if PurePosixPath(file).name.lower().startswith("arena") else None
