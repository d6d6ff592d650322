"""From a bot's files to a program: compiled if need be, and cached by content."""

import os
import re
import shutil
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path, PurePosixPath

from arena.launch import classroom, sandbox
from arena.launch.bots import Bot
from arena.launch.cache import cached
from arena.launch.files import MOST_BYTES, Files, digest, write_files
from arena.launch.house import house_player
from arena.launch.languages import CPP, HEADERS, JAVA, PYTHON, RUST, SHELL, C, Language, language_of
from arena.launch.process import LaunchError, Process
from arena.launch.program import Conditions, Limits, Program
from arena.launch.tools import language_tool, program_tool, python_tool, running_module
from arena.text import printable_lines, read_text

BUILD_SECONDS = 120
BUILD_LIMITS = Limits(memory_mb=2048, processes=64, scratch_mb=512)
MESSAGE_LINES = 40
_OUTPUT = "arena-built.exe" if os.name == "nt" else "arena-built"
_QUICK_JVM = ("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData")


def prepare(bot: Bot, announce: Callable[[str], None]) -> Program:
    """The program of one's own bot, or of a house bot, with any warning announced."""
    if bot.house:
        house_player(bot.house, announce)
        return Program(running_module(sys.executable, "arena.launch.house", bot.house), Path())
    program = build(bot, Conditions(), announce)
    if program.warning:
        announce(f"warning: in {bot.name}, {program.warning}")
    return program


def build(bot: Bot, conditions: Conditions, announce: Callable[[str], None]) -> Program:
    """Raises `ArenaError` with the compiler's own message, or with how to get the compiler."""
    if bot.main is None:
        return _command(bot, conditions)
    language, main = CPP if bot.main.endswith(HEADERS) else language_of(bot.main), bot.folder / bot.main
    if language is None:
        return Program([str(main)], bot.folder)
    if language is PYTHON:
        return _python(bot, main, conditions)
    tool = language_tool(language)
    if language.flags is None:
        if language is SHELL and b"\r\n" in main.read_bytes()[:4096] and os.name != "nt":
            raise LaunchError(f"{bot.main} has Windows line ends, which a shell cannot run; save it with LF")
        return Program([tool.path, str(main)], bot.folder, tool.prefixes)

    files, warning = bot.files(), None
    flags = list(conditions.flags.get(language.name, language.flags))
    sources = _sources(language, bot.main, files)
    if language is CPP and (adapted := classroom.adapt(bot.main, files)):
        files, warning = files | adapted.files, adapted.warning
        sources = [*adapted.arguments, *sources[1:]]
    command = [tool.path, *_arguments(language, sources, flags)]

    def compile_into(folder: Path) -> None:
        announce(f"building {bot.name}")
        write_files(files, folder)
        _compile(Program(command, folder, tool.prefixes), conditions, bot)

    key = digest(files, command, Path(tool.path).stat().st_mtime, sandbox.applies(conditions))
    built = cached("builds", key, compile_into)
    run = _java(tool.path, built / _OUTPUT, bot.main, conditions) if language is JAVA else [str(built / _OUTPUT)]
    return Program(run, bot.folder, tool.prefixes, [built], warning)


def _command(bot: Bot, conditions: Conditions) -> Program:
    first, *rest = bot.command
    if conditions.limits and first in ("python", "python3"):
        tool = python_tool(conditions.python)
    elif Path(first).name == first or Path(first).is_absolute():
        tool = program_tool(shutil.which(first) or str(bot.folder / first))
    else:
        return Program([str(bot.folder / first), *rest], bot.folder)
    return Program([tool.path, *rest], bot.folder, tool.prefixes)


def _python(bot: Bot, main: Path, conditions: Conditions) -> Program:
    tool, source = python_tool(conditions.python), read_text(main, MOST_BYTES)
    imports_client = re.search(r"^\s*(from|import) +arena(\.client|\.house| +import +client)", source, re.MULTILINE)
    if imports_client and not re.search("[\"']HELLO", source):
        command = running_module(tool.path, "arena.client.starting", str(main))
    else:
        command = [tool.path, str(main)]
    return Program(command, bot.folder, tool.prefixes)


def _sources(language: Language, main: str, files: Files) -> list[str]:
    """The main file first. Each starts with ./ so that no name can pass for a flag."""
    others = [] if language is RUST else [name for name in files if name != main and language_of(name) is language]
    if language in (C, CPP):  # one with a main of its own is a test or an old version, and one that is #included is in
        text = b"\n".join(file.data for file in files.values())
        others = [
            name
            for name in others
            if not re.search(rb"\bmain\s*\(", files[name].data) and b'%s"' % os.fsencode(name) not in text
        ]
    return [f"./{name}" for name in (main, *others)]


def _arguments(language: Language, sources: list[str], flags: list[str]) -> list[str]:
    if language is JAVA:
        return [
            *(f"-J{option}" for option in (*_QUICK_JVM, "-Xmx1g")),
            "-encoding",
            "UTF-8",
            *flags,
            "-d",
            _OUTPUT,
            *sources,
        ]
    if language is RUST:
        return [*flags, "--crate-name", "bot", "-o", _OUTPUT, *sources]
    return ["-o", _OUTPUT, *sources, *flags, "-lm", "-pthread"]


def _compile(compiler: Program, conditions: Conditions, bot: Bot) -> None:
    with Process(compiler, replace(conditions, limits=conditions.limits and BUILD_LIMITS), "build") as process:
        process.stdin.close()
        if not process.wait(BUILD_SECONDS):
            raise LaunchError(f"{bot.main} took more than {BUILD_SECONDS} s to build; make it simpler")
        if process.stop() == 0:
            return
    lines = process.output.take()[:20_000].decode("utf-8", "replace").splitlines()
    more = [f"... and {len(lines) - MESSAGE_LINES} more lines"] if len(lines) > MESSAGE_LINES else []
    if bot.only is not None and any(word in line for line in lines for word in ("No such file", "undefined reference")):
        more.append("If the bot has several files, give their folder in place of one of them.")
    raise LaunchError(f"{bot.main} does not build:\n" + printable_lines("\n".join(lines[:MESSAGE_LINES] + more)))


def _java(javac: str, classes: Path, main: str, conditions: Conditions) -> list[str]:
    runnable = [path for path in sorted(classes.rglob("*.class")) if b"\x00\x04main" in path.read_bytes()]
    if not runnable:
        raise LaunchError(f"{main} has no main method; add `public static void main(String[] arguments)`")
    chosen = min(runnable, key=lambda path: path.stem != PurePosixPath(main).stem)
    java = shutil.which("java", path=Path(javac).resolve().parent) or "java"
    heap = [f"-Xmx{conditions.limits.memory_mb // 2}m"] if conditions.limits else []
    return [java, *_QUICK_JVM, *heap, "-cp", str(classes), ".".join(chosen.relative_to(classes).with_suffix("").parts)]
