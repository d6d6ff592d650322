"""The languages that a source file may be in: how to know one, and what builds and runs it."""

import re
from pathlib import PurePath
from typing import NamedTuple


class Language(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    tools: tuple[str, ...]
    """The compiler or interpreter, under each name that it may have."""
    how_to_get: str
    main_mark: str
    """A pattern that tells the main file of a folder from its helpers."""
    flags: tuple[str, ...] | None = None
    """The compiler's default flags, for a language that is compiled."""


_C_COMPILER = "on Debian or Ubuntu `apt install g++`, on macOS `xcode-select --install`, on Windows MSYS2's gcc"
_MAIN = r"\bmain\s*\("

PYTHON = Language("python", (".py",), (), "", r"""\(\s*(\w+\.)*Player\s*\)|["']HELLO|__main__""")
C = Language("c", (".c",), ("cc", "gcc", "clang"), _C_COMPILER, _MAIN, ("-O2",))
CPP = Language(
    "cpp",
    (".cpp", ".cc", ".cxx"),
    ("g++", "clang++", "c++"),
    _C_COMPILER,
    rf"{_MAIN}|\bHeartsPlayer\s*::\s*setHand|\bclass\s+HeartsPlayer\b",
    ("-O2", "-std=c++17"),
)
JAVASCRIPT = Language(
    "javascript", (".js", ".mjs", ".cjs"), ("node", "nodejs"), "`apt install nodejs`, or see nodejs.org", "HELLO"
)
JAVA = Language("java", (".java",), ("javac",), "`apt install default-jdk`, or see adoptium.net", _MAIN, ())
RUST = Language("rust", (".rs",), ("rustc",), "`apt install rustc`, or see rustup.rs", _MAIN, ("-O", "--edition=2021"))
SHELL = Language("shell", (".sh",), ("bash", "sh"), "on Windows it comes with Git", "HELLO")

LANGUAGES = (PYTHON, C, CPP, JAVASCRIPT, JAVA, RUST, SHELL)
SUFFIXES = {suffix: language for language in LANGUAGES for suffix in language.suffixes}
HEADERS = (".h", ".hpp", ".hh", ".hxx")

_COMMENTS = re.compile(r'("(?:\\.|[^"\\\n])*")|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)


def language_of(file: str) -> Language | None:
    return SUFFIXES.get(PurePath(file).suffix.lower())


def without_comments(c_source: str) -> str:
    return _COMMENTS.sub(lambda match: match[1] or " ", c_source)


def local_includes(c_source: str) -> list[str]:
    return re.findall(r'#\s*include\s*"(?:\./)?([^"\n/\\]+)"', without_comments(c_source))
