"""Which files of a folder can be its bot, told from their text. Nothing is run."""

import re
import sys
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePosixPath

from arena.launch.files import MOST_BYTES, MOST_FILES, is_executable, is_litter, is_native
from arena.launch.languages import (
    CPP,
    HEADERS,
    JAR,
    JAVA,
    JAVASCRIPT,
    PROTOCOL_WORDS,
    PYTHON,
    SHELL,
    C,
    Language,
    definitions,
    has_entry_point,
    is_code,
    is_test,
    language_of,
    read_source,
    without_comments,
)
from arena.launch.python_source import MOST_FOLLOWED, Project
from arena.text import start_of

_DOCUMENTS = (".txt", ".md", ".pdf", ".csv", ".toml", ".json", ".jsonl", ".zip", ".docx", ".html", ".log")
"""Never executables, though a memory stick marks every file as one."""
_OTHERS_CODE = ("node_modules", "vendor", "site-packages", "CMakeFiles", "_deps", "gradle", "arena-built")
_START_FILES = ("main", "run", "start")
_USES_THE_CLIENT = re.compile(r"\barena(\.client|\.house| +import)")
_HANDS_OVER = re.compile(r"\b(exec[lv]p?|subprocess|system|runpy|ProcessBuilder|child_process)\b")
_DRIVES_A_BOT = re.compile(r"""\barena["', ]+\w|\bPIPE\b|capture_output|check_output|pytest""")


def is_program(path: Path) -> bool:
    """Whether it is code, or an executable."""
    return is_code(path.name) or (is_executable(path) and path.suffix.lower() not in _DOCUMENTS)


def programs_in(folder: Path) -> list[str]:
    """Nearest first. In a huge folder, the search stops early."""
    found, folders, seen = [], [folder], 0
    for parent in folders:  # the list grows as it is read
        with suppress(OSError):
            for path in sorted(parent.iterdir()) if seen <= MOST_FILES else ():
                seen += 1
                if is_litter(path) or path.name in _OTHERS_CODE:
                    continue
                if path.is_dir() and not path.is_symlink():
                    folders.append(path)
                elif path.is_file() and is_program(path):
                    found.append(path.relative_to(folder).as_posix())
    return found


def may_speak(program: Path) -> bool:
    """Of a built one. A compiler may cut a short text into pieces, so a piece is enough."""
    data = start_of(program, MOST_BYTES)
    return not is_native(data) or bool(re.search(rb"HELL(?<!SHELL)|PLAY(?<!DISPLAY)|legal=", data))


class Candidates:
    """The programs of one folder. Where their text leaves a doubt, a file counts, and so the author is asked."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.files, self._python = folder, programs_in(folder), Project(folder)
        self._languages = {file: _language(folder / file) for file in self.files}
        self.texts = {file: read_source(folder / file) for file in self.files}
        self.texts |= {file: without_comments(text) for file, text in self.texts.items() if self.is_compiled(file)}

    @cached_property
    def speakers(self) -> list[str]:
        """Those that speak the protocol, define a player, or run code that does."""
        near = [file for file in self._runnable if file in self.near_the_protocol or self._is_classroom(file)]
        found = near if len(near) > MOST_FOLLOWED else list(filter(self._plays, near))
        return [file for file in found if not file.endswith(HEADERS)] or found

    @cached_property
    def bots(self) -> list[str]:
        """If none is seen to speak, any might. A start file stands for what it starts."""
        others = [file for file in self._runnable if self._languages[file] is not SHELL and "__init__" not in file]
        found = self.speakers or others or [file for file in self.files if is_code(file)] or self.files
        if len(found) > MOST_FOLLOWED:
            return found
        found = [file for file in self.files if file in found or self._launched(file, found)]
        starts = [file for file in found if PurePosixPath(file).stem.lower() in _START_FILES and self._is_thin(file)]
        started = {each for file in starts for each in (*self.uses(file), *self._launched(file, found))}
        return [file for file in found if file not in started] or found

    @cached_property
    def near_the_protocol(self) -> set[str]:
        """The files that hold its words, and those that name such a file or what it defines, directly or not."""
        found = set(waiting := [file for file in self.files if self._has_the_words(file)])
        while waiting:
            found.update(new := self._users(waiting.pop()) - found)
            waiting += new
        return found

    def is_compiled(self, file: str) -> bool:
        return bool((language := self._languages[file]) and language.entry_point)

    def uses(self, file: str) -> set[str]:
        if self._languages[file] is not PYTHON:
            return {other for other in self.files if file in self._users(other)}
        return {each.path.relative_to(self.folder).as_posix() for each in self._python.module(file).loaded[1:]}

    @cached_property
    def _runnable(self) -> list[str]:
        """A built program counts only where there is no source that it may have come from."""
        files = [file for file in self.files if not is_test(file, self.texts[file]) and not self._is_part(file)]
        if any(map(self.is_compiled, files)):
            return [file for file in files if not (self._languages[file] is JAR or self._is_native(file))]
        return files

    def _is_part(self, file: str) -> bool:
        """Whether it is a library, or a binary for another system."""
        language, text = self._languages[file], self.texts[file]
        if language and language.entry_point:
            return not has_entry_point(language, text)
        if language is JAVASCRIPT:
            exports = re.search(r"(?m)\bexports\b|^export ", text) and not re.search(
                r"require\.main|import\.meta", text
            )
            return bool(exports and self._users(file))
        if self._is_native(file):
            ours = {"linux": b"\x7fELF", "win32": b"MZ"}.get(sys.platform, b"\xcf\xfa")
            return not start_of(self.folder / file, 4).startswith(ours) or file.endswith((".so", ".o"))
        return bool(re.search(r"\blibs?/", file)) if language is JAR else not (is_code(file) or text.startswith("#!"))

    def _is_native(self, file: str) -> bool:
        return not is_code(file) and is_native(start_of(self.folder / file, 4))

    def _has_the_words(self, file: str) -> bool:
        if self._languages[file] is JAR or self._is_native(file):
            return may_speak(self.folder / file)
        return bool(PROTOCOL_WORDS.search(self.texts[file]) or _USES_THE_CLIENT.search(self.texts[file]))

    def _is_classroom(self, file: str) -> bool:
        """A `HeartsPlayer` is a program of its own, unless one that speaks uses it."""
        files = [each for each in self.files if self._languages[each] is CPP and "HeartsPlayer" in self.texts[each]]
        defines = file in files and not has_entry_point(C, self.texts[file])
        return file in files and (defines or len(files) == 1) and self.near_the_protocol.isdisjoint(files)

    def _plays(self, file: str) -> bool:
        if self._languages[file] is not PYTHON:
            return self._languages[file] is not SHELL or bool(re.search(r"\b(read|awk)\b", self.texts[file]))
        module = self._python.module(file)
        unread = any(not each.parses and re.search("HELLO|Player", each.text) for each in module.loaded)
        return unread or module.defines_player or module.calls_run or module.has_protocol_words

    def _is_thin(self, file: str) -> bool:
        """Whether it leaves the playing to other files."""
        defines = self._languages[file] is PYTHON and self._python.module(file).defines_player
        return not (defines or PROTOCOL_WORDS.search(self.texts[file]))

    def _launched(self, file: str, bots: list[str]) -> list[str]:
        """Those of them that it starts as a process, to play in its place."""
        text, is_shell = re.sub(r"(^|\s)#.*", "", self.texts[file]), self._languages[file] is SHELL
        if not (is_shell or _HANDS_OVER.search(text)) or _DRIVES_A_BOT.search(text) or is_test(file, text):
            return []
        words = set(re.findall(r"[\w.+-]+", text))
        if is_shell and not re.search(r"""(?m)(^|&&|;|\bexec)[ \t]*["']?(\.|\$\S{1,99})/""", text):
            commands = re.findall(r"(?:\b(?:python[\d.]*|node|java|bash|sh|ruby|perl|run)|\$PY\w*) [^\n;&|]*", text)
            words = {word for each in commands for word in re.findall(r"[\w+-]+", each)}
            return [bot for bot in bots if bot != file and PurePosixPath(bot).stem in words]
        return [bot for bot in bots if bot != file and PurePosixPath(bot).name in words]

    def _users(self, file: str) -> set[str]:
        """The other files of its language that have its name, or that of something which it defines."""
        path, language = PurePosixPath(file), self._languages[file]
        names = {path.parent.name if path.stem in ("__init__", "index", "mod") else path.stem}
        if language and language.entry_point:
            is_main = language is not JAVA and has_entry_point(C, self.texts[file])
            names = set() if is_main else (names | definitions(self.texts[file])) - {"main"}
        return {user for name in names for user in self._mentions.get((language, name), ())} - {file}

    @cached_property
    def _mentions(self) -> dict[tuple[Language | None, str], list[str]]:
        found: dict[tuple[Language | None, str], list[str]] = {}
        for file, text in self.texts.items():
            if (language := self._languages[file]) not in (None, JAR):
                for word in {*re.findall(r"\w+", text), *re.findall(r"/([\w-]+)", text)}:
                    found.setdefault((language, word), []).append(file)
        return found


def _language(path: Path) -> Language | None:
    """C and the headers count as C++. A script with no suffix is known by its first line."""
    if (language := language_of(path.name)) is C or path.suffix in HEADERS:
        return CPP
    start = b"" if language else start_of(path, 200)
    return language or (PYTHON if re.match(b"#!.*python", start) else SHELL if re.match(rb"#!.*sh\b", start) else None)
