"""The one rule for what a folder's bot is: what the project declares, or else the only thing that can be it."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path, PurePosixPath
from textwrap import indent

from arena.core.errors import ArenaError
from arena.core.text import printable, printable_lines, start_of
from arena.launch.bot_toml import NAME, Start
from arena.launch.candidates import START_FILES, Candidates, programs_in
from arena.launch.declarations import declared
from arena.launch.files import is_executable, is_litter
from arena.launch.languages import BUILD_FILES, SHELL, SUFFIXES, WITHOUT_RECIPE, is_c, is_test, language_of, read_source

KINDS = f"a source file ({' '.join(SUFFIXES)}) or an executable"
MOST_LISTED = 12
ADD_BOT_TOML = "a file called bot.toml"
"""It is in the message of each `UnsettledError`, which may be all that is kept of one."""
_STARTS_WITH = re.compile(
    r"(?m)(?:^|&&|;|\bexec)[ \t]*(?:\./[\w/-]+|java((?: +-(?:cp +)?\S+){0,20}) +([\w.]+))((?: +[\w./=,+-]++(?!>))*)"
)


class NoBotError(ArenaError):
    """A folder holds nothing that could be run."""


class UnsettledError(ArenaError):
    """The arena cannot know what to run. Each of the `starts` would settle it."""

    def __init__(self, message: str, starts: Sequence[Start] = ()) -> None:
        self.starts = starts
        lines = [indent(printable_lines(start.as_toml()), "  ") for start in starts[:MOST_LISTED]]
        between = "\nor\n" if any(start.build for start in starts) else "\n"
        more = [f"  ... or one of {len(starts) - MOST_LISTED:,} more"] * (len(starts) > MOST_LISTED)
        super().__init__("\n".join([message, between.join(lines), *more]))


def several(what: str, starts: Sequence[Start]) -> UnsettledError:
    cure = f"put {ADD_BOT_TOML} at the top of its folder, with the one of these that is meant:"
    return UnsettledError(f"{what}, and the arena does not choose; {cure}", starts)


def check_has_recipe(folder: Path, file: str) -> None:
    """An executable script needs none."""
    is_script = start_of(folder / file, 2) == b"#!" and is_executable(folder / file)
    if not is_script and (language := WITHOUT_RECIPE.get(PurePosixPath(file).suffix.lower(), [""])[0]):
        cure = f"give its folder {ADD_BOT_TOML}, which says something like:"
        raise UnsettledError(
            f"{printable(file)} is in {language}, which has no recipe here; {cure}", [_start_for(file)]
        )


def _start_for(file: str) -> Start:
    _, *lines = WITHOUT_RECIPE.get(PurePosixPath(file).suffix.lower(), ("", "{}"))
    run, build, *_ = (tuple(word.format(file) for word in line.split()) for line in [*lines, ""])
    return Start(run, build)


def unwrapped(folder: Path) -> Path:
    """The folder that holds the project, if this one holds nothing but that, as an unpacked archive often does."""
    while len(held := [path for path in folder.iterdir() if not is_litter(path)]) == 1:
        if held[0].is_symlink() or not held[0].is_dir():
            break
        if names_folder((read_source(held[0] / file) for file in programs_in(held[0])), held[0].name):
            break
        folder = held[0]
    return folder


def names_folder(sources: Iterable[str], name: str) -> bool:
    """Whether any of them has this folder's name in a path or an import, so that the folder must stay."""
    word = re.escape(name)
    pattern = re.compile(rf"""(?<![\w-]){word}[/\\]|["']{word}["']|\b(import|from|package) +{word}\b""")
    return any(map(pattern.search, sources))


def is_one_project(folder: Path) -> bool:
    """Whether it looks like one bot's own folder, where a folder of entries is expected."""
    candidates = Candidates(folder)
    if (folder / NAME).is_file() or (len(candidates.speakers) < 2 and declared(candidates, PurePosixPath(), ())):
        return True
    files = [*candidates.bots, *candidates.uses(candidates.bots[0])] if len(candidates.bots) == 1 else []
    tops = {PurePosixPath(file.partition("/")[0]).stem.lower() for file in files}
    return len(tops) > 1 or not tops.isdisjoint(("main", "bot", "src"))


def start_of_project(folder: Path, name: str, spent: tuple[str, ...] = ()) -> Start:
    """For a folder with no bot.toml, which messages call `name`. A declaration in a subfolder stands for its bots."""
    candidates = Candidates(folder)
    declared_in = cache(lambda place: declared(candidates, place, spent))
    starts = declared_in(PurePosixPath()) or [
        start
        for bot in candidates.bots
        for start in next(filter(None, map(declared_in, PurePosixPath(bot).parents)), [Start((bot,))])
    ]
    if not starts:
        raise NoBotError(f"{name} holds no bot; it needs {KINDS}, or a bot.toml that says what to run")
    named = starts[0].run[0].partition(":")[0]
    if starts[0].source and named in candidates.files and named not in candidates.near_the_protocol:
        starts = [*(Start((each,)) for each in candidates.speakers), *starts]  # `uv init` declares its own template
    if len(starts := list(dict.fromkeys(starts))) > 1:
        starts = [each if each.source else _start_for(each.run[0]) for each in starts]
        raise several(f"{len(starts)} things in {name} could be the bot", starts)
    if named in candidates.compiled or PurePosixPath(named).name in BUILD_FILES:
        for script in (*spent, *(each for each in candidates.files if language_of(each) is SHELL)):
            if other := _as_script_has_it(candidates, script, starts[0]):
                raise several(f"{printable(script)} builds or starts the bot in a way of its own", [other, *starts])
    return starts[0]


def _as_script_has_it(candidates: Candidates, script: str, start: Start) -> Start | None:
    """If a script, or a Makefile's other target, gives a compiled bot a -D, other sources or arguments."""
    text = re.sub(r"(^|\s)#.*", "", read_source(candidates.folder / script))
    if not start.source and is_c(start.run[0]) and (output := re.search(r"\s-o *(?:\./)?([\w./-]+|\$@)", text)):
        named = {each.removeprefix("./") for each in re.findall(r"[\w./*-]+", text) if is_c(each)}
        parts = {each for each in candidates.compiled if is_c(each) and not is_test(each) and candidates.is_part(each)}
        is_script = language_of(script) is SHELL
        if re.search(r"\s-D\w", text) or (is_script and start.run[0] in named and parts - named and "*" not in text):
            return Start((f"./{output[1].replace('$@', 'TARGET')}",), (script,) if is_script else ("make", "TARGET"))
    is_start_file = PurePosixPath(script).stem in START_FILES and not start.run[1:]
    for options, java_class, words in _STARTS_WITH.findall(text) if is_start_file else ():
        if arguments := [*re.findall(r"-D\S+", options), *words.split()]:
            is_bare_java = java_class and start.run[0].endswith(".java")
            return start._replace(run=(f"{start.run[0]}:{java_class}" if is_bare_java else start.run[0], *arguments))
    return None
