"""The languages that a source file may be in: how to know one, and what builds and runs it."""

import re
from pathlib import Path, PurePath
from typing import NamedTuple

from arena.core.text import decoded, start_of


class Language(NamedTuple):
    """What the arena knows of one language."""

    name: str
    suffixes: tuple[str, ...]
    tools: tuple[str, ...]
    """The compiler or interpreter, under each name that it may have."""
    how_to_get: str
    entry_point: str | None = None
    """A pattern for where a program starts, in a language where a file without one is only a part."""
    flags: tuple[str, ...] | None = None
    """The compiler's default flags, for a language that is compiled."""


SCANNED_BYTES = 1 << 20
"""How much of a source file is read to tell what it is."""
PROTOCOL_WORDS = re.compile(r"\bHELLO\b(?!,? (?i:world))|\b(FOLLOW|PLAY)\b|legal=")
"""A program that speaks the protocol itself can hardly do without one of these."""
C_MAIN = r"(?<![\w.>:])main\s*\([^;{}]{0,300}\{"
_C_COMPILER = "on Debian or Ubuntu `apt install g++`, on macOS `xcode-select --install`, on Windows MSYS2's gcc"
_JDK = "`apt install default-jdk`, or see adoptium.net"

PYTHON = Language("python", (".py",), (), "")
C = Language("c", (".c",), ("cc", "gcc", "clang"), _C_COMPILER, C_MAIN, ("-O2",))
CPP = Language(
    "cpp",
    (".cpp", ".cc", ".cxx"),
    ("g++", "clang++", "c++"),
    _C_COMPILER,
    rf"{C_MAIN}|\bHeartsPlayer\s*::\s*setHand|\b(class|struct)\s+HeartsPlayer\s*[:{{]",
    ("-O2", "-std=c++17"),
)
JAVASCRIPT = Language(
    "javascript", (".js", ".mjs", ".cjs"), ("node", "nodejs"), "`apt install nodejs`, or see nodejs.org"
)
JAVA = Language("java", (".java",), ("javac",), _JDK, r"\bvoid\s+main\s*\(", ())
JAR = Language("jar", (".jar",), ("java",), _JDK)
RUST = Language(
    "rust", (".rs",), ("rustc",), "`apt install rustc`, or see rustup.rs", r"\bfn\s+main\s*\(", ("-O", "--edition=2021")
)
GO = Language("go", (".go",), ("go",), "`apt install golang-go`, or see go.dev", r"\bfunc\s+main\s*\(", ())
SHELL = Language("shell", (".sh",), ("bash", "sh"), "on Windows it comes with Git")

LANGUAGES = (PYTHON, C, CPP, JAVASCRIPT, JAVA, JAR, RUST, GO, SHELL)
SUFFIXES = {suffix: language for language in LANGUAGES for suffix in language.suffixes}
HEADERS = (".h", ".hpp", ".hh", ".hxx")
BUILD_FILES = {
    **dict.fromkeys(("GNUmakefile", "makefile", "Makefile"), "make"),
    "CMakeLists.txt": "cmake",
    "Cargo.toml": "cargo",
    "go.mod": "go",
}
"""With the tool that runs each."""
WITHOUT_RECIPE = {
    ".cs": ("C#", "dotnet out/bot.dll", "dotnet publish -c Release -o out -p:AssemblyName=bot"),
    ".kt": ("Kotlin", "bot.jar", "kotlinc . -include-runtime -d bot.jar"),
    ".hs": ("Haskell", "./bot", "ghc -O2 -o bot {}"),
    ".swift": ("Swift", "./bot", "swiftc -O -o bot {}"),
    ".zig": ("Zig", "./bot", "zig build-exe -O ReleaseFast --name bot {}"),
    ".rb": ("Ruby", "ruby {}"),
    ".pl": ("Perl", "perl {}"),
    ".php": ("PHP", "php {}"),
    ".lua": ("Lua", "lua {}"),
    ".r": ("R", "Rscript {}"),
    ".jl": ("Julia", "julia {}"),
    ".ml": ("OCaml", "ocaml {}"),
    ".ts": ("TypeScript", "deno run {}"),
    ".scala": ("Scala", "scala {}"),
    ".dart": ("Dart", "dart run {}"),
}
"""By suffix: the language's name, and the `run` and any `build` of a bot.toml for it."""
_DEFINITIONS = re.compile(
    r"\b(?:class|struct|enum|interface|record|fn|func)\s+(\w+)|^\w[\w:<>*& ]{0,80}?\b(\w+) ?\([^;\n]{0,200}(?:\{|$)",
    re.MULTILINE,
)
_TEST_NAME = re.compile(r"(?<![A-Za-z])(?i:tests?|testing|tester|spec|conftest)(?![a-z])|[a-z]Tests?(?![a-z])")
_TEST_CODE = re.compile(r"(?i)assert|unittest|pytest|junit|gtest|catch2|doctest|expect|subprocess|popen|\btest\w*\(")

# A string need not be closed, so that no text is scanned twice.
_STRINGS_AND_COMMENTS = re.compile(
    r'''(\bR"(\w{0,16})\(.*?(?:\)\2"|\Z)|""".*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])'|`[^`]*`?)'''
    r"|//[^\n]*|/\*.*?(?:\*/|\Z)",
    re.DOTALL,
)


def language_of(file: str) -> Language | None:
    return None if file.endswith("/") else SUFFIXES.get(PurePath(file).suffix.lower())


def is_code(file: str) -> bool:
    return bool(language_of(file)) or file.endswith(HEADERS) or PurePath(file).suffix.lower() in WITHOUT_RECIPE


def is_c(file: str) -> bool:
    """Or C++."""
    return language_of(file) in (C, CPP)


def is_test(file: str, text: str | None = None) -> bool:
    """By its folder, or else by its name and any `text` together: test.py may well be a first bot."""
    folder, _, name = file.rpartition("/")
    in_tests = re.search(r"(?i)(^|/)(tests?|__tests__|spec)(/|$)", folder)
    return bool(in_tests or (_TEST_NAME.search(name) and (text is None or _TEST_CODE.search(text))))


def has_entry_point(language: Language, source: str) -> bool:
    return bool(re.search(str(language.entry_point), code_alone(source)))


def definitions(source: str) -> set[str]:
    """The names of its types and functions, in a compiled language."""
    return {kind or function for kind, function in _DEFINITIONS.findall(source)}


def read_source(path: Path) -> str:
    return decoded(start_of(path, SCANNED_BYTES))


def without_comments(source: str) -> str:
    """For a language whose comments are as in C++."""
    return _STRINGS_AND_COMMENTS.sub(lambda match: match[1] or " ", source)


def code_alone(source: str) -> str:
    """Without its comments and its strings."""
    return _STRINGS_AND_COMMENTS.sub(" ", source)


def local_includes(c_source: str) -> list[str]:
    """The files in its own folder that it includes."""
    return re.findall(r'#\s*include\s*"(?:\./)?([^"\n/\\]+)"', without_comments(c_source))
