"""What works on the laptop that a bot was written on, made to work here too. Only a copy is changed."""

import os
import re

from arena.core.text import decoded, start_of
from arena.launch.bot_toml import as_line
from arena.launch.bots import Bot
from arena.launch.candidates import programs_in
from arena.launch.files import File, Files, is_executable
from arena.launch.languages import HEADERS, SHELL, is_c, language_of

_INCLUDE = re.compile(rb'(#[ \t]*include[ \t]*"(?:\.\.?[/\\])*)([^"\n]+)')


def needs_mending(bot: Bot) -> bool:
    """Whether it is started through a script that has Windows line ends, or has lost its right to be executed."""
    named = [bot.main] if bot.main else as_line(bot.command).split() if bot.declared_in else []
    if os.name == "nt" or not named or language_of(named[0]) not in (None, SHELL):
        return False
    scripts = [each for each in bot.only or programs_in(bot.folder) if language_of(each) is SHELL]
    scripts += [each for each in named if start_of(bot.folder / each, 2) == b"#!"]
    has_lost_its_right = not bot.main and named[0] in scripts and not is_executable(bot.folder / named[0])
    return has_lost_its_right or any(b"\r\n" in start_of(bot.folder / each, 4096) for each in scripts)


def mended(files: Files) -> Files:
    """Scripts lose their Windows line ends. C loses UTF-16, and each #include gets its file's own letter case."""
    spellings: dict[bytes, list[bytes]] = {}
    for parts in (name.encode("utf-8", "surrogateescape").split(b"/") for name in files):
        for ending in (b"/".join(parts[at:]) for at in range(len(parts))):
            spellings.setdefault(ending.lower(), []).append(ending)

    def respelt(include: re.Match[bytes]) -> bytes:
        known = spellings.get(include[2].replace(b"\\", b"/").lower(), [include[2]])
        return include[0] if include[2] in known else include[1].replace(b"\\", b"/") + known[0]

    def mend(name: str, file: File) -> File:
        if (file.data.startswith(b"#!") or language_of(name) is SHELL) and b"\0" not in file.data:
            return File(file.data.replace(b"\r\n", b"\n"), True)
        if is_c(name) or name.endswith(HEADERS):
            data = decoded(file.data).encode() if b"\0" in file.data[:4] else file.data
            return File(_INCLUDE.sub(respelt, data), False)
        return file

    return {name: mend(name, file) for name, file in files.items()}
