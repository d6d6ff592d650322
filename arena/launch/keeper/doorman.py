"""The calls that Landlock does not govern, and that an honest program needs: each is allowed on what is its own."""

import ctypes
import errno
import os
import select

from arena.launch.keeper import kernel

SIGNALS = ("kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo")
MODES_AND_TIMES = ("chmod", "fchmod", "fchmodat", "utimensat")
TRUNCATION = ("truncate",)
MOVES = ("rename", "renameat", "renameat2")
_CURRENT_FOLDER, _NO_FOLLOW, _LONGEST_PATH = -100, 0x100, 4096


class Doorman:
    """Answers the questions of one sandbox's filter.

    It changes a file itself, through a descriptor that it has checked, since the caller could change the path between
    a check and the kernel's reading of it.
    """

    def __init__(self, listener: int, names: dict[int, str], group: int, folders: list[str]) -> None:
        """`names` are those of the calls, by number. The sandbox's own are its process `group` and its `folders`."""
        self._listener, self._names, self._group = listener, names, group
        self._folders = tuple(os.fsencode(f"{folder}/") for folder in folders)
        self._caller = 0
        self._opened: list[int] = []

    def serve(self) -> None:
        """Until nobody is left to ask."""
        (questions := select.poll()).register(self._listener, select.POLLIN)
        while questions.poll()[0][1] & (select.POLLIN | select.POLLHUP) != select.POLLHUP:
            try:
                question, self._caller, number, arguments = kernel.next_question(self._listener)
                kernel.answer(self._listener, question, self._decide(self._names[number], arguments))
            except OSError:  # the caller was interrupted, or has ended
                continue

    def _decide(self, name: str, arguments: list[int]) -> int | None:
        try:
            if name in SIGNALS:
                return None if self._is_its_own(ctypes.c_int(arguments[0]).value) else errno.ESRCH
            self._change(name, *arguments[:5])
        except OSError as error:
            return error.errno
        except (ValueError, OverflowError):
            return errno.EINVAL
        finally:
            while self._opened:
                os.close(self._opened.pop())
        return 0

    def _is_its_own(self, pid: int) -> bool:
        return os.getpgid(pid) == self._group if pid > 0 else pid in (0, -self._group)

    def _change(self, name: str, *words: int) -> None:
        here = _CURRENT_FOLDER
        if name in ("chmod", "fchmod", "fchmodat"):
            start, path, mode = {"chmod": (here, *words[:2]), "fchmod": (words[0], 0, words[1])}.get(name, words[:3])
            os.chmod(self._own(start, self._path(path)), mode & 0o777)
        elif name == "utimensat":
            file = self._own(words[0], self._path(words[1]), os.O_NOFOLLOW if words[3] & _NO_FOLLOW else 0)
            kernel.call("utimensat", here, file, self._read(words[2], 32).ljust(32, b"\0") if words[2] else None, 0)
        elif name == "truncate":
            os.truncate(self._own(here, self._path(words[0])), words[1])
        else:
            moved = (here, words[0], here, words[1]) if name == "rename" else words
            flags = words[4] if name == "renameat2" else 0
            kernel.call("renameat2", here, self._own_name(*moved[:2]), here, self._own_name(*moved[2:4]), flags)

    def _own_name(self, start: int, address: int) -> bytes:
        folder, name = os.path.split(self._path(address).rstrip(b"/"))
        return self._own(start, folder) + b"/" + name

    def _own(self, start: int, path: bytes, flags: int = 0) -> bytes:
        """A path that leads for certain to the file that the caller means, if that is its own."""
        caller, start = b"/proc/%d" % self._caller, ctypes.c_int(start).value
        base = caller + (b"/cwd" if start == _CURRENT_FOLDER else b"/fd/%d" % start)
        if path.startswith(b"/proc/self/"):
            path = caller + path.removeprefix(b"/proc/self")
        self._opened.append(os.open(os.path.join(base, path), os.O_PATH | flags) if path else os.open(base, os.O_PATH))
        certain = b"/proc/self/fd/%d" % self._opened[-1]
        if not (os.readlink(certain) + b"/").startswith(self._folders):
            raise PermissionError(errno.EPERM, "not its own")
        return certain

    def _path(self, address: int) -> bytes:
        return self._read(address, _LONGEST_PATH).partition(b"\0")[0] if address else b""

    def _read(self, address: int, size: int) -> bytes:
        self._opened.append(os.open(f"/proc/{self._caller}/mem", os.O_RDONLY))
        return os.pread(self._opened[-1], size, address)
