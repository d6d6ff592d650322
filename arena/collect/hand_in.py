"""One student's hand-in, made into the files of a bot: unpacked, checked, unwrapped and named as the code expects."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from arena.collect.archives import SUFFIX, Allowance, Member, RefusedError, unpack
from arena.launch.candidates import is_helper
from arena.launch.files import (
    MOST_BYTES,
    MOST_FILES,
    TOOL_FOLDER_MARKS,
    File,
    Files,
    is_bulk,
    is_litter_name,
    is_native,
)
from arena.launch.languages import HEADERS, SCANNED_BYTES, language_of
from arena.launch.layout import names_folder
from arena.text import decoded, printable

MOST_NESTING = 3
"""Archives within archives, not counting the download."""
MOST_FOLDERS_DEEP = 32
WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com[0-9]|lpt[0-9])(\..*)?")
_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".ppt", ".pptx", ".mp4", ".mov")
_UNREAD_ARCHIVES = (".rar", ".7z")
_PROJECT_FILES = ("bot.toml", "Makefile", "makefile", "Cargo.toml", "package.json", "go.mod")
_NOTE = re.compile(r"(?i)readme[^/]*|[^/]*\.(md|html)")
_CANVAS_REPEAT = re.compile(r"(.+?)-(?:[0-9]{1,3}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})((?:\.[A-Za-z]\w*)*)")


class Unpacking:
    """Works out `files` from one attempt, and notes in `ignored` all that is not among them."""

    def __init__(self) -> None:
        self.ignored: list[str] = []
        self.wrapper: str | None = None
        """The name of the innermost folder that was removed from around the bot."""
        self._allowance = Allowance()

    def files(self, members: Sequence[Member], renumbered: bool) -> Files:
        """`renumbered` says that the site adds -1 to a name that it has seen before. Raises `RefusedError`."""
        members = self._kept(members)
        if renumbered:
            members = _original_names(members)
        members = self._unwrapped(self._unpacked(members, 0))
        latest = {member.path: member for member in members}
        self.ignored += [
            f"an earlier {each.path}" for each in members if each.kind == "file" and latest[each.path] is not each
        ]
        _check_size(list(latest.values()))
        has_code = _has_code(members)
        files = {f"{path}/": File(b"", False) for path, member in latest.items() if member.kind == "folder"}
        for path, member in latest.items():
            if member.kind == "file":
                data = member.read()  # a course site, or a zip made on Windows, loses the right to be executed
                files[path] = File(
                    data, member.executable or data.startswith(b"#!") or (is_native(data) and not has_code)
                )
        return files

    def _kept(self, members: Sequence[Member]) -> list[Member]:
        members = [each._replace(path=path) for each in members if (path := _checked_path(each.path))]
        tools = {str(PurePosixPath(each.path).parent) for each in members if each.path.endswith(TOOL_FOLDER_MARKS)}
        kept, ignored = _sorted_out(members, tools)
        if _excess(kept):
            folders = {folder for each in kept for folder in PurePosixPath(each.path).parents if is_bulk(folder.name)}
            kept, ignored = _sorted_out(members, tools | set(map(str, folders)))
        if link := next((each for each in kept if each.kind == "link"), None):
            raise RefusedError(f"{printable(link.path)} is a link; hand in a copy in its place")
        self.ignored += ignored
        return _usual_names(kept)

    def _unpacked(self, members: list[Member], depth: int) -> list[Member]:
        """An archive beside code is left as it is, unless it was handed in by itself and the code does not name it."""
        has_code = _has_code(members)
        archives = [each for each in members if each.kind == "file" and SUFFIX.search(each.path)]
        if has_code and archives:
            text = "\n".join(_sources(members))
            archives = [each for each in archives if not (depth or "/" in each.path or each.path in text)]
        if not (has_code or archives) and (
            unread := [each.path for each in members if each.path.lower().endswith(_UNREAD_ARCHIVES)]
        ):
            raise RefusedError(f"{printable(unread[0])} is a kind of archive that cannot be opened; hand in a zip")
        if archives and depth >= MOST_NESTING:
            raise RefusedError(f"it has archives more than {MOST_NESTING} deep; hand in one zip")
        contents: dict[str, list[Member]] = {}
        for archive in sorted(archives, key=lambda each: not is_helper(each.path)):  # old.zip is an earlier one
            inside = self._unpacked(self._kept(unpack(archive, self._allowance)), depth + 1)
            inside = inside if has_code or not _has_code(inside) else self._unwrapped(inside)
            code = {each.path for each in inside if _is_code(each.path)}
            for earlier, held in list(contents.items()):
                if earlier == archive.path or any(each.path in code for each in held):
                    self.ignored.append(f"{earlier}, as an earlier version of {archive.path}")
                    del contents[earlier]
            contents[archive.path] = inside
            _check_size([each for held in contents.values() for each in held])
        apart = sum(map(_has_code, contents.values())) > 1
        opened = set(map(id, archives))
        return [
            each._replace(
                path=str(PurePosixPath(SUFFIX.sub("", path) if apart else PurePosixPath(path).parent, each.path))
            )
            for path, inside in contents.items()
            for each in inside
        ] + [each for each in members if id(each) not in opened]

    def _unwrapped(self, members: list[Member]) -> list[Member]:
        """Without the folder that holds all but the notes, unless the code names it."""
        while True:
            notes = [each for each in members if each.kind == "file" and is_note(each.path)]
            paths = {each.path for each in members if each.kind == "file"} - {each.path for each in notes}
            tops = {"".join(path.partition("/")[:2]) for path in paths}
            if len(tops) != 1 or not (top := tops.pop()).endswith("/") or names_folder(_sources(members), top[:-1]):
                return members
            self.wrapper = top[:-1]
            members = notes + [
                each._replace(path=each.path[len(top) :]) for each in members if each.path.startswith(top)
            ]


def _sorted_out(members: Sequence[Member], tools: set[str]) -> tuple[list[Member], list[str]]:
    """What is kept, and the names of the rest: litter, documents, and the folders in `tools`."""
    kept, ignored = [], []
    for member in members:
        parts = member.path.split("/")
        ends = (at for at, part in enumerate(parts, 1) if is_litter_name(part) or "/".join(parts[:at]) in tools)
        if end := next(ends, len(parts) if member.path.lower().endswith(_DOCUMENTS) else 0):
            ignored.append("/".join(parts[:end]) + "/" * (end < len(parts) or member.kind == "folder"))
            if end > 1:  # a folder that holds only .gitkeep is still meant to be there
                kept.append(member._replace(path="/".join(parts[: end - 1]), kind="folder"))
        else:
            kept.append(member)
    return kept, list(dict.fromkeys(ignored))


def _checked_path(path: str) -> str:
    parts = [part for part in path.split("/") if part not in ("", ".")]
    if ".." in parts or re.match("/|[A-Za-z]:", path):
        raise RefusedError(f"the path {printable(path)} leads outside the student's folder; pack the folder by itself")
    if os.name == "nt" and (
        re.search(r"[:\\]|[. ](/|$)", "/".join(parts)) or any(map(WINDOWS_DEVICE.fullmatch, parts))
    ):
        raise RefusedError(f"Windows cannot have a file called {printable(path)}; rename it")
    if len(parts) > MOST_FOLDERS_DEEP or len(path) > 1000:
        cure = "use fewer folders or shorter names"
        raise RefusedError(f"{printable(path, 60)} has more than {MOST_FOLDERS_DEEP} names or 1,000 characters; {cure}")
    return "/".join(parts)


def _excess(members: Sequence[Member]) -> str | None:
    if len({each.path for each in members}) > MOST_FILES:
        return f"holds more than {MOST_FILES:,} files"
    size = sum(each.size for each in members if each.kind == "file")
    return f"is larger than {MOST_BYTES >> 20} MB" if size > MOST_BYTES else None


def _check_size(members: Sequence[Member]) -> None:
    if excess := _excess(members):
        raise RefusedError(f"it {excess}; hand in only what the bot needs")


def is_note(path: str) -> bool:
    """Whether it is a README or the like, beside the bot's own files."""
    return bool(_NOTE.fullmatch(path))


def _is_code(path: str) -> bool:
    return bool(language_of(path)) or path.endswith(HEADERS)


def _is_source(path: str) -> bool:
    return _is_code(path) or PurePosixPath(path).name in _PROJECT_FILES


def _has_code(members: Iterable[Member]) -> bool:
    return any(each.kind == "file" and _is_code(each.path) for each in members)


def _sources(members: Sequence[Member]) -> Iterable[str]:
    sources = [each for each in members if each.kind == "file" and _is_source(each.path)]
    _check_size(sources)
    return (decoded(each._replace(size=min(each.size, SCANNED_BYTES)).read()) for each in sources)


def _usual_names(members: list[Member]) -> list[Member]:
    """Notepad, and people whose site takes no code, make bot.py.txt. A browser makes helper (2).py."""
    taken, renamed = {each.path for each in members}, dict[str, str]()
    for path in sorted(taken, reverse=True):
        usual = re.sub(r" ?\([0-9]+\)(?=\.\w+$)", "", re.sub(r"(?i)\.txt$", "", path))
        if usual not in taken and _is_source(usual):
            taken.add(renamed.setdefault(path, usual))
    return [each._replace(path=renamed.get(each.path, each.path)) for each in members]


def _original_names(members: list[Member]) -> list[Member]:
    """helper-1.py has to be helper.py to be imported. A data file keeps its number if the code may ask for it so."""
    text, renamed = "\n".join(_sources(members)), []
    for member in members:
        repeat = _CANVAS_REPEAT.fullmatch(member.path)
        asked_for = PurePosixPath(member.path).stem if _is_source(member.path) else f"{repeat and repeat[1]}-"
        if repeat and not re.search(rf"""["'/]{re.escape(asked_for)}""", text):
            member = member._replace(path=repeat[1] + repeat[2])
        renamed.append(member)
    return _usual_names(renamed)
