"""The kits: the clients for C++, Java and JavaScript, each one file that lies beside a bot and is never the bot."""

import re
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from arena.core.text import decoded
from arena.launch.files import File, Files
from arena.launch.languages import (
    CPP,
    HEADERS,
    JAVA,
    JAVASCRIPT,
    Language,
    code_alone,
    has_entry_point,
    language_of,
    read_source,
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
_ADVICE = {
    r"arena\.hpp'?:? (No such file|file not found)": "Put the kit beside your bot: `arena new cpp` writes arena.hpp.",
    "package Arena does not exist": "Arena.java must be beside your bot, and have the same `package` line.",
    r"symbol: +\w+ (Card|Suit|Trick|Round|Rules|Switch)\b": "Outside a bot's class, write Arena.Card and the like.",
    r"private access in (Arena\.)?(Card|Trick|Round)": "In a bot's class, the kit's Card hides yours; rename yours.",
}


def advice_on(output: str, files: Files) -> list[str]:
    """For a build that has failed, if the cause may be in how it uses a kit."""
    found = [advice for sign, advice in _ADVICE.items() if re.search(sign, output)][:1]
    sources = ((name, decoded(file.data)) for name, file in files.items() if kit_of(name))
    return found if found and any(kit_named_in(name, source) for name, source in sources) else []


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
    return bool(_kit_by_name(path.name)) and is_kit(path.name, read_source(path))


def is_our_copy(file: str, data: bytes) -> bool:
    """Whether it is this release's kit, with no change."""
    kit = _kit_by_name(file)
    return bool(kit and data.replace(b"\r\n", b"\n") == kit.path.read_bytes())


def missing_kit(folder: Path, main: str, files: Callable[[], Files]) -> Files:
    """This release's kit, if `main` wants one beside it and none of the bot's `files` can be that."""
    source = read_source(folder / main) if kit_of(main) else ""
    if not (kit := kit_named_in(main, source)) or re.search(rf"(\w|\.\.)[/\\]{re.escape(kit.name)}[\"'>]", source):
        return {}
    beside = str(PurePosixPath(main).with_name(kit.name))
    if (folder / beside).is_file() or any(PurePosixPath(name).name.lower() == kit.name.lower() for name in files()):
        return {}
    data = kit.path.read_bytes()
    if kit.language is JAVA:
        codes = (code_alone(decoded(file.data)) for name, file in files().items() if language_of(name) is JAVA)
        if any(re.search(r"\b(class|interface|enum|record)\s+Arena\b", code) for code in codes):
            return {}
        data = "".join(re.findall(r"\bpackage\s+[\w.]+\s*;", code_alone(source))[:1]).encode() + data
    return {beside: File(data, False)}


def _kit_by_name(file: str) -> Kit | None:
    return kit_of(file) if PurePosixPath(file).name.lower().startswith("arena") else None
