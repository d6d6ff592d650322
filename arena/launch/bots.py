"""What a BOT argument means: a house bot, a source file, a folder, an executable or a command line."""

import os
import re
import shutil
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path, PurePosixPath

from arena.core.errors import ArenaError
from arena.core.protocol.house import HOUSE_NAMES, SHARK_LEVELS
from arena.core.registry import WORDS
from arena.core.system import split_command
from arena.core.text import printable, suggestion
from arena.launch.bot_toml import Start, read_bot_toml
from arena.launch.files import MOST_FILES, Files, Listing, is_executable, list_files, read_files
from arena.launch.kits import is_kit_file, kit_of
from arena.launch.languages import BUILD_FILES, CPP, HEADERS, is_c, language_of, local_includes, read_source
from arena.launch.layout import KINDS, check_has_recipe, start_of_project, unwrapped
from arena.launch.tools import PYTHON_NAMES
from arena.people.names import name_for, variant_name


@dataclass(frozen=True)
class Bot:
    """A bot as it was found, not yet built. `house`, `main` or `command` says what to run, or else its folder does."""

    name: str
    house: str | None = None
    main: str | None = None
    """A source file, an executable, or a build file such as a Makefile."""
    part: str = ""
    """Which function, class or program of `main`, if that is said."""
    command: tuple[str, ...] = ()
    folder: Path = Path()
    """Where `main` and `only` start from, and where the bot runs."""
    only: tuple[str, ...] | None = None
    """Its files, if it is not the whole folder."""
    arguments: tuple[str, ...] = ()
    """What follows `main` or `command`."""
    variant: tuple[str, ...] = ()
    """Those of the arguments that the BOT gave, and not the project."""
    build: tuple[str, ...] = ()
    """The command that is declared for building it."""
    declared_in: str = ""
    """The file that says what to run, if one does."""
    source: Path | None = None
    """The file or folder that was named."""
    choice: str | None = None
    """What that file says, in words."""
    warnings: tuple[str, ...] = ()
    uploaded: bool = False
    """If it came over the network, it is never built or run outside the sandbox."""

    def listing(self) -> Listing:
        if self.house:
            return Listing([], [])
        return list_files(self.folder) if self.only is None else Listing(list(self.only), [])

    def files(self) -> Files:
        return read_files(self.folder, self.listing().names)


def find_bot(text: str, base: Path = Path(), *, shares_folder: bool = False, told: Start | None = None) -> Bot:
    """`shares_folder` says that the files beside it may be rivals', so that only a same-stem header is its own.

    What an organiser has `told` takes the place of a bot.toml.
    """
    if text in HOUSE_NAMES:
        return Bot(text, house=text)
    if path := _existing(text, base):
        return _at(path, shares_folder, told)
    words = split_command(text)
    first, *arguments = words or [""]
    path = _existing(first, base)
    if shutil.which(first) or (arguments and ((path and is_executable(path)) or (first in PYTHON_NAMES and not path))):
        named = next((word for word in arguments if os.path.isfile(base / word)), first)  # noqa: PTH113
        warnings = () if arguments or Path(first).name != first else (_bare_program(first),)
        return Bot(name_for(Path(named).stem), command=words, folder=base.resolve(), warnings=warnings)
    if first in HOUSE_NAMES:
        raise ArenaError(
            f"the house bot {first} takes no arguments; for a file or folder of that name, write ./{first}"
        )
    if path:
        bot = _at(path, shares_folder, told)
        name = variant_name(bot.name, arguments)
        return replace(bot, name=name, arguments=(*bot.arguments, *arguments), variant=tuple(arguments))
    if arguments:
        raise ArenaError(f"'{printable(text)}' is no file, and there is no program '{printable(first)}'; check both")
    cure = _usual_slip(text) or _nearest_bot(text, base)
    if language_of(text) or "/" in text:
        cure = cure or "check the path, or see `arena new`"
        raise ArenaError(f"there is no file or folder {printable(str(base / text))}; {cure}")
    cure = cure or f"give your bot's path, or {suggestion(text, HOUSE_NAMES)}"
    raise ArenaError(f"'{printable(text)}' is no file, folder, program or house bot; {cure}")


def _bare_program(word: str) -> str:
    cure = _usual_slip(word) or f'to give it arguments, put the whole command in quotes, as in "{word} FILE"'
    return f"what runs is the installed program {shutil.which(word)}, with no arguments; {cure}"


def _usual_slip(text: str) -> str | None:
    """The cure for a word that newcomers often put where a BOT belongs."""
    if text.lower() in WORDS:
        return (
            "rules go after --rules, with commas and no spaces between, as in --rules standard,jack or --rules belote"
        )
    if text.isdigit():
        return f"a number goes after its flag, as in --games {printable(text, 20)}"
    if re.fullmatch(r"https?://.*|[\w.-]*:\d+", text):
        return "give the BOT first, and the server's address after it"
    if "," in text:
        return "put spaces between bots, not commas"
    if text.startswith("shark:"):
        return f"shark's levels are {', '.join(SHARK_LEVELS)}"
    return None


def _nearest_bot(text: str, base: Path) -> str | None:
    import difflib

    folder, names = Path(text).parent, []
    with suppress(OSError, ValueError):
        paths = islice((base / folder).iterdir(), MOST_FILES)
        names = [path.name for path in paths if language_of(path.name) or path.is_dir()]
    known = {name.lower(): str(folder / name) for name in names} | {
        name: name for name in HOUSE_NAMES if "/" not in text
    }
    nearest = difflib.get_close_matches(Path(text).name.lower()[:255], known, n=1, cutoff=0.7)
    return f"did you mean '{printable(known[nearest[0]])}'?" if nearest else None


def _existing(text: str, base: Path) -> Path | None:
    path = base / os.path.expanduser(text)  # noqa: PTH111 (Path.expanduser raises for an unknown user)
    return path if text and os.path.exists(path) else None  # noqa: PTH110 (Path.exists raises for a long line)


def _at(path: Path, shares_folder: bool, told: Start | None) -> Bot:
    if path.is_dir():
        return started(
            Bot(name_for(path.resolve().name), folder=unwrapped(path.resolve()), source=path.resolve()), told
        )
    if told:
        return started(
            Bot(name_for(path.stem), folder=path.resolve().parent, only=(path.name,), source=path.resolve()), told
        )
    return _in_file(path, shares_folder)


def _in_file(path: Path, shares_folder: bool) -> Bot:
    name = name_for(path.stem)
    path = path.resolve()
    check_has_recipe(path.parent, path.name)
    if is_kit_file(path):
        raise ArenaError(f"{path.name} is the kit, and no bot; give your bot's file, or the folder that holds both")
    if path.suffix in HEADERS:
        path = next((source for suffix in CPP.suffixes if (source := path.with_suffix(suffix)).is_file()), path)
    elif not (language_of(path.name) or is_executable(path)):
        raise ArenaError(f"cannot run {path}: it is not {KINDS}; rename it, make it executable, or quote a command")
    only = [path.name]
    if is_c(path.name):
        only += [header.name for suffix in HEADERS if (header := path.with_suffix(suffix)).is_file()]
        for file in [] if shares_folder else only:  # the list grows as it is read
            included = local_includes(read_source(path.parent / file))
            only += sorted({each for each in included if (path.parent / each).is_file()} - set(only))
    elif not shares_folder and (kit := kit_of(path.name)) and kit.name != path.name:
        only += [kit.name] * is_kit_file(path.parent / kit.name)
    return Bot(name, main=path.name, folder=path.parent, only=tuple(only), source=path)


def started(bot: Bot, told: Start | None = None, spent: tuple[str, ...] = ()) -> Bot:
    """With what its folder runs, unless it is `told`. The `spent` build files have been run, and made no bot."""
    start = told or (Start() if spent else read_bot_toml(bot.folder))
    if not start.run:
        start = start_of_project(bot.folder, str(bot.source or "it"), spent)._replace(warnings=start.warnings)
    bot = replace(bot, build=start.build, declared_in=start.source, choice=start.in_words(), warnings=start.warnings)
    file, _, part = start.run[0].partition(":") if start.source else (start.run[0], "", "")
    check_has_recipe(bot.folder, file)
    path = PurePosixPath(file)
    is_file = language_of(file) or path.name in BUILD_FILES or file.endswith(HEADERS) or not start.source
    if not is_file or path.is_absolute() or ".." in path.parts:
        return replace(bot, main=None, part="", command=start.run, arguments=bot.variant)
    if not (start.build or os.path.isfile(bot.folder / path)):  # noqa: PTH113 (it never raises)
        raise ArenaError(f"{start.source} says to run {printable(file)}, but there is no such file; check its path")
    above = [each / name for each in path.parents for name in BUILD_FILES if (bot.folder / each / name).is_file()]
    if path.suffix == ".rs" and (crates := [each for each in above if each.name == "Cargo.toml"]):
        path, part = crates[0], str(path)
    elif is_c(file) and start.source and above and not start.build:
        bot = replace(
            bot, warnings=(*bot.warnings, f'{above[0]} is not used; to build with it, write run = "{above[0]}"')
        )
    return replace(bot, main=str(path), part=part, arguments=(*start.run[1:], *bot.variant))
