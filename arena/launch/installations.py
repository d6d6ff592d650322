"""Which files are a tool's own. A sandbox shows those, and nothing that merely lies beside them."""

import os
import re
from pathlib import Path

PARTS = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share", "conf", "pyvenv.cfg")
"""What is shown of a place where programs are installed. Never all: /usr/src/app is a usual project folder."""
_GO = "pkg/tool"
_MARKS = (
    *("pyvenv.cfg", "conda-meta", "lib*/python3*/os.py", "lib/rustlib", "lib/modules", "include/node"),
    *("libexec/gcc", "lib/clang", _GO),
)
"""What shows that a folder was made for one language's tools."""
_MOST_LINKS = 40


def installation_of(program: str, *prefixes: Path) -> tuple[Path, ...]:
    """`prefixes` are any folders that the program itself says it is installed in."""
    links = [Path(program).absolute()]
    while links[-1].is_symlink() and len(links) < _MOST_LINKS:
        links.append(Path(os.path.normpath(links[-1].parent.resolve() / links[-1].readlink())))
    real = links[-1].resolve()
    homes = [*prefixes, *([real.parent.parent] if real.parent.name == "bin" else [])]
    on_the_way = [link.parent.parent for link in links if _is_one_installation(link.parent.parent)]
    name = re.sub(r"[\d.-]+$", "", real.name) or real.name
    parts = [part for prefix in (*homes, *on_the_way) for part in _parts_of(prefix, name)]
    return tuple(dict.fromkeys([*parts, *links, real]))


def _parts_of(prefix: Path, name: str) -> list[Path]:
    """Of a place that many programs share, such as ~/.local, only what is named after the tool."""
    if _is_one_installation(prefix):
        return [prefix] if (prefix / _GO).is_dir() else [prefix / part for part in PARTS]
    own = re.compile(rf"(lib)?{re.escape(name)}(_modules|-?\d[\d.]*t?)?(\.so[\d.]*)?")
    folders = [prefix / part for part in ("lib", "lib64", "libexec", "include", "share")]
    return [path for folder in folders for path in folder.glob("*") if own.fullmatch(path.name)]


def _is_one_installation(prefix: Path) -> bool:
    real = prefix.resolve()
    if ".local" in (prefix.name, real.name) or real.parent.name == "home" or Path.home().resolve().is_relative_to(real):
        return False
    return any(any(prefix.glob(mark)) for mark in _MARKS)
