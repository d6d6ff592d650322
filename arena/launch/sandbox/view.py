"""What a sandbox shows of the machine."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from arena.launch.cache import cache_root
from arena.launch.installations import PARTS
from arena.launch.tools import Tool

_SYSTEM = (Path("/"), Path("/usr"), Path("/usr/local"))
_SETTINGS = ("alternatives", "ld.so.cache", "ld.so.conf", "ld.so.conf.d", "java*", "python3*", "maven")


class View(NamedTuple):
    """All that a program may read, beside its own folder."""

    installed: tuple[Path, ...]
    """The system's programs, and its tools. None lies inside another."""
    hidden: tuple[Path, ...]
    """What must not be seen, though it may lie inside those. These paths have no links in them."""
    others: tuple[Path, ...]
    """Its build and our package, wherever they lie."""
    search_path: tuple[str, ...]

    def hidden_in(self, folder: Path) -> list[Path]:
        real = folder.resolve()
        return [secret for secret in self.hidden if secret != real and secret.is_relative_to(real)]


@lru_cache(1024)
def view_of(tools: tuple[Tool, ...], others: tuple[Path, ...], hidden: tuple[Path, ...]) -> View:
    system = [prefix / part for prefix in _SYSTEM for part in PARTS]
    system += [path for pattern in _SETTINGS for path in Path("/etc").glob(pattern)]
    of_tools = [path for tool in tools for path in tool.installation]
    installed: list[Path] = []
    for path in sorted(filter(Path.exists, [*system, *of_tools]), key=lambda path: len(path.parts)):
        if not any(map(path.is_relative_to, installed)):
            installed.append(path)
    hidden = (*hidden, cache_root())
    others = tuple(
        path for path in others if any(map(path.is_relative_to, hidden)) or not any(map(path.is_relative_to, installed))
    )
    folders = [folder for tool in tools for folder in (Path(tool.path).parent, *tool.installation)]
    own = [str(folder) for folder in folders if folder.name == "bin" or folder not in of_tools]
    return View(tuple(installed), hidden, others, tuple(dict.fromkeys([*own, "/usr/local/bin", "/usr/bin", "/bin"])))
