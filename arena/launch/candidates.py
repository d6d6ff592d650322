"""Which files of a folder can be its bot, told from their text. Nothing is run."""

import re
import sys
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePosixPath

from arena.core.text import start_of
from arena.launch.files import MOST_BYTES, MOST_FILES, is_executable, is_litter, is_native
from arena.launch.kits import KITS, is_kit_file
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

_DOCUMENTS = (".txt", ".md", ".pdf", ".csv", ".toml", ".json", ".jsonl", ".zip", ".docx", ".html", ".log")
"""Never executables, though a memory stick marks every file as one."""
_OTHERS_CODE = ("node_modules", "vendor", "site-packages", "CMakeFiles", "_deps", "gradle", "arena-built")
START_FILES = ("main", "index", "run", "start")
_THIS_SYSTEM = {"linux": b"\x7fELF", "win32": b"MZ"}.get(sys.platform, b"\xcf\xfa")
_SIGNS = PROTOCOL_WORDS, re.compile(r"\barena(\.client|\.house| +import)"), *(kit.sign for kit in KITS)
_EXPORTS = re.compile(r"(?m)\bexports\b|^export ")
_INTERPRETS = re.compile(r"(?:\b(?:python[\d.]*|node|java|bash|sh|ruby|perl|run)|\$PY\w*) [^\n;&|]*")
_RUNS_A_PATH = re.compile(r"""(?m)(^|&&|;|\bexec)[ \t]*["']?(\.|\$\S{1,99})/""")
_HANDS_OVER = re.compile(r"\b(exec[lv]p?|subprocess|system|runpy|ProcessBuilder|child_process)\b")
_DRIVES_A_BOT = re.compile(r"""\barena["', ]+\w|\bPIPE\b|capture_output|check_output|pytest""")
_Name = tuple[Language | None, str]


def is_program(path: Path) -> bool:
    """Whether it is code other than a kit, or an executable."""
    if is_code(path.name):
        return not is_kit_file(path)
    return is_executable(path) and path.suffix.lower() not in _DOCUMENTS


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
        self.compiled = {file for file, language in self._languages.items() if language and language.entry_point}
        self.texts = {file: read_source(folder / file) for file in self.files}
        self.texts |= {file: without_comments(self.texts[file]) for file in self.compiled}
        self._built = {file for file in self.files if file.endswith(".jar") or is_native(start_of(folder / file, 4))}

    @cached_property
    def bots(self) -> list[str]:
        """If none is seen to speak, any might. A start file that leaves the play to others stands for them."""
        others = [file for file in self._runnable if self._languages[file] is not SHELL and "__init__" not in file]
        found = self.speakers or others or self.files
        if len(found) > MOST_FOLLOWED:
            return found
        launched = {file: self._launched(file, found) for file in self._runnable}
        found = [file for file in self.files if file in found or launched.get(file)]
        starts = [file for file in found if PurePosixPath(file).stem.lower() in START_FILES and self._is_thin(file)]
        started = {each for file in starts[:MOST_FOLLOWED] for each in (*self.uses(file), *launched.get(file, ()))}
        return [file for file in found if file not in started] or found

    @cached_property
    def speakers(self) -> list[str]:
        """Those that speak the protocol, define a player, or run code that does."""
        found = [file for file in self._runnable if file in self.near_the_protocol]
        found = found if len(found) > MOST_FOLLOWED else list(filter(self._plays, found))
        if self.near_the_protocol.isdisjoint(self.classroom):  # or else it has an adapter of its own
            players = [file for file in self._runnable if file in self.classroom]
            found += [file for file in players if not has_entry_point(C, self.texts[file])] or players
        return [file for file in found if not file.endswith(HEADERS)] or found

    @cached_property
    def classroom(self) -> set[str]:
        return {file for file in self.compiled if self._languages[file] is CPP and "HeartsPlayer" in self.texts[file]}

    @cached_property
    def near_the_protocol(self) -> set[str]:
        """The files that hold its words, and those that name such a file or what it defines, directly or not."""
        found, mentions = set(waiting := list(filter(self._has_the_words, self.files))), dict(self._mentions)
        while waiting:
            new = {file for name in self._names[waiting.pop()] for file in mentions.pop(name, ())} - found
            found |= new
            waiting += new
        return found

    def uses(self, file: str) -> set[str]:
        if self._languages[file] is PYTHON:
            return {each.path.relative_to(self.folder).as_posix() for each in self._python.module(file).loaded[1:]}
        names = {name for name, users in self._mentions.items() if file in users}
        return {other for other in self.files if other != file and not names.isdisjoint(self._names[other])}

    @cached_property
    def _runnable(self) -> list[str]:
        """A built program counts only where there is no source that it may have come from."""
        files = [file for file in self.files if not (is_test(file, self.texts[file]) or self.is_part(file))]
        return files if self.compiled.isdisjoint(files) else [file for file in files if file not in self._built]

    def is_part(self, file: str) -> bool:
        """Whether it is a library, or a binary for another system."""
        language, text = self._languages[file], self.texts[file]
        if file in self._built:
            is_ours = language is JAR or start_of(self.folder / file, 4).startswith(_THIS_SYSTEM)
            return not is_ours or bool(re.search(r"\blibs?/|\.s?o$", file))
        if language is JAVASCRIPT and _EXPORTS.search(text) and not re.search(r"require\.main|import\.meta", text):
            return any(self._mentions.get(name, set()) - {file} for name in self._names[file])
        if language and file in self.compiled:
            return not has_entry_point(language, text)
        return not (is_code(file) or text.startswith("#!"))

    def _has_the_words(self, file: str) -> bool:
        text = self.texts[file]
        return may_speak(self.folder / file) if file in self._built else any(each.search(text) for each in _SIGNS)

    def _plays(self, file: str) -> bool:
        if self._languages[file] is not PYTHON:
            return self._languages[file] is not SHELL or bool(re.search(r"\b(read|awk)\b", self.texts[file]))
        module = self._python.module(file)
        unread = any(not each.parses and re.search("HELLO|Player", each.text) for each in module.loaded)
        return unread or module.defines_player or module.calls_run or module.has_protocol_words

    def _is_thin(self, file: str) -> bool:
        defines = self._languages[file] is PYTHON and self._python.module(file).defines_player
        return not (defines or PROTOCOL_WORDS.search(self.texts[file]))

    def _launched(self, file: str, bots: list[str]) -> list[str]:
        """Those of them that it starts as a process, to play in its place. A script may build one, and start that."""
        text, is_shell = re.sub(r"(^|\s)#.*", "", self.texts[file]), self._languages[file] is SHELL
        if file in self._built or not (is_shell or _HANDS_OVER.search(text)) or _DRIVES_A_BOT.search(text):
            return []
        commands = " ".join(_INTERPRETS.findall(text)) if is_shell else ""
        words = {*re.findall(r"[\w+-]+", commands), *re.findall(r"[\w.+-]+", commands)}
        words.update(re.findall(r"[\w.+-]+", text) if not is_shell or _RUNS_A_PATH.search(text) else ())
        paths = {bot: PurePosixPath(bot) for bot in bots if bot != file}
        by_stem = {bot for bot in bots if commands and (bot not in self.compiled or "javac" in text)}
        return [bot for bot, path in paths.items() if path.name in words or (bot in by_stem and path.stem in words)]

    @cached_property
    def _names(self) -> dict[str, set[_Name]]:
        """Those by which other files of its language may use each. A compiled program of its own has none."""
        found = {}
        for file, language in self._languages.items():
            path, text = PurePosixPath(file), self.texts[file]
            names = {path.parent.name if path.stem in ("__init__", "index", "mod") else path.stem}
            if file in self.compiled:
                names = set() if language is not JAVA and has_entry_point(C, text) else names | definitions(text)
            found[file] = {(language, name) for name in names - {"main"}}
        return found

    @cached_property
    def _mentions(self) -> dict[_Name, set[str]]:
        found: dict[_Name, set[str]] = {}
        for file in self.texts.keys() - self._built:
            for word in {*re.findall(r"\w+", self.texts[file]), *re.findall(r"/([\w-]+)", self.texts[file])}:
                found.setdefault((self._languages[file], word), set()).add(file)
        return found


def _language(path: Path) -> Language | None:
    """C and the headers count as C++. A script with no suffix is known by its first line."""
    if (language := language_of(path.name)) is C or path.suffix in HEADERS:
        return CPP
    start = b"" if language else start_of(path, 200)
    return language or (PYTHON if re.match(b"#!.*python", start) else SHELL if re.match(rb"#!.*sh\b", start) else None)
