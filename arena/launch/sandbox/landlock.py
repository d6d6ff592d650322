"""Landlock with a seccomp filter: a sandbox that needs no namespace, and so nothing installed or permitted."""

import os
import re
import stat
import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from arena.core import system
from arena.launch.keeper import kernel
from arena.launch.keeper.keeper import Orders
from arena.launch.program import Conditions, Program
from arena.launch.sandbox import filters
from arena.launch.sandbox.base import Child, Errors, Sandbox, SandboxError
from arena.launch.sandbox.founding import Keeper
from arena.launch.sandbox.view import View
from arena.launch.scratch import Growth, Scratch, tree_of
from arena.launch.tools import PACKAGE

_NOBODY = 65534
_DEVICES = ("null", "zero", "full")
_HARMLESS = (
    *("dev/random", "dev/urandom", "proc/cpuinfo", "proc/meminfo", "proc/stat", "sys/devices/system/cpu"),
    *("etc/passwd", "etc/group", "etc/hosts", "etc/host.conf", "etc/nsswitch.conf", "etc/mime.types"),
    *("etc/ssl/openssl.cnf", "etc/pki/tls/openssl.cnf", "etc/pki/tls/openssl.d", "etc/crypto-policies"),
)
"""Landlock cannot make a file seem absent, and some programs give up at one that is there and cannot be read."""
_LACKING = (
    "arena: this sandbox is Landlock, which gives a bot no /dev/shm, no sockets, and no /tmp but $TMPDIR.\n"
    "arena: do without those, or ask the organiser for bubblewrap, which has them.\n"
)


class Landlock(Sandbox):
    """With no mounts, the program's folders are temporary ones of the machine's."""

    own_processes = 1

    def __init__(self, program: Program, conditions: Conditions, building: bool, at_most: int | None) -> None:
        """`at_most` is the latest version of Landlock to use."""
        super().__init__(program, conditions)
        try:
            version = min(kernel.landlock_version(), at_most or sys.maxsize)
        except OSError:
            raise SandboxError("this kernel lacks it, has it turned off, or a container forbids it") from None
        self.user = _NOBODY if system.is_root() else None
        self._scratch = Scratch()
        try:
            folders = self._make_folders(program, building)
            self._growth = Growth(*folders)
            self._orders = self._draw_up_orders(version, program.moved(str(folders[0])), folders)
        except BaseException:
            self.close()
            raise

    def _make_folders(self, program: Program, building: bool) -> list[Path]:
        own = program.folder.resolve() if building else self._scratch.copy_of(program.folder)
        (temporary := self._scratch.path / "tmp").mkdir()
        self._settle(temporary if building else own, temporary, system.user_name(self.user))
        for_java = (
            f'-Djava.io.tmpdir="{temporary}" -Duser.home="{self.environment["HOME"]}"'  # it reads neither variable
        )
        self.environment["JAVA_TOOL_OPTIONS"] = for_java
        if PACKAGE in self.view.others:  # Python could not list the folder that holds it
            (self._scratch.path / PACKAGE.name).symlink_to(PACKAGE)
            self.environment["PYTHONPATH"] = str(self._scratch.path)
        if self.user:
            for path in (self._scratch.path, temporary, *tree_of(own)):
                system.give(path, self.user)
        return [own, temporary]

    def _draw_up_orders(self, version: int, command: list[str], folders: list[Path]) -> Orders:
        orders, (readable, is_closed) = Orders(), _readable(self.view)
        orders.command, orders.tasks = self._limited(command, None), 2 * self.limits.threads
        orders.version, orders.seccomp = version, filters.number_of("seccomp")
        orders.filter, orders.questions = filters.for_landlock(version)
        orders.readable = [*readable, str(self._scratch.path)]
        orders.devices, orders.folders = [f"/dev/{name}" for name in _DEVICES], list(map(str, folders))
        orders.user = self.user
        orders.past_modes = is_closed or any(map(_is_closed, folders))
        return orders

    def start(self, environment: Mapping[str, str], errors: Errors) -> Child:
        self._orders.environment = dict(environment)
        return Keeper(self._orders, errors)

    def written(self, pids: Sequence[int]) -> int:
        return self._growth.bytes() + system.nameless_files(pids[1:]).on_disk

    def advice(self, printed: str) -> str:
        return _LACKING if re.search("Permission denied|AccessDenied|EACCES", printed) else ""

    def close(self) -> None:
        self._scratch.close()


@lru_cache(1024)
def _readable(view: View) -> tuple[list[str], bool]:
    """And whether modes would keep another user from any of it."""
    paths = [part for path in view.installed for part in _without(path.resolve(), view.hidden_in(path))]
    paths += [*view.others, *filter(Path.exists, (Path("/", name) for name in _HARMLESS))]
    return list(dict.fromkeys(map(str, paths))), any(map(_is_closed, (*view.installed, *paths)))


def _without(path: Path, hidden: list[Path]) -> Iterator[Path]:
    """Landlock only allows, so a folder with a secret in it is given piece by piece."""
    if not any(secret.is_relative_to(path) for secret in hidden):
        yield path
    elif path not in hidden and os.access(path, os.R_OK):
        for part in path.iterdir():
            yield from () if part.is_symlink() else _without(part, hidden)


def _is_closed(path: Path) -> bool:
    wanted = {path: stat.S_IROTH} | dict.fromkeys(path.parents, stat.S_IXOTH)
    found = {each: each.stat() for each in wanted}
    return any(not (found[each].st_mode & right or found[each].st_uid == _NOBODY) for each, right in wanted.items())
