"""How the arena starts a Python file that is written on our client, or that is part of a larger project."""

import os
import sys
import types
from collections.abc import Callable

from arena.client.running import claim_standard_output, run
from arena.core.bots.driver import bots_traceback
from arena.core.bots.player import BasePlayer


def _load(path: str, package: str, roots: list[str], function: str) -> types.ModuleType:
    """Run the file as Python would run a script, a package's module, or a `function` that pyproject.toml names.

    If it calls `run`, this never returns.
    """
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    module.__file__ = path
    package = package and _unused(package)
    first, *rest = (os.path.normpath(os.path.join(path, "..", root)) for root in roots)
    sys.path[:] = [first, *sys.path, *rest]
    try:
        if package:
            module.__package__ = package
            _import_package(package, path)
        if function:
            sys.exit(_function_in(path, package, function)())
        with open(path, "rb") as file:
            exec(compile(file.read(), path, "exec"), vars(module))
    except Exception as error:
        sys.exit(bots_traceback(error).rstrip())
    return module


def _function_in(path: str, package: str, function: str) -> Callable[[], int | None]:
    from pkgutil import resolve_name

    module = f"{package}.{os.path.basename(path).removesuffix('.py')}".removesuffix(".__init__" if package else "")
    found: Callable[[], int | None] = resolve_name(f"{module.lstrip('.')}:{function}")
    return found


def _unused(package: str) -> str:
    """A folder called `random` must not take the place of the module, nor of anything else that is installed."""
    from importlib.util import find_spec

    top = package.partition(".")[0]
    return f"bot_{package}" if top in sys.modules or find_spec(top) else package


def _import_package(package: str, path: str) -> None:
    """The package that holds `path`. Its folder may have another name, as a contest's copy does."""
    from importlib import import_module, machinery, util

    name, *inner = package.split(".")
    folder = os.path.normpath(os.path.join(path, "..", *[".."] * len(inner)))
    init = os.path.join(folder, "__init__.py")
    spec = os.path.isfile(init) and util.spec_from_file_location(name, init)
    spec = spec or machinery.ModuleSpec(name, None, is_package=True)
    spec.submodule_search_locations = [folder]
    sys.modules[name] = util.module_from_spec(spec)
    if spec.loader:
        spec.loader.exec_module(sys.modules[name])
    import_module(package)


def _the_player(module: types.ModuleType) -> type[BasePlayer]:
    found = {value for value in vars(module).values() if isinstance(value, type) and issubclass(value, BasePlayer)}
    found = {bot for bot in found if BasePlayer not in (bot, *bot.__bases__)}
    own = {bot for bot in found if bot.__module__ == "__main__"} or found
    leaves = [bot for bot in own if not any(other is not bot and issubclass(other, bot) for other in own)]
    if not leaves:
        sys.exit(f"{module.__file__} defines no bot: add a class that subclasses arena.client.Player or BelotePlayer")
    if len(leaves) > 1:
        names = sorted(bot.__name__ for bot in leaves)
        cure = f"to say which plays, end it with: from arena.client import run; run({names[0]})"
        sys.exit(f"{module.__file__} defines {' and '.join(names)}; {cure}")
    return leaves[0]


def main(path: str, kind: str, package: str, roots: str, *arguments: str) -> None:
    """`roots` are folders to import from, relative to the file's own, with | between. The first leads `sys.path`.

    `kind` is "player", "script", or a function to call, as in "main()".
    """
    sys.argv = [path, *arguments]
    if kind == "player":
        claim_standard_output()
    module = _load(path, package, roots.split("|"), kind[:-2] if kind.endswith("()") else "")
    if kind == "player":
        run(_the_player(module))
