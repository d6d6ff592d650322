"""The `arena` command: the list of commands, and the one place where errors become exit statuses.

Command NAME is the function `command` in `arena.cli.NAME`. Only that module is imported, which keeps start-up quick.
"""

import importlib
import os
import sys
from typing import NoReturn

from arena.cli import streams
from arena.core.errors import ArenaError

OVERVIEW = """\
Usage: arena COMMAND [OPTIONS]      Make card-playing programs compete.

To watch or play, start with: arena demo
  demo     watch four bots play          play       take a seat yourself
  show     print a recorded game         watch      browse recorded games
To write a bot, start with: arena new python mine
  new      write a starter bot           match      play bots on this machine
  check    test that a bot can play      compare    find the better of two bots
  review   find where it loses points    tune       find its best settings
  rerun    repeat a recorded game        connect    send a bot to a server
  submit   hand a bot in to a ladder     conform    test a kit for a language
To teach or organise, with the bots in a folder: arena contest FOLDER
  collect  unpack a class's hand-ins     contest    play entries for a winner
  ladder   rate hand-ins as they come    grade      mark each student's bot
  audit    find copies and collusion     standings  rank the bots
  serve    run a server                  roster     tokens and extensions
  kick     remove, ban or hide a bot     backup     copy a database in use
  export   print games as JSON or CSV    verify     check recorded games
To score Belote, with the deals in a file: arena belote FILE
  belote   score deals, catch misplays

`arena COMMAND --help` explains a command. `arena --version` gives the version."""
NAMES = (
    *("demo", "play", "show", "watch", "belote"),
    *("new", "match", "check", "compare", "tune", "review", "rerun", "connect", "submit", "conform"),
    *("serve", "collect", "contest", "ladder", "grade", "audit"),
    *("roster", "kick", "standings", "backup", "export", "verify"),
)
_WRONG_PATHS = {
    IsADirectoryError: "it is a folder, and a file is needed; give the file's path",
    FileExistsError: "a file of that name is in the way; move it, or choose another name",
    NotADirectoryError: "a part of this path is a file, and not a folder; check the path",
}


def _dispatch(name: str, arguments: list[str]) -> None:
    if name in ("--help", "-h", "help"):
        if arguments and arguments[0] in NAMES:
            _dispatch(arguments[0], ["--help"])
        else:
            print(OVERVIEW)
    elif name == "--version":
        from importlib.metadata import version

        print("card-arena", version("card-arena"))
    elif name == "belote" and not any(word.startswith("-") for word in arguments):
        from arena.belote.scoring import score  # graders start one process a deal, and typer would double its time

        sys.exit(score(arguments))
    elif name in NAMES:
        import typer

        from arena.cli.usage import Command

        app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
        module = importlib.import_module(f"arena.cli.{name}")
        settings = {"help_option_names": ["--help", "-h"], **getattr(module, "SETTINGS", {})}
        app.command(name, cls=Command, context_settings=settings)(module.command)
        app(arguments, prog_name=f"arena {name}")
    else:
        raise ArenaError(f"there is no command '{name}'; {_command_meant(name, arguments)}")


def _command_meant(name: str, arguments: list[str]) -> str:
    from arena.core.text import suggestion

    before = [name, *arguments]
    if later := next((word for at, word in enumerate(arguments) if word in NAMES and before[at] != "--rules"), None):
        return f"the command comes first, as in: arena {later} ..."
    if name.lower().lstrip("-") in ("v", "version"):
        return "did you mean '--version'?"
    return suggestion(name, NAMES)


def expand_wildcards(words: list[str]) -> list[str]:
    """What a POSIX shell has done already, and Windows leaves to the program. A word that matches no file stays."""
    import glob

    def matches(word: str) -> list[str]:
        return sorted(glob.glob(word.replace("[", "[[]"))) if "*" in word or "?" in word else []  # noqa: PTH207

    return [each for word in words for each in matches(word) or [word]]


def _fail(message: str, status: int) -> NoReturn:
    from arena.core.text import printable_lines

    print(f"arena: {printable_lines(message, 1000)}", file=sys.stderr)
    sys.exit(status)


def main() -> None:
    streams.prepare()
    name, *arguments = sys.argv[1:] or ["--help"]
    try:
        try:
            _dispatch(name, expand_wildcards(arguments) if os.name == "nt" else arguments)
        except BaseExceptionGroup as group:  # trio wraps whatever ends a nursery
            error: BaseException = group.subgroup(KeyboardInterrupt) or group
            while isinstance(error, BaseExceptionGroup):
                error = error.exceptions[0]
            if isinstance(error, ArenaError | OSError | KeyboardInterrupt | streams.ReaderGone):
                raise error from None
            raise
        finally:
            sys.stdout.flush()
    except ArenaError as error:
        _fail(str(error), error.status)
    except KeyboardInterrupt:
        sys.exit(130)
    except streams.ReaderGone:
        sys.exit(streams.READER_GONE_STATUS)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        usual = f"{error.strerror or error}; check the path, its permissions and the free space"
        _fail(f"{place}{_WRONG_PATHS.get(type(error), usual)}", 2)
