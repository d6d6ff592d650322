"""What a project's own build and start files declare, each put as a bot.toml would put it."""

import json
import os
import re
import shlex
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import PurePosixPath

from arena.core.errors import ArenaError
from arena.core.system import split_command
from arena.launch.bot_toml import Start, command_of
from arena.launch.candidates import Candidates
from arena.launch.languages import BUILD_FILES, read_source, without_comments
from arena.launch.toml_file import character_in_words, parse_toml

_Runs = Iterator[tuple[str, ...]]
_UNREADABLE = (ArenaError, ValueError, SyntaxError, LookupError, TypeError, AttributeError, RecursionError)
_MOST_READ = 100
"""Programs, or their settings, in one file."""
_PROPERTY = re.compile(r"\$\{([\w.-]{1,100})}")
_QUOTED = re.compile(r"""["']([^"'\n]*)["']""")


def declared(candidates: Candidates, place: PurePosixPath, spent: tuple[str, ...]) -> list[Start]:
    """By the files in one of the project's folders. The `spent` ones have been run, and made no bot."""
    present = {path.name for path in (candidates.folder / place).iterdir()}  # by their very letters, on any system
    names = [name for name in _READERS if name.partition("/")[0] in present and str(place / name) not in spent]
    starts = [start for name in names for start in _starts(candidates, place, name)]
    tools = {start: BUILD_FILES.get(PurePosixPath(start.source).name) for start in starts}
    makefiles = (read_source(candidates.folder / start.source) for start in starts if tools[start] == "make")
    called = set(re.findall(r"\w+", "".join(makefiles).lower())) - {"make"}
    # Maven's file and a manifest may name the same class, with arguments in one of them.
    fullest = {start.run[0]: start for start in sorted(starts, key=lambda start: len(start.run))}
    return [each for each in starts if tools[each] not in called and (each.run[1:] or each is fullest[each.run[0]])]


def _starts(candidates: Candidates, place: PurePosixPath, name: str) -> list[Start]:
    """Of several programs in one file, those count that can be the bot."""
    text = read_source(candidates.folder / (path := place / name))
    try:
        runs = list(islice(_READERS[name](candidates, path, text), _MOST_READ)) if text.strip() else []
        before = json.loads(text).get("scripts", {}).get("prestart") if runs and name == "package.json" else None
        build = _script(before, place) if before else ()
        if odd := next((each for words in (build, *runs) for each in "".join(words) if not each.isprintable()), None):
            raise ValueError(f"what it starts has {character_in_words(odd)}")
    except _UNREADABLE as error:
        raise ArenaError(f"{path} cannot be read ({error}); mend it, or say what to run in a bot.toml") from None
    speaking = [run for run in runs if run[0].partition(":")[0] in candidates.near_the_protocol]
    return [Start(run, build, str(path)) for run in speaking or runs]


def _itself(candidates: Candidates, path: PurePosixPath, text: str) -> _Runs:
    yield (str(path),)


def _built(candidates: Candidates, path: PurePosixPath, text: str) -> _Runs:
    """A classroom `HeartsPlayer` comes with its course's build, which makes no bot. Maven and Gradle need a network."""
    compiles = candidates.compiled or re.search(r"\b(chmod|ghc|ocamlopt|gfortran)\b", text)
    is_classroom = candidates.classroom and not candidates.near_the_protocol
    if compiles and not (is_classroom or re.search(r"CMAKE generated file|\b(mvnw?|gradlew?) ", text)):
        yield (str(path),)


def _cargo(candidates: Candidates, path: PurePosixPath, text: str) -> _Runs:
    default = re.search(r"""(?m)^[ \t]*default-run *= *["']([\w-]+)""", text)
    yield (f"{path}:{default[1]}" if default else str(path),)


def _npm(candidates: Candidates, path: PurePosixPath, text: str) -> _Runs:
    """`npm init` writes any file at hand as `main`, so that counts only if it can be the bot."""

    def files(*names: str) -> list[str]:
        paths = (
            os.path.normpath(path.parent / f"{name}{end}")
            for name in names[:_MOST_READ]
            for end in ("", ".js", "/index.js")
        )
        return [file for each in paths if (file := each.replace(os.sep, "/")) in candidates.files]

    package = json.loads(text)
    if start := package.get("scripts", {}).get("start"):
        plain = re.fullmatch(r"node +([\w./-]++)([\w ./=,:+-]*)", start.strip())
        yield (files(plain[1])[0], *plain[2].split()) if plain and files(plain[1]) else _script(start, path.parent)
        return
    programs = package.get("bin", {})
    main = [file for file in files(package.get("main", ""))[:1] if file in candidates.speakers and "main" in package]
    yield from zip(files(*([programs] if isinstance(programs, str) else programs.values())) or main)


def _script(line: str, place: PurePosixPath) -> tuple[str, ...]:
    return command_of(f"cd {shlex.quote(str(place))} && {line}" if place.name else line)


def _pyproject(candidates: Candidates, path: PurePosixPath, text: str) -> _Runs:
    data = parse_toml(text, 'bot = "bot:main"') if "scripts" in text else {}
    scripts = data.get("tool", {}).get("poetry", {}).get("scripts", {}) | data.get("project", {}).get("scripts", {})
    for module, function in re.findall(r"([\w.]{1,200}):([\w.]+)", str(list(scripts.values()))):
        stems = (path.parent / root / module.replace(".", "/") for root in ("", "src"))
        files = (f"{stem}{end}" for stem in stems for end in (".py", "/__init__.py"))
        yield from [(f"{file}:{function}",) for file in files if file in candidates.files][:1]


def _maven(candidates: Candidates, path: PurePosixPath, text: str) -> _Runs:
    from xml.etree import ElementTree

    pom = ElementTree.fromstring(text.strip() if re.search("(?i)main-?class", text) else "<project/>")
    properties = {each.tag.rpartition("}")[2]: (each.text or "")[:1000] for each in pom.iterfind(".//{*}properties/*")}

    def values(within: ElementTree.Element, *paths: str) -> list[str]:
        texts = [each.text or "" for path in paths for each in within.iterfind(f".//{{*}}{path}")][:_MOST_READ]
        return [_PROPERTY.sub(lambda name: properties.get(name[1], ""), each, count=10).strip() for each in texts]

    for setup in [*pom.findall(".//{*}configuration"), *pom.findall("{*}properties")][:_MOST_READ]:
        keys, settings = (values(setup, f"systemProperty/{{*}}{part}") for part in ("key", "value"))
        words = [*(f"-D{key}={value}" for key, value in zip(keys, settings, strict=False)), *values(setup, "argument")]
        words += split_command("".join(values(setup, "commandlineArgs")) or properties.get("exec.args", ""))
        for name in values(setup, *(["exec.mainClass"] if "properties" in setup.tag else ["mainClass", "Main-Class"])):
            yield from _java_class(candidates, name, *words)


def _gradle(candidates: Candidates, path: PurePosixPath, text: str) -> _Runs:
    def given(setting: str, within: str) -> list[list[str]]:
        value = r"(\[[^\]]{0,2000}|[\w.]{0,20}\([^)]{0,2000}|[^\n}]*)"
        return list(map(_QUOTED.findall, re.findall(rf"\b(?:{setting})\b(?:['\"]\]?)?[ =]{{0,9}}{value}", within)))

    whole = without_comments(text)
    task = " ".join(re.findall(r"\brun\b[^{\n]{0,9}\{([^}]{0,2000})", whole))
    words = [each for line in given("applicationDefaultJvmArgs", whole) + given("jvmArgs", task) for each in line]
    words = [each for each in words if each.startswith("-D")] + [each for line in given("args", task) for each in line]
    words += [f"-D{line[0]}={line[1]}" for line in given("systemProperty", task) if line[1:]]
    for line in filter(None, given("mainClass|mainClassName|Main-Class", whole)[:_MOST_READ]):
        yield from _java_class(candidates, line[0], *words)


def _manifest(candidates: Candidates, path: PurePosixPath, text: str) -> _Runs:
    if line := re.search(r"(?im)^Main-Class: *(\S+)", text.replace("\n ", "")):
        yield from _java_class(candidates, line[1])


def _java_class(candidates: Candidates, name: str, *arguments: str) -> _Runs:
    package, _, simple = map(re.escape, name.partition("$")[0].rpartition("."))
    for file, text in candidates.texts.items():
        is_inside = re.search(rf"\bpackage\s+{package}\s*;", text) if package else not re.search("(?m)^package ", text)
        if file.endswith(".java") and is_inside and re.search(rf"\b(class|enum|record|interface)\s+{simple}\b", text):
            yield (f"{file}:{name}", *arguments)


_MANIFESTS = (
    "MANIFEST.MF manifest.mf manifest.txt Manifest.txt META-INF/MANIFEST.MF src/main/resources/META-INF/MANIFEST.MF"
)
_READERS: dict[str, Callable[[Candidates, PurePosixPath, str], _Runs]] = {
    **dict.fromkeys(BUILD_FILES, _built),
    "Cargo.toml": _cargo,
    "package.json": _npm,
    "pyproject.toml": _pyproject,
    "__main__.py": _itself,
    "pom.xml": _maven,
    "build.gradle": _gradle,
    "build.gradle.kts": _gradle,
    **dict.fromkeys(_MANIFESTS.split(), _manifest),
}
