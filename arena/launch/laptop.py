"""What works on the laptop that a bot was written on, made to work here too. Only a copy is changed."""

import re

from arena.launch.files import File, Files
from arena.launch.languages import HEADERS, SHELL, is_c, language_of
from arena.text import decoded

_INCLUDE = re.compile(rb'(#[ \t]*include[ \t]*"(?:\.\.?[/\\])*)([^"\n]+)')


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
