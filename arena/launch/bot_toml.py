"""bot.toml: an author's own word on how a folder is built and run."""

import re
from pathlib import Path
from typing import NamedTuple

from arena.errors import ArenaError
from arena.launch.languages import read_source
from arena.launch.toml_file import FILE_LIMIT, TomlTable, parse_toml
from arena.system import split_command, through_shell
from arena.text import printable, read_text, suggestion

NAME = "bot.toml"
_KEYS = ("run", "build")
_EXAMPLE = 'run = "python bot.py"'
_SHELL_SYNTAX = re.compile(r"^\w+=|&&|[|;<>$]")


class BotToml(NamedTuple):
    """What the file says. With no `run`, it is not meant for the arena."""

    run: tuple[str, ...] = ()
    build: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    run_as_written: str = ""


def read_bot_toml(folder: Path) -> BotToml:
    path = folder / NAME
    if not path.is_file():
        return BotToml()
    if not re.search(r"""^[ \t]*["']?(run|build)["']?[ \t]*=""", read_source(path), re.MULTILINE):
        return BotToml(warnings=(f"{NAME} has no line such as {_EXAMPLE}, so it is taken as the bot's own data",))
    try:
        return _parse(read_text(path, FILE_LIMIT))
    except ArenaError as error:
        raise ArenaError(f"{path}: {error}") from None


def _parse(text: str) -> BotToml:
    table = TomlTable(parse_toml(text, _EXAMPLE), "", None)
    if table.data.keys().isdisjoint(_KEYS):
        return BotToml(warnings=(f"{NAME} is taken as the bot's own data; run and build go above the first [table]",))
    if "run" not in table.data:
        raise ArenaError('it has build but no run; add the command that starts the bot, as in run = "./bot"')
    run, build = (_command(table, key) for key in _KEYS)
    unknown = [key for key in table.data if key not in _KEYS][:5]
    warnings = tuple(f"{NAME}: '{printable(key, 40)}' is ignored; {suggestion(key, _KEYS)}" for key in unknown)
    return BotToml(run, build, warnings, printable(" ".join(table.words("run"))))


def _command(table: TomlTable, key: str) -> tuple[str, ...]:
    if key not in table.data:
        return ()
    if not (words := table.words(key)):
        raise table.wrong(key, "a command")
    line = table.data[key]
    if isinstance(line, str) and (_SHELL_SYNTAX.search(re.sub(r"""'[^']*'|"[^"]*\"""", "", line)) or "*" in line):
        return through_shell(line)
    if isinstance(line, str):  # a path as it is written on Windows
        return split_command(re.sub(r"(?<=[\w.])\\(?=\w)", "/", line))
    return tuple(words)
