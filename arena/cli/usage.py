"""The mistakes in a command line that typer would report without their cure."""

from typing import Any

from typer.core import TyperCommand

from arena.core.text import listed


class Command(TyperCommand):
    """A command that says what to do with arguments that it has no place for."""

    allow_extra_args = True

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:  # the context's class depends on typer's release
        typed = list(args)
        if extra := super().parse_args(ctx, args):
            ctx.fail(f"too many arguments ({listed(extra)}); {self._cure(typed)}")
        return extra

    def _cure(self, typed: list[str]) -> str:
        takes = {name for parameter in self.params for name in (parameter.metavar, *parameter.opts)}
        databases = [word for word in typed if word.endswith(".db")]
        if databases and "--db" in takes and "--db" not in typed:
            return f"the database to use goes after --db, as in --db {databases[0]}"
        if "ENTRIES" in takes or self.name == "ladder":
            return "put all the entries in one folder, and give that folder"
        if takes & {"BOT", "NEW"}:
            return 'a BOT with arguments or spaces goes in quotes, as in "python3 bot.py"'
        return "a value goes after its flag, and a path with spaces goes in quotes"
