"""All that a program can be written against, as a list of lines.

python -m tests.release.surface > tests/release/VERSION/surface.txt
"""

import importlib
import inspect
import re
from collections import ChainMap

import typer

from arena.cli.main import NAMES
from arena.core.errors import ArenaError
from arena.core.registry import RULE_SETS, WORDS
from tests.release.codes import codes_on_the_wire
from tests.support import ROOT

PUBLIC_MODULES = ("arena.client", "arena.belote", "arena.engine", "arena.envs")


def _callable(name, value):
    """One line for each parameter, so that a later release may add optional ones."""
    yield name
    for place, parameter in enumerate(inspect.signature(value).parameters.values()):
        where = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else place
        default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
        yield f"{name}({where}: {parameter.name}{default})"


def _python():
    for module in map(importlib.import_module, PUBLIC_MODULES):
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            yield from _callable(path, value) if callable(value) else [path]
            ours = [base for base in getattr(value, "__mro__", ()) if base.__module__.startswith("arena.")]
            members = ChainMap(
                *({**vars(base), **inspect.get_annotations(base)} for base in ours if base is not ArenaError)
            )
            for member, each in members.items():
                if not member.startswith("_"):
                    yield from _callable(f"{path}.{member}", each) if inspect.isfunction(each) else [f"{path}.{member}"]


def _commands():
    for name in NAMES:
        app = typer.Typer(add_completion=False)
        app.command()(importlib.import_module(f"arena.cli.{name}").command)
        yield f"arena {name}"
        for parameter in typer.main.get_command(app).params:
            yield from (
                f"arena {name} {flag}" for flag in (*parameter.opts, *parameter.secondary_opts) if flag.startswith("-")
            )


def surface():
    routes = re.findall(r'Route\("(/api/[^"]+)"', (ROOT / "arena/web/routes.py").read_text(encoding="utf-8"))
    private = re.findall(
        r'route\("(/api/[^"]+)", "(\w+)"', (ROOT / "arena/course/routes.py").read_text(encoding="utf-8")
    )
    requests = [*(f"GET {route}" for route in routes), *(f"{method} {route}" for route, method in private)]
    codes = codes_on_the_wire()
    words = [*(f"code {code}" for code in codes), *(f"rules {word}" for word in WORDS)]
    words += [f"rule {rule}" for rules in RULE_SETS.values() for rule in rules.reasons]
    return sorted({*_python(), *_commands(), *requests, *words})


if __name__ == "__main__":
    print(*surface(), sep="\n")
