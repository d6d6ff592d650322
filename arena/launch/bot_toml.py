"""bot.toml: an author's own word on how a folder is built and run."""

import json
import re
import shlex
from pathlib import Path
from typing import NamedTuple

from arena.core.errors import ArenaError
from arena.core.system import split_command, through_shell
from arena.core.text import printable, read_text, suggestion
from arena.launch.languages import read_source
from arena.launch.toml_file import FILE_LIMIT, TomlTable, check_not_pasted, parse_toml

NAME = "bot.toml"
_KEYS = ("run", "build")
_EXAMPLE = 'run = "python bot.py"'
_OUR_LINE = re.compile(r"(?im)^[^\w#\n]*(run|build)[^\w\n=:]*[=:][^#\n]*")
_SHELL_SYNTAX = re.compile(r"^\w+=|&&|[|;<>$]")


class Start(NamedTuple):
    """How a project is built and run. A bot.toml with no `run` is not meant for the arena."""

    run: tuple[str, ...] = ()
    build: tuple[str, ...] = ()
    source: str = ""
    """The file that declares it, if one does."""
    warnings: tuple[str, ...] = ()

    def in_words(self) -> str | None:
        if self.run == (self.source,):
            return printable(f"its {self.source} is run")
        return printable(f"{self.source} says to run {as_line(self.run)}") if self.source else None

    def as_toml(self) -> str:
        lines = {"build": self.build, "run": self.run}.items()
        return "\n".join(f"{key} = {json.dumps(as_line(words), ensure_ascii=False)}" for key, words in lines if words)


def as_line(command: tuple[str, ...]) -> str:
    return command[2] if command[:2] == ("/bin/sh", "-c") and len(command) == 3 else shlex.join(command)


def read_bot_toml(folder: Path) -> Start:
    """Windows hides a suffix and ignores letter case, so Bot.toml and bot.toml.txt are it too."""
    paths = sorted(path for path in folder.iterdir() if path.name.lower() in (NAME, f"{NAME}.txt") and path.is_file())
    if not (path := next((path for path in paths if path.name == NAME), paths[0] if paths else None)):
        return Start()
    if not _OUR_LINE.search(read_source(path)):
        return Start(warnings=(f"{NAME} has no line such as {_EXAMPLE}, so it is taken as the bot's own data",))
    try:
        for line in _OUR_LINE.finditer(text := read_text(path, FILE_LIMIT)):
            check_not_pasted(text, line.start(), line[0])
        data = {key.lower(): value for key, value in parse_toml(text, _EXAMPLE).items()}
        if data.keys().isdisjoint(_KEYS):
            return Start(warnings=(f"{NAME} is taken as the bot's own data; run and build go above the first [table]",))
        unknown = [key for key in data if key not in _KEYS][:5]
        warnings = tuple(f"{NAME}: '{printable(key, 40)}' is ignored; {suggestion(key, _KEYS)}" for key in unknown)
        return start_in(TomlTable(data, "", None), NAME)._replace(warnings=warnings)
    except ArenaError as error:
        raise ArenaError(f"{path}: {error}") from None


def start_in(table: TomlTable, source: str) -> Start:
    if "run" not in table.data:
        raise ArenaError('it has build but no run; add the command that starts the bot, as in run = "./bot"')
    return Start(_command(table, "run"), _command(table, "build") if "build" in table.data else (), source)


def _command(table: TomlTable, key: str) -> tuple[str, ...]:
    if not (words := table.words(key)):
        raise table.wrong(key, "a command")
    return command_of(line) if isinstance(line := table.data[key], str) else tuple(words)


def command_of(line: str) -> tuple[str, ...]:
    if _SHELL_SYNTAX.search(bare := re.sub(r"""'[^']*'|"[^"]*\"""", "", line)) or "*" in bare:
        return through_shell(line)
    return split_command(re.sub(r"(?<=[\w.])\\(?=\w)", "/", line))  # a path as it is written on Windows
