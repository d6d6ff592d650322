"""The errors that a person is meant to read. Each message names the cause and the cure."""


class ArenaError(Exception):
    """Bad usage or settings. The command prints the message and exits with `status`."""

    status = 2
    bot: str | None = None
    """The name of the bot that could not be seated, for an error that a worker gives in place of a game."""


class CheckError(ArenaError):
    """The thing that was checked is wrong: a bot, a record or a deal."""

    status = 1


class MissingToolError(ArenaError):
    """A bot needs a compiler or an interpreter that this machine lacks. The bot is not to blame."""


class MachineError(ArenaError):
    """The arena or its machine failed: a sandbox, a new process, the disk or a worker. No bot is to blame."""
