"""Listing a folder, a zip or a tar as the same kind of members. Nothing is written, and nothing is read unasked."""

import bz2
import gzip
import io
import lzma
import os
import re
import stat
import tarfile
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Literal, NamedTuple

from arena.core.errors import ArenaError
from arena.core.text import printable
from arena.launch.files import is_litter

MOST_MEMBERS = 50_000
"""In one student's archive, with those that are ignored."""
MOST_UNPACKED = 256 << 20
"""The bytes of all one student's archives, and of what their tars unpack to."""
MOST_IN_A_DOWNLOAD = 500_000
TAR_SECONDS = 10
SUFFIX = re.compile(r"\.(zip|tar|tgz|txz|tar\.(gz|xz|bz2))$", re.IGNORECASE)
_MOST_HEADER_BYTES = 1 << 14
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], io.BufferedIOBase]] = {
    b"\x1f\x8b": lambda file: gzip.GzipFile(fileobj=file),
    b"\xfd7": lzma.LZMAFile,
    b"BZ": bz2.BZ2File,
}


class RefusedError(ArenaError):
    """Why a hand-in is not unpacked."""


class Member(NamedTuple):
    """One thing in a folder or an archive."""

    path: str
    """With forward slashes, and not yet checked."""
    kind: Literal["file", "folder", "link"]
    size: int
    executable: bool
    open: Callable[[], IO[bytes]]
    old_code_page: bool = False
    """Whether its name is in one. The archive does not say which, so it is read as code page 437."""

    def read(self) -> bytes:
        """Never more than the size that it declares."""
        with _readable(self.path), self.open() as file:
            return file.read(self.size)


class Allowance:
    """What is left of `MOST_UNPACKED` for one student."""

    def __init__(self) -> None:
        self.left = MOST_UNPACKED

    def spend(self, size: int, name: str) -> None:
        self.left -= size
        if self.left < 0:
            raise RefusedError(f"{printable(name)} unpacks to more than {MOST_UNPACKED >> 20} MB; hand in only the bot")


@contextmanager
def open_download(path: Path, depth: int | None = None) -> Iterator[list[Member]]:
    """A folder may be listed only to some `depth`."""
    if path.is_dir():
        yield list(_folder_members(path, depth))
        return
    if not path.is_file():
        raise ArenaError(f"there is no file or folder {path}; check the path")
    with path.open("rb") as file:
        with _readable(path.name):  # the last part of a split archive makes even this raise
            is_zip = zipfile.is_zipfile(file)
        if is_zip:
            members = _zip_members(file, path.name)
        elif SUFFIX.search(path.name) and path.suffix.lower() != ".zip":
            raise ArenaError(f"{path} is not a zip; unpack it, and give the folder")
        else:
            raise ArenaError(f"{path} is not a whole zip; download it again, or give the folder that it unpacks to")
        _check_count(len(members), MOST_IN_A_DOWNLOAD, path.name)
        yield members


def file_member(name: str, path: Path) -> Member:
    return Member(name, "file", path.stat().st_size, False, partial(io.FileIO, path))


def unpack(archive: Member, allowance: Allowance) -> list[Member]:
    """What it is is told from its content, since people rename archives."""
    allowance.spend(archive.size, archive.path)
    data = archive.read()
    if data.startswith(b"PK"):
        _check_count(data.count(b"PK\x01\x02"), MOST_MEMBERS, archive.path)  # before zipfile lists them all
        return _zip_members(io.BytesIO(data), archive.path)
    with _readable(archive.path):
        if decompressor := _DECOMPRESSORS.get(data[:2]):
            data = decompressor(io.BytesIO(data)).read(allowance.left + 1)
            allowance.spend(len(data), archive.path)
        return _tar_members(data, archive.path)


def _check_count(count: int, most: int, name: str) -> None:
    if count > most:
        raise RefusedError(f"{printable(name)} holds more than {most:,} files; leave out what the bots do not need")


@contextmanager
def _readable(name: str) -> Iterator[None]:
    try:
        yield
    except RefusedError:
        raise
    except Exception as error:  # each library has errors of its own for a damaged archive
        cause = printable(str(error).partition("\n")[0].rstrip(":") or type(error).__name__, 80)
        raise RefusedError(f"{printable(name)} cannot be read ({cause}); pack it again as an ordinary zip") from None


def _folder_members(folder: Path, depth: int | None) -> Iterator[Member]:
    """A clone's .git, or a virtual environment, is listed without what is in it."""
    count = 0
    for parent, folders, files in os.walk(folder):
        _check_count(count := count + len(folders) + len(files), MOST_IN_A_DOWNLOAD, str(folder))
        for name in sorted([*folders, *files]):
            path = Path(parent, name)
            status, relative = path.lstat(), path.relative_to(folder).as_posix()
            yield Member(
                relative, _kind(status.st_mode), status.st_size, bool(status.st_mode & 0o100), partial(io.FileIO, path)
            )
            if name in folders and is_litter(path):
                folders.remove(name)
                yield Member(f"{relative}/CACHEDIR.TAG", "file", 0, False, io.BytesIO)
        if len(Path(parent).relative_to(folder).parts) + 1 == depth:
            folders.clear()


def _kind(mode: int) -> Literal["file", "folder", "link"]:
    """A device or a pipe is refused as a link is. A zip made on Windows has no modes."""
    return "folder" if stat.S_ISDIR(mode) else "file" if stat.S_IFMT(mode) in (0, stat.S_IFREG) else "link"


def _zip_members(file: IO[bytes], name: str) -> list[Member]:
    with _readable(name):
        archive = zipfile.ZipFile(file)

    def opened(info: zipfile.ZipInfo) -> IO[bytes]:
        if info.flag_bits & 1:
            raise ValueError("it needs a password")
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # zipfile bounds only these
            raise ValueError("its compression is not Deflate")
        return archive.open(info)

    members = []
    for info in archive.infolist():
        utf_8 = info.filename if info.flag_bits & 0x800 else _as_utf_8(info.filename)
        path, mode = (utf_8 or info.filename).replace("\\", "/"), (info.external_attr >> 16) * (info.create_system == 3)
        kind = "folder" if path.endswith("/") else _kind(mode)
        members.append(Member(path, kind, info.file_size, bool(mode & 0o100), partial(opened, info), not utf_8))
    return members


def _as_utf_8(name: str) -> str | None:
    """Many tools write UTF-8 without saying so."""
    try:
        return name.encode("cp437").decode()
    except UnicodeError as error:  # one that is not even in code page 437 came from a field that is in UTF-8
        return name if isinstance(error, UnicodeEncodeError) else None


class _TarHeaders(io.BytesIO):
    """Stops the listing of a tar whose headers are made to be slow to parse."""

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self.deadline: float | None = time.monotonic() + TAR_SECONDS

    def read(self, size: int | None = -1) -> bytes:
        if self.deadline and ((size or 0) > _MOST_HEADER_BYTES or time.monotonic() > self.deadline):
            raise ValueError("its headers are too large")
        return super().read(size)


def _tar_members(data: bytes, name: str) -> list[Member]:
    source = _TarHeaders(data)
    archive, members = tarfile.TarFile(fileobj=source, encoding="cp437"), []

    def opened(info: tarfile.TarInfo) -> IO[bytes]:
        return archive.extractfile(info) or io.BytesIO()

    for info in archive:
        kind = _kind(stat.S_IFDIR if info.isdir() else stat.S_IFREG if info.isfile() else stat.S_IFLNK)
        utf_8, size = info.name if "path" in info.pax_headers else _as_utf_8(info.name), max(info.size, 0)
        members.append(
            Member(utf_8 or info.name, kind, size, bool(info.mode & 0o100), partial(opened, info), not utf_8)
        )
        _check_count(len(members), MOST_MEMBERS, name)
    source.deadline = None
    return members
