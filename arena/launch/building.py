"""From a bot's files to a program: compiled if need be, and cached by content."""

import os
import re
import shutil
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from arena.errors import ArenaError, MachineError
from arena.games.interface import Rules
from arena.house import house_player
from arena.launch import classroom, sandbox
from arena.launch.bots import Bot
from arena.launch.cache import cached
from arena.launch.files import digest, write_files
from arena.launch.languages import (
    CMAKE_FILE,
    CPP,
    GO,
    HEADERS,
    JAR,
    JAVA,
    MAKEFILES,
    PYTHON,
    RUST,
    SHELL,
    C,
    Language,
    language_of,
)
from arena.launch.packages import python_for
from arena.launch.process import LaunchError, Process
from arena.launch.program import Conditions, Limits, Program
from arena.launch.python import python_command, with_player_started
from arena.launch.recipes import c, go, java, rust
from arena.launch.recipes.recipe import Job, Recipe
from arena.launch.scratch import Scratch, remove_tree, take_back, tree_of
from arena.launch.stopwatch import Stopwatch
from arena.launch.tools import (
    PYTHON_NAMES,
    Tool,
    installed_tools,
    language_tool,
    named_tool,
    running_module,
)
from arena.launch.watchdog import LOOK_SECONDS, Watchdog
from arena.system import with_arguments
from arena.text import printable_lines, start_of

BUILD_SECONDS = 120
BUILD_LIMITS = Limits(memory_mb=2048, processes=64, scratch_mb=512)
MOST_DEPTH, LONGEST_PATH = 100, 2000
"""Of the paths that an entry's build leaves."""
MESSAGE_LINES = 40
LEAST_FREE_MB = 64
"""With less room than this on the disk, an entry's build that fails is not held against it."""
_LACKS_A_FILE = re.compile("No such file|undefined reference|cannot find symbol|file not found|undefined:")
_WANTS_NETWORK = re.compile("(?i)offline|GOPROXY|resolve host|name resolution|EAI_AGAIN|network is unreachable")

Announce = Callable[[str], None]


@dataclass
class _TimeLeft:
    """What is left of `BUILD_SECONDS`, which all the steps of all the recipes share."""

    seconds: float


def prepare(bot: Bot, rules: Rules, announce: Announce) -> Program:
    """The program of one's own bot, or of a house bot, with the choice of its file and any warning announced."""
    if bot.house:
        house_player(bot.house, rules, announce)
        return Program(running_module([sys.executable], "arena.launch.house", bot.house, rules.name), Path())
    if bot.choice:
        announce(f"{bot.name}: {bot.choice}")
    for warning in bot.warnings:
        announce(f"warning: in {bot.name}, {warning}")
    program = build(bot, Conditions(), announce)
    classroom.check_rules(bot.name, program, rules)
    if program.warning:
        announce(f"warning: in {bot.name}, {program.warning}")
    return program


def build(bot: Bot, conditions: Conditions, announce: Announce) -> Program:
    """Raises `ArenaError` with the compiler's own message, or with how to get the compiler."""
    if bot.uploaded and not (conditions.limits and sandbox.applies(conditions)):
        raise sandbox.SandboxError(
            f"{bot.name} was uploaded, and runs only in the sandbox; use Linux, and leave the sandbox on"
        )
    if bot.build:
        bot = replace(bot, folder=_built_as_told(bot, conditions, announce))
    program = _command(bot, conditions) if bot.main is None else _from_main(bot, bot.main, conditions, announce)
    return replace(program, command=with_arguments(program.command, bot.arguments))


def _command(bot: Bot, conditions: Conditions) -> Program:
    first, *rest = bot.command
    tool = _tool(first, bot, conditions)
    if not (tool or os.path.lexists(bot.folder / first) or os.name == "nt"):  # Windows adds .exe
        raise LaunchError(f"'{first}' is not installed, and is no file of the bot's; install it, or check its path")
    tools = [*(installed_tools() if bot.has_toml else []), *filter(None, [tool])]
    command = with_player_started([tool.path if tool else str(bot.folder / first), *rest], bot.folder)
    return Program(command, bot.folder, tools, python_first=bot.has_toml)


def _tool(word: str, bot: Bot, conditions: Conditions) -> Tool | None:
    """The installed program that the first word of a command means."""
    if word in PYTHON_NAMES and (conditions.limits or bot.has_toml or not shutil.which(word)):
        return python_for(conditions)
    tool = named_tool(word) if Path(word).name == word or Path(word).is_absolute() else None
    if tool and bot.has_toml and conditions.limits and str(Path(tool.path).parent) not in os.get_exec_path():
        return tool._replace(installation=())  # or an entry could have any program of ours shown, just by naming it
    return tool


def _built_as_told(bot: Bot, conditions: Conditions, announce: Announce) -> Path:
    """The copy of its folder in which the `build` of its bot.toml has run."""
    interpreters = {PYTHON: ["python"], SHELL: ["bash"]}  # a script may have lost its right to be executed
    language = language_of(bot.build[0])
    first, *rest = *(interpreters.get(language, []) if language else []), *bot.build
    tool = _tool(first, bot, conditions)
    step = [tool.path if tool else first if "/" in first else f"./{first}", *rest]
    missing = f"bot.toml builds with '{first}', which is not installed, and is no file of the bot's; check it"
    recipe = Recipe(
        bot.files(),
        [step],
        [*installed_tools(), *filter(None, [tool])],
        lambda built: Program([], built),
        through="bot.toml",
        missing=None if tool or os.path.lexists(bot.folder / first) else missing,
    )
    return _cached_build(bot, [recipe], conditions, announce).folder


def _from_main(bot: Bot, main: str, conditions: Conditions, announce: Announce) -> Program:
    path = bot.folder / main
    language = CPP if main.endswith(HEADERS) or main in (CMAKE_FILE, *MAKEFILES) else language_of(main)
    if bot.build and not path.is_file():
        raise LaunchError(f"bot.toml says to run {main}, but its build leaves no such file; check both")
    if language is None:
        return Program(with_player_started([str(path)], bot.folder), bot.folder)
    if language is PYTHON:
        tool = python_for(conditions)
        return Program(python_command([tool.path], path, bot.folder), bot.folder, [tool])
    if language is JAR:
        return java.jar_program(path, bot.folder, conditions.limits)
    if language.flags is None:
        if language is SHELL and b"\r\n" in start_of(path, 4096) and os.name != "nt":
            raise LaunchError(f"{main} has Windows line ends, which a shell cannot run; save it with LF")
        tool = language_tool(language)
        return Program([tool.path, str(path)], bot.folder, [tool], python_first=bot.has_toml)

    def flags(language: Language) -> list[str]:
        return list(conditions.flags.get(language.name, language.flags or ()))

    job = Job(main, bot.files(), bot.folder, flags(language), conditions.limits)
    others = {JAVA: java.recipes, RUST: rust.recipes, GO: go.recipes}
    recipes = others[language](job) if language in others else c.recipes(job, flags(C), flags(CPP))
    return _cached_build(bot, list(recipes), conditions, announce)


def _cached_build(bot: Bot, recipes: Sequence[Recipe], conditions: Conditions, announce: Announce) -> Program:
    """The cache's folder holds one folder, named by the number of the recipe that worked."""

    def fill(folder: Path) -> None:
        announce(f"building {bot.name}")
        time_left, failures = _TimeLeft(BUILD_SECONDS), []
        for number, recipe in enumerate(recipes):
            if not recipe.missing:
                if (output := _follow(recipe, folder / str(number), conditions, time_left, bot)) is None:
                    return
                failures.append((recipe, output))
                remove_tree(folder / str(number))
        raise LaunchError(_explain(bot, failures, [each.missing for each in recipes if each.missing], conditions))

    described = [(digest(each.files), each.steps, each.missing) for each in recipes]
    versions = [Path(tool.path).stat().st_mtime for each in recipes for tool in each.tools]
    key = digest({}, described, versions, sandbox.applies(conditions), bool(conditions.limits), conditions.installed)
    built = max(cached("builds", key, fill, unchanging=bool(conditions.limits)).iterdir())
    recipe = recipes[int(built.name)]
    return replace(recipe.program(built), tools=recipe.tools, warning=recipe.warning, classroom=recipe.classroom)


def _follow(recipe: Recipe, folder: Path, conditions: Conditions, time_left: _TimeLeft, bot: Bot) -> str | None:
    """What was printed, if it fails."""
    if not conditions.limits:
        return _take_steps(recipe, folder, conditions, time_left, bot)
    with closing(Scratch()) as scratch:
        site = scratch.path / "build"
        if output := _take_steps(recipe, site, replace(conditions, limits=BUILD_LIMITS), time_left, bot):
            if shutil.disk_usage(site).free < LEAST_FREE_MB << 20:
                raise MachineError(f"cannot build {bot.name}: the disk of {site.parent} is full; free some space")
            return output
        if problem := _why_not_copied(site):
            return problem
        shutil.move(site, folder)
    return None


def _take_steps(recipe: Recipe, folder: Path, conditions: Conditions, time_left: _TimeLeft, bot: Bot) -> str | None:
    folder.mkdir()
    write_files(recipe.files, folder)
    try:
        for step in recipe.steps:
            compiler = Program(step, folder, recipe.tools, environment=recipe.environment, python_first=True)
            with Process(compiler, conditions, "build") as process:
                _wait(process, conditions, time_left, bot.main or "its bot.toml")
                if process.sandbox_was_killed():
                    raise MachineError(f"the sandbox was killed while it built {bot.name}; check this machine's memory")
                if status := process.stop():
                    return process.output.take()[:20_000].decode("utf-8", "replace") or f"exit status {status}"
            if conditions.limits:
                take_back(folder)
        recipe.program(folder)
    except LaunchError as error:
        return str(error)
    return None


def _why_not_copied(built: Path) -> str | None:
    """Every game begins by copying this folder, and a failure there is the machine's. So a build must not cause one."""
    paths = (path.relative_to(built) for path in tree_of(built))
    if any(len(path.parts) > MOST_DEPTH or len(bytes(path)) > LONGEST_PATH for path in paths):
        return f"it leaves a path of more than {MOST_DEPTH} folders or {LONGEST_PATH:,} bytes"
    return None


def _wait(process: Process, conditions: Conditions, time_left: _TimeLeft, what: str) -> None:
    process.stdin.close()
    watchdog = Watchdog(process, conditions.limits) if conditions.limits else None
    stopwatch, allowed = Stopwatch(process.pid, time.monotonic()), time_left.seconds
    while True:
        ended = process.wait(LOOK_SECONDS)
        time_left.seconds = allowed - stopwatch.read(time.monotonic(), LOOK_SECONDS)
        if breach := watchdog and (watchdog.overflow() if ended else watchdog.breach(None)):
            raise ArenaError(f"the build of {what} {breach}; make it simpler")
        if ended:
            return
        if time_left.seconds < 0:
            raise ArenaError(f"{what} took more than {BUILD_SECONDS} s to build; make it simpler")


def _explain(bot: Bot, failures: list[tuple[Recipe, str]], missing: list[str], conditions: Conditions) -> str:
    if not failures:
        return missing[0]
    recipe, output = max(failures, key=lambda failure: failure[0].explains)
    lines = output.splitlines()
    more = [f"... and {len(lines) - MESSAGE_LINES} more lines"] if len(lines) > MESSAGE_LINES else []
    if bot.only is not None and _LACKS_A_FILE.search(output):
        more.append("If the bot has several files, give the folder that holds them all in place of one of them.")
    if conditions.limits and _WANTS_NETWORK.search(output):
        more.append(
            "A contest's builds have no network. Hand in what it needs, as `cargo vendor` or `go mod vendor` do."
        )
    how = f" with {recipe.through}" if recipe.through and recipe.through != bot.main else ""
    return f"{bot.main or 'it'} does not build{how}:\n" + printable_lines(
        "\n".join(lines[:MESSAGE_LINES] + more + missing)
    )
