"""From a bot's files to a program: compiled if need be, and cached by content."""

import os
import re
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from arena.core.bots.house import house_player
from arena.core.errors import ArenaError, MachineError
from arena.core.interface import Rules
from arena.core.system import with_arguments
from arena.core.text import decoded, listed, printable, printable_lines, start_of
from arena.launch import classroom, laptop, sandbox
from arena.launch.bot_toml import Start, as_line
from arena.launch.bots import Bot, started
from arena.launch.cache import BUILDS, cached, key_under
from arena.launch.files import Files, digest, write_files
from arena.launch.kits import advice_on, missing_kit
from arena.launch.languages import BUILD_FILES, CPP, HEADERS, JAR, JAVA, LANGUAGES, PYTHON, SHELL, is_c, language_of
from arena.launch.layout import ADD_BOT_TOML
from arena.launch.packages import python_for
from arena.launch.process import LaunchError, Process
from arena.launch.program import Conditions, Limits, Program
from arena.launch.python import python_command, with_player_started
from arena.launch.recipes import c, java, lone, projects
from arena.launch.recipes.recipe import OUTPUT, Job, Recipe
from arena.launch.scratch import Scratch, take_back, tree_of
from arena.launch.stopwatch import Stopwatch
from arena.launch.tools import (
    PYTHON_NAMES,
    Tool,
    blame_machine,
    installed_tools,
    language_tool,
    named_tool,
    running_module,
)
from arena.launch.watchdog import LOOK_SECONDS, Watchdog

BUILD_SECONDS = 120
BUILD_LIMITS = Limits(memory_mb=2048, processes=64, scratch_mb=512)
MOST_DEPTH, LONGEST_PATH = 100, 2000
"""Of the paths that an entry's build leaves."""
MESSAGE_LINES = 40
MOST_IDLE_BUILDS = 2
"""Of one project's build files that are run, and make no bot."""
LEAST_FREE_MB = 64
"""With less room than this on the disk, an entry's build that fails is not held against it."""
_LACKS_A_FILE = re.compile("No such file|undefined reference|cannot find symbol|file not found|undefined:")
_DEFINED_TWICE = re.compile("multiple definition|duplicate symbol")
_WANTS_NETWORK = re.compile("(?i)offline|GOPROXY|resolve host|name resolution|EAI_AGAIN|network is unreachable")
_RECIPES = {"c": c.recipe, "cpp": c.recipe, "java": java.recipe, "rust": lone.rust, "go": lone.go}

Announce = Callable[[str], None]


def prepare(bot: Bot, rules: Rules, announce: Announce) -> Program:
    """The program of one's own bot, or of a house bot, with what it declares and any warning announced."""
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
    """Raises `ArenaError` with the compiler's own message, or `MissingToolError` with how to get the compiler."""
    if bot.uploaded and not (conditions.limits and sandbox.applies(conditions)):
        raise sandbox.SandboxError(
            f"{bot.name} was uploaded, and runs only in the sandbox; use Linux, and leave the sandbox on"
        )
    bot = bot if bot.main or bot.command else started(bot)
    before, spent = list[str](), tuple[str, ...]()
    while True:
        kit = missing_kit(bot.folder, bot.main, bot.files) if bot.main and not bot.build else {}
        if kit or bot.build or laptop.needs_mending(bot):
            before += [*(f"adding the arena's own {name}" for name in kit), *[as_line(bot.build)] * bool(bot.build)]
            copy = _built(bot, _as_told(bot, kit, conditions), conditions, announce if not kit else lambda _: None)
            bot = replace(bot, folder=copy.folder, only=bot.only and (*bot.only, *kit))
        if (program := _program(bot, conditions, announce)).command:
            return _as_started(program, bot, before)
        before, spent = [*before, str(bot.main)], (*spent, str(bot.main))  # a build that makes no bot declares nothing
        if len(spent) > MOST_IDLE_BUILDS:
            raise LaunchError(f"none of {listed(spent)} makes a bot; say what to run in a bot.toml")
        bot = replace(bot, folder=program.folder, variant=bot.arguments)
        bot.files()  # it raises if the build has left a link to one of this machine's files, which we would now read
        bot = started(bot, spent=spent)


def _as_started(program: Program, bot: Bot, before: list[str]) -> Program:
    """With its arguments, and all that was done to make it put in words."""
    of_jvm = [each for each in bot.arguments if bot.part and language_of(str(bot.main)) is JAVA and each[:2] == "-D"]
    first, *rest = with_arguments(program.command, [each for each in bot.arguments if each not in of_jvm])
    how = [program.how, *(f"after {each}" for each in before)]
    how += [f"with {as_line(bot.arguments)}"] * bool(bot.arguments)
    how += [f"as {bot.declared_in} says"] * (bot.declared_in not in ("", bot.main))
    return replace(program, command=[first, *of_jvm, *rest], how=printable(", ".join(how), 1000))


def _program(bot: Bot, conditions: Conditions, announce: Announce) -> Program:
    if (main := bot.main) is None:
        return _command(bot, conditions)
    path, language = bot.folder / main, CPP if main.endswith(HEADERS) else language_of(main)
    if bot.build and not path.is_file():
        raise LaunchError(f"{bot.declared_in} says to run {main}, but its build leaves no such file; check both")
    if make := projects.recipe if path.name in BUILD_FILES else language and _RECIPES.get(language.name):
        flags = {each.name: each.flags or () for each in LANGUAGES} | dict(conditions.flags)
        job = Job(main, bot.part, laptop.mended(bot.files()), bot.folder, flags, conditions.limits)
        return _built(bot, make(job), conditions, announce)
    if language is None:
        return replace(_command(replace(bot, command=(f"./{main}",)), conditions), how=f"{main}, run as it is")
    if language is JAR:
        return replace(java.jar_program(path, bot.folder, conditions.limits), how=f"{main}, run by java")
    tool = python_for(conditions) if language is PYTHON else language_tool(language)
    command = python_command([tool.path], path, bot.folder, bot.part) if language is PYTHON else [tool.path, str(path)]
    how = f"{main}{bot.part and ':'}{bot.part}, run by {'python' if language is PYTHON else Path(tool.path).stem}"
    tools = [tool, *(installed_tools() if language is SHELL else [])]
    return Program(command, bot.folder, tools, python_first=language is SHELL or bool(bot.declared_in), how=how)


def _command(bot: Bot, conditions: Conditions) -> Program:
    (first, *rest), is_declared = bot.command, bool(bot.declared_in)
    tool = _tool(first, bot, conditions)
    tools = [*(installed_tools() if is_declared else []), *filter(None, [tool])]
    command = with_player_started([tool.path if tool else str(bot.folder / first), *rest], bot.folder)
    return Program(command, bot.folder, tools, python_first=is_declared, how=f"the command {as_line(bot.command)}")


def _tool(word: str, bot: Bot, conditions: Conditions) -> Tool | None:
    """The installed program that the first word of a command means, unless it is a file of the bot's."""
    if word in PYTHON_NAMES and (conditions.limits or bot.declared_in or not shutil.which(word)):
        return python_for(conditions)
    tool = named_tool(word) if Path(word).name == word or Path(word).is_absolute() else None
    if not tool:
        script = re.match(r"#!(?:\S*/env +)?(\S+)", decoded(start_of(bot.folder / word, 200)))
        blame_machine(f"{script[1] if script else word}: not found")
        if not (os.path.lexists(bot.folder / word) or os.name == "nt"):  # Windows adds .exe
            raise LaunchError(f"'{word}' is not installed, and is no file of the bot's; install it, or check its path")
    elif bot.declared_in and conditions.limits and str(Path(tool.path).parent) not in os.get_exec_path():
        return tool._replace(installation=())  # or an entry could have any program of ours shown, just by naming it
    return tool


def _as_told(bot: Bot, kit: Files, conditions: Conditions) -> Recipe:
    """A mended copy of its folder, in which any `build` of its bot.toml is run."""
    recipe = Recipe(laptop.mended(bot.files()) | kit, [], [], lambda built: Program([], built))
    if not bot.build:
        return recipe
    first, *rest = *{PYTHON: ["python"], SHELL: ["bash"], None: []}.get(language_of(bot.build[0]), []), *bot.build
    tool = _tool(first, bot, conditions)
    step = [tool.path if tool else first if "/" in first else f"./{first}", *rest]
    return replace(recipe, steps=[step], tools=[*installed_tools(), *filter(None, [tool])])


def _built(bot: Bot, recipe: Recipe, conditions: Conditions, announce: Announce) -> Program:
    def fill(folder: Path) -> None:
        announce(f"building {bot.name}")
        if output := _follow(recipe, folder / "built", conditions, bot):
            blame_machine(output)
            raise LaunchError(_explain(bot, recipe, output))

    versions = [Path(tool.path).stat().st_mtime for tool in recipe.tools]
    surroundings = sandbox.applies(conditions), bool(conditions.limits), conditions.installed
    key = key_under(bot.folder, digest(recipe.files, recipe.steps, versions, *surroundings))
    program = recipe.program(cached(BUILDS, key, fill, unchanging=bool(conditions.limits)) / "built")
    return replace(program, tools=[*program.tools, *recipe.tools])


def _follow(recipe: Recipe, folder: Path, conditions: Conditions, bot: Bot) -> str | None:
    """What was printed, if it fails."""
    if not conditions.limits:
        return _take_steps(recipe, folder, conditions, bot)
    with closing(Scratch()) as scratch:
        site = scratch.path / "build"
        if output := _take_steps(recipe, site, replace(conditions, limits=BUILD_LIMITS), bot):
            if shutil.disk_usage(site).free < LEAST_FREE_MB << 20:
                raise MachineError(f"cannot build {bot.name}: the disk of {site.parent} is full; free some space")
            return output
        if problem := _why_not_copied(site):
            return problem
        shutil.move(site, folder)
    return None


def _take_steps(recipe: Recipe, folder: Path, conditions: Conditions, bot: Bot) -> str | None:
    folder.mkdir()
    write_files(recipe.files, folder)
    seconds_left: float = BUILD_SECONDS
    for step in recipe.steps:
        compiler = Program(step, folder, recipe.tools, environment=recipe.environment, python_first=True)
        with Process(compiler, conditions, "build") as process:
            seconds_left -= _wait(process, conditions, seconds_left, bot.main or f"its {bot.declared_in}")
            if process.sandbox_was_killed():
                raise MachineError(f"the sandbox was killed while it built {bot.name}; check this machine's memory")
            if status := process.stop():
                return process.output.take()[:20_000].decode("utf-8", "replace") or f"exit status {status}"
        if conditions.limits:
            take_back(folder)
    return None


def _why_not_copied(built: Path) -> str | None:
    """Every game begins by copying this folder, and a failure there is the machine's. So a build must not cause one."""
    paths = (path.relative_to(built) for path in tree_of(built))
    if any(len(path.parts) > MOST_DEPTH or len(bytes(path)) > LONGEST_PATH for path in paths):
        return f"it leaves a path of more than {MOST_DEPTH} folders or {LONGEST_PATH:,} bytes"
    return None


def _wait(process: Process, conditions: Conditions, allowed: float, what: str) -> float:
    """The seconds that it took."""
    process.stdin.close()
    watchdog = Watchdog(process, conditions.limits) if conditions.limits else None
    stopwatch = Stopwatch(process.pid, time.monotonic())
    while True:
        ended, seconds = process.wait(LOOK_SECONDS), stopwatch.read(time.monotonic(), LOOK_SECONDS)
        if breach := watchdog and (watchdog.overflow() if ended else watchdog.breach(None)):
            raise ArenaError(f"the build of {what} {breach}; make it simpler")
        if ended:
            return seconds
        if seconds > allowed:
            raise ArenaError(f"{what} took more than {BUILD_SECONDS} s to build; make it simpler")


def _explain(bot: Bot, recipe: Recipe, output: str) -> str:
    lines = output.splitlines()
    more = [f"... and {len(lines) - MESSAGE_LINES} more lines"] if len(lines) > MESSAGE_LINES else []
    more += advice_on(output, recipe.files)
    if bot.only is not None and _LACKS_A_FILE.search(output):
        more.append("If the bot has several files, give the folder that holds them all in place of one of them.")
    if _WANTS_NETWORK.search(output):
        more.append("Builds have no network. Put what it needs in its folder, as `cargo vendor` or `go mod vendor` do.")
    is_own = bot.build or Path(bot.main or "").name in BUILD_FILES
    if is_c(str(bot.main)) and not is_own and bot.only is None:
        tool, *words = recipe.steps[-1]
        has_copy = _DEFINED_TWICE.search(output)
        cure = f"Remove the old copy, or add {ADD_BOT_TOML}" if has_copy else "For others, add a bot.toml"
        own = Start((f"./{OUTPUT}",), (Path(tool).name, *words)).as_toml().replace(OUTPUT, "bot")
        more += [f"The arena chose the flags and the files. {cure} with these lines, changed as you need:", own]
    through = bot.declared_in if bot.build else bot.main
    what = f"it does not build with {through}" if is_own else f"{bot.main} does not build"
    return f"{what}:\n" + printable_lines("\n".join(lines[:MESSAGE_LINES] + more))
