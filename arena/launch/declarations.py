"""What a project's own build and start files declare, each put as a bot.toml would put it."""

import json
import os
import re
import shlex
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import PurePosixPath

from arena.errors import ArenaError
from arena.launch.bot_toml import Start, command_of
from arena.launch.candidates import Candidates
from arena.launch.languages import BUILD_FILES, read_source, without_comments
from arena.launch.toml_file import parse_toml
from arena.system import split_command

_Runs = Iterator[tuple[str, ...]]
_UNREADABLE = (ArenaError, ValueError, SyntaxError, LookupError, TypeError, AttributeError, RecursionError)
_QUOTED = re.compile(r"""["']([^"'\n]*)["']""")


def declared(candidates: Candidates, place: PurePosixPath, spent: tuple[str, ...]) -> list[Start]:
    """By the files in one of the project's folders. The `spent` ones have been run, and made no bot."""
    found: dict[str, Start] = {}
    with suppress(OSError):
        present = os.listdir(candidates.folder / place)  # noqa: PTH208 (by its very letters, on any system)
        for name, read in _READERS.items():
            path = place / name
            if name.partition("/")[0] in present and str(path) not in spent and (candidates.folder / path).is_file():
                for start in _starts(candidates, path, place, read):
                    known = found.get(start.run[0], start)  # Maven's file and a manifest may name the same class
                    found[start.run[0]] = max(known, start, key=lambda each: len(each.run))
    makefile = next(
        (each for each in found.values() if BUILD_FILES.get(PurePosixPath(each.source).name) == "make"), None
    )
    called = set(re.findall(r"\w+", read_source(candidates.folder / makefile.source).lower())) if makefile else set()
    tools = {start: BUILD_FILES.get(PurePosixPath(start.source).name) for start in found.values()}
    return [start for start, tool in tools.items() if start is makefile or tool not in called]


def _starts(
    candidates: Candidates, path: PurePosixPath, place: PurePosixPath, read: Callable[..., _Runs]
) -> Iterator[Start]:
    text = read_source(candidates.folder / path)
    try:
        runs = list(read(candidates, path, text)) if text.strip() or path.suffix == ".py" else []
        before = json.loads(text).get("scripts", {}).get("prestart") if runs and path.suffix == ".json" else None
        build = _script(before, place) if before else ()
    except _UNREADABLE as error:
        raise ArenaError(f"{path} cannot be read ({error}); mend it, or say what to run in a bot.toml") from None
    speaking = [run for run in runs if run[0].partition(":")[0] in candidates.near_the_protocol]
    return (Start(run, build, str(path)) for run in speaking or runs)


def _itself(candidates: Candidates, path: PurePosixPath, text: str) -> _Runs:
    yield (str(path),)


def _built(candidates: Candidates, path: PurePosixPath, text: str) -> _Runs:
    """A classroom `HeartsPlayer` comes with its course's build, which makes no bot. Maven and Gradle need a network."""
    compiles = any(map(candidates.is_compiled, candidates.files)) or re.search(
        r"\b(chmod|ghc|ocamlopt|gfortran)\b", text
    )
    is_classroom = not candidates.near_the_protocol and any(
        "HeartsPlayer" in each for each in candidates.texts.values()
    )
    if compiles and not (is_classroom or re.search(r"CMAKE generated file|\b(mvnw?|gradlew?) ", text)):
        yield (str(path),)


def _cargo(candidates: Candidates, path: PurePosixPath, text: str) -> _Runs:
    default = re.search(r"""(?m)^[ \t]*default-run *= *["']([\w-]+)""", text)
    yield (f"{path}:{default[1]}" if default else str(path),)


def _npm(candidates: Candidates, path: PurePosixPath, text: str) -> _Runs:
    """`npm init` writes any file at hand as `main`, so that counts only if it can be the bot."""

    def files(*names: str) -> list[str]:
        paths = (os.path.normpath(path.parent / f"{name}{end}") for name in names for end in ("", ".js", "/index.js"))
        return [file for each in paths if (file := each.replace(os.sep, "/")) in candidates.files]

    package = json.loads(text)
    if start := package.get("scripts", {}).get("start"):
        plain = re.fullmatch(r"node +([\w./-]+)([\w ./=,:+-]*)", start.strip())
        yield (files(plain[1])[0], *plain[2].split()) if plain and files(plain[1]) else _script(start, path.parent)
        return
    programs = package.get("bin", {})
    main = [file for file in files(package.get("main", ""))[:1] if file in candidates.speakers and "main" in package]
    yield from zip(files(*([programs] if isinstance(programs, str) else programs.values())) or main)


def _script(line: str, place: PurePosixPath) -> tuple[str, ...]:
    return command_of(f"cd {shlex.quote(str(place))} && {line}" if place.name else line)


def _pyproject(candidates: Candidates, path: PurePosixPath, text: str) -> _Runs:
    data = parse_toml(text, 'bot = "bot:main"')
    scripts = data.get("tool", {}).get("poetry", {}).get("scripts", {}) | data.get("project", {}).get("scripts", {})
    for module, function in re.findall(r"([\w.]+) *: *([\w.]+)", str(list(scripts.values()))):
        stems = (path.parent / root / module.replace(".", "/") for root in ("", "src"))
        files = (f"{stem}{end}" for stem in stems for end in (".py", "/__init__.py"))
        yield from [(f"{file}:{function}",) for file in files if file in candidates.files][:1]


def _maven(candidates: Candidates, path: PurePosixPath, text: str) -> _Runs:
    from xml.etree import ElementTree

    pom = ElementTree.fromstring(text.strip())
    properties = {each.tag.rpartition("}")[2]: each.text or "" for each in pom.iterfind(".//{*}properties/*")}

    def values(within: ElementTree.Element, *paths: str) -> list[str]:
        texts = (each.text or "" for path in paths for each in within.iterfind(f".//{{*}}{path}"))
        return [re.sub(r"\$\{(.*?)}", lambda name: properties.get(name[1], ""), each).strip() for each in texts]

    for plugin in pom.findall(".//{*}plugin/{*}configuration/..") + pom.findall(".//{*}execution") + [pom]:
        line = " ".join(values(plugin, "commandlineArgs") + values(pom, "exec.args"))
        keys, settings = (values(plugin, f"systemProperty/{{*}}{part}") for part in ("key", "value"))
        options = [f"-D{key}={value}" for key, value in zip(keys, settings, strict=False)]
        for name in values(plugin, "exec.mainClass") if plugin is pom else values(plugin, "mainClass", "Main-Class"):
            yield from _java_class(candidates, name, *options, *values(plugin, "argument"), *split_command(line))


def _gradle(candidates: Candidates, path: PurePosixPath, text: str) -> _Runs:
    def given(setting: str) -> list[list[str]]:
        return list(map(_QUOTED.findall, re.findall(rf"\b(?:{setting})\b['\"]?([^\n}}]*)", without_comments(text))))

    options = [each for words in given("jvmArgs|applicationDefaultJvmArgs") for each in words if each[:2] == "-D"]
    options += [f"-D{words[0]}={words[1]}" for words in given("systemProperty") if words[1:]]
    for words in filter(None, given("mainClass|mainClassName|Main-Class")):
        yield from _java_class(candidates, words[0], *options, *(word for each in given("args") for word in each))


def _manifest(candidates: Candidates, path: PurePosixPath, text: str) -> _Runs:
    for name in re.findall(r"(?im)^Main-Class: *(\S+)", re.sub(r"\r?\n ", "", text)):
        yield from _java_class(candidates, name)


def _java_class(candidates: Candidates, name: str, *arguments: str) -> _Runs:
    package, _, simple = map(re.escape, name.partition("$")[0].rpartition("."))
    for file, text in candidates.texts.items():
        in_package = (
            re.search(rf"\bpackage\s+{package}\s*;", text) if package else not re.search(r"(?m)^package ", text)
        )
        if file.endswith(".java") and in_package and re.search(rf"\b(class|enum|record|interface)\s+{simple}\b", text):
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
