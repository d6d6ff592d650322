"""How the arena starts a Python file that is written on `Player`."""

import os
import sys
import types

from arena.client.driver import bots_traceback
from arena.client.player import Player
from arena.client.running import claim_standard_output, run


def _load(path: str) -> types.ModuleType:
    """Run the file as Python would run a script. If it calls `run` itself, this never returns."""
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    module.__file__ = path
    sys.argv = [path]
    sys.path.insert(0, os.path.dirname(path))  # noqa: PTH120 (pathlib would slow the start of every bot)
    try:
        with open(path, "rb") as file:  # noqa: PTH123
            exec(compile(file.read(), path, "exec"), vars(module))
    except Exception as error:
        sys.exit(bots_traceback(error).rstrip())
    return module


def _the_player(module: types.ModuleType) -> type[Player]:
    found = {value for value in vars(module).values() if isinstance(value, type) and issubclass(value, Player)}
    own = {bot for bot in found if bot.__module__ == "__main__"} or found - {Player}
    leaves = [bot for bot in own if not any(other is not bot and issubclass(other, bot) for other in own)]
    if not leaves:
        sys.exit(f"{module.__file__} defines no bot: add a class that subclasses arena.client.Player")
    if len(leaves) > 1:
        names = sorted(bot.__name__ for bot in leaves)
        sys.exit(f"{module.__file__} defines {' and '.join(names)}: end it with run({names[0]}) to say which plays")
    return leaves[0]


def main(path: str) -> None:
    claim_standard_output()
    run(_the_player(_load(path)))
