"""The `arena` command: the list of commands, and the one place where errors become exit statuses.

Command NAME is the function `command` in `arena.cli.NAME`. Only that module is imported, which keeps start-up quick.
"""

import importlib
import os
import sys
from typing import NoReturn

from arena.cli import streams
from arena.errors import ArenaError

COMMANDS = {
    "For everyone": {
        "demo": "Watch four bots play a game through a real server.",
        "play": "Play Hearts or Belote yourself, at the terminal or in a browser.",
        "show": "Print a recorded game, trick by trick.",
        "watch": "Open a database in the viewer, or write it as a static site.",
        "belote": "Score Belote deals and catch misplays.",
    },
    "For bot authors": {
        "new": "Write a starter bot in your language.",
        "match": "Play bots against each other on this machine.",
        "check": "Test that a bot speaks the protocol.",
        "compare": "Find out whether one bot is better than another.",
        "tune": "Race a bot's variants, and find the best.",
        "review": "Find where a bot loses its points.",
        "rerun": "Put a bot through a recorded game again.",
        "connect": "Send a bot to a server.",
        "submit": "Hand a bot in to a ladder.",
    },
    "For organisers": {
        "serve": "Run a server for Hearts and Belote.",
        "collect": "Turn a course site's download into a folder for each student.",
        "contest": "Run a contest among entries on this machine.",
        "ladder": "Run a live ladder that takes hand-ins and rates each version.",
        "grade": "Mark each entry against baselines, with a report for each student.",
        "audit": "Look for copies and for collusion.",
        "roster": "Make and revoke the tokens of a server's entrants.",
        "kick": "Remove a bot from a running server, ban it, or hide it.",
        "standings": "Rank the bots of a contest or a server.",
        "backup": "Copy a database to one file, even while it is being written.",
        "export": "Print recorded games or their positions, as JSON Lines or CSV.",
        "verify": "Check recorded games against the rules and the commitment.",
    },
}
NAMES = [name for group in COMMANDS.values() for name in group]


def overview() -> str:
    lines = ["Usage: arena COMMAND [OPTIONS]", "", "Make card-playing programs compete. Start with: arena demo"]
    for audience, group in COMMANDS.items():
        lines += ["", f"{audience}:", *(f"  {name:<11}{summary}" for name, summary in group.items())]
    return "\n".join(
        [*lines, "", "`arena COMMAND --help` explains a command, and `arena --version` gives the version."]
    )


def _dispatch(name: str, arguments: list[str]) -> None:
    if name in ("--help", "-h", "help"):
        print(overview())
    elif name == "--version":
        from importlib.metadata import version

        print("card-arena", version("card-arena"))
    elif name == "belote" and not any(word.startswith("-") for word in arguments):
        from arena.belote.scoring import score  # graders start one process a deal, and typer would double its time

        sys.exit(score(arguments))
    elif name in NAMES:
        import typer

        app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
        module = importlib.import_module(f"arena.cli.{name}")
        settings = {"help_option_names": ["--help", "-h"], **getattr(module, "SETTINGS", {})}
        app.command(name, context_settings=settings)(module.command)
        app(arguments, prog_name=f"arena {name}")
    else:
        from arena.text import suggestion

        raise ArenaError(f"there is no command '{name}'; {suggestion(name, NAMES)}")


def expand_wildcards(words: list[str]) -> list[str]:
    """What a POSIX shell has done already, and Windows leaves to the program. A word that matches no file stays."""
    import glob

    def matches(word: str) -> list[str]:
        return sorted(glob.glob(word.replace("[", "[[]"))) if "*" in word or "?" in word else []  # noqa: PTH207

    return [each for word in words for each in matches(word) or [word]]


def _fail(message: str, status: int) -> NoReturn:
    from arena.text import printable_lines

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
        _fail(f"{place}{error.strerror or error}; check the path, its permissions and the free space", 2)
