"""Reading a Python bot without running it: what it imports, whether it has a `Player`, and whether it speaks."""

import ast
import os
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from arena.core.registry import player_names
from arena.launch.languages import PROTOCOL_WORDS, read_source

MOST_FOLLOWED = 100
"""How many files are weighed as the main one, and how many are followed from each."""
_MOST_PARSED, _MOST_PARSED_IN_ALL = 1 << 18, 1 << 20
_PLAYER_CLASSES = set(player_names())


class Module:
    """One file of a Python bot. One that does not parse, or is too large to, has no statements."""

    def __init__(self, path: Path, text: str, project: "Project", parsed: bool) -> None:
        self.path, self.text, self._project = path, text, project
        self.statements: list[ast.stmt] = []
        self.parses = False
        with suppress(SyntaxError, ValueError, RecursionError, MemoryError), warnings.catch_warnings(action="ignore"):
            if parsed:
                self.statements, self.parses = ast.parse(text).body, True
        self._nodes = [node for statement in self.statements for node in ast.walk(statement)]

    @cached_property
    def imports(self) -> list[tuple[int, list[str]]]:
        """Each name that it imports, split at its dots, after the number of dots that lead it."""
        found: list[tuple[int, list[str]]] = []
        for node in self._nodes:
            if isinstance(node, ast.Import):
                found += [(0, alias.name.split(".")) for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                start = node.module.split(".") if node.module else []
                found += [(node.level, [*start, alias.name]) for alias in node.names]
        return found

    @cached_property
    def imports_client(self) -> bool:
        return any(parts[:2] in (["arena", "client"], ["arena", "games"]) for _, parts in self.imports)

    @cached_property
    def loaded(self) -> list["Module"]:
        """Itself, and the project's files that it imports, directly or not."""
        found = [self]
        for module in found:  # the list grows as it is read
            found += [each for each in module._imported if each not in found][: MOST_FOLLOWED - len(found)]
        return found

    @cached_property
    def _imported(self) -> list["Module"]:
        paths = (path for level, parts in self.imports for path in self._project.resolve(self.path, level, parts))
        return [self._project.module(path) for path in dict.fromkeys(paths)]

    @cached_property
    def defines_player(self) -> bool:
        return any(isinstance(node, ast.ClassDef) and _bases(node) & self._players for node in self._nodes)

    @cached_property
    def imports_player(self) -> bool:
        """Whether it imports one of the project's own subclasses of `Player` by name."""
        return any(parts[0] != "arena" and parts[-1] in self._players - _PLAYER_CLASSES for _, parts in self.imports)

    @cached_property
    def _players(self) -> set[str]:
        """The names that stand for a player class or a subclass, in any of its files."""
        if not any(module.imports_client for module in self.loaded):
            return set()
        nodes, names = [node for module in self.loaded for node in module._nodes], set(_PLAYER_CLASSES)
        for node in nodes:
            if isinstance(node, ast.ImportFrom) and (origin := node.module or "").startswith("arena."):
                ours = [each for each in node.names if "games" in origin or each.name in _PLAYER_CLASSES]
                names |= {each.asname or each.name for each in ours}
        classes = [(node.name, _bases(node)) for node in nodes if isinstance(node, ast.ClassDef)]
        for _ in range(10):  # each pass goes one generation down
            names |= {name for name, bases in classes if bases & names}
        return names

    @cached_property
    def has_protocol_words(self) -> bool:
        texts = (str(node.value) for node in self._executed if isinstance(node, ast.Constant))
        return any(map(PROTOCOL_WORDS.search, texts))

    @cached_property
    def calls_run(self) -> bool:
        """The client's `run`, and no other."""
        return not {node for module in self.loaded for node in module._uses_of_run}.isdisjoint(self._executed)

    @cached_property
    def _uses_of_run(self) -> list[ast.AST]:
        imports = [each for node in self._nodes if isinstance(node, ast.Import | ast.ImportFrom) for each in node.names]
        ours = {parts[-1] for _, parts in self.imports if parts[0] == "arena"}
        names = {
            each.asname or each.name for each in imports if each.name.rpartition(".")[2] in ours & {"run", "client"}
        }
        pattern = rf"({'|'.join(map(re.escape, names | {'run'} if '*' in ours else names))})(\.run)?|arena\.client\.run"
        calls = (
            node for node in self._nodes if isinstance(node, ast.Call) and _name_used(node.func) in {"run", *names}
        )
        return [call for call in calls if ours and re.fullmatch(pattern, ast.unparse(call.func))]

    @cached_property
    def _executed(self) -> list[ast.AST]:
        """What may run when it is the main file. A function or class counts once any such code uses its name."""
        pending: list[ast.AST] = []
        definitions: dict[str | None, list[ast.AST]] = {}
        for module in self.loaded:
            for node in module.statements:
                if isinstance(node, ast.ClassDef) or (isinstance(node, ast.FunctionDef) and not node.decorator_list):
                    definitions.setdefault(node.name, []).append(node)
                elif module is self or not _is_main_guard(node):
                    pending.append(node)
        for each in pending:  # the list grows as it is read
            pending += definitions.pop(_name_used(each), [])
            if not (isinstance(each, ast.Expr) and isinstance(each.value, ast.Constant)):  # a docstring
                pending += ast.iter_child_nodes(each)
        return pending


class Project:
    """The Python files under one folder, each read when it is first needed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._modules: dict[Path, Module] = {}
        self._room = _MOST_PARSED_IN_ALL

    def module(self, file: Path | str) -> Module:
        if (path := self.folder / file) not in self._modules:
            text = read_source(path)
            parsed = len(text) <= min(_MOST_PARSED, self._room)
            self._room -= len(text) * parsed
            self._modules[path] = Module(path, text, self, parsed)
        return self._modules[path]

    def roots(self, path: Path) -> list[Path]:
        """Where a file's imports are looked for: beside it, then up to the project's folder, then in src."""
        above = [folder for folder in path.parents if folder.is_relative_to(self.folder)]
        return list(dict.fromkeys([*above, *filter(Path.is_dir, [self.folder / "src"])]))

    def resolve(self, path: Path, level: int, parts: list[str]) -> Iterator[Path]:
        """The files that one import in `path` loads."""
        if level:
            places = [(root, parts) for root in path.parents[level - 1 : level] if root.is_relative_to(self.folder)]
        else:
            places = [(root, parts) for root in self.roots(path)]
            places += [(self.folder, parts[1:])] * self.names_package(self.folder, parts)
        for root, names in places:
            if files := _files_of(root, names):
                return iter(files)
        return iter(())

    def names_package(self, folder: Path, parts: list[str]) -> bool:
        """Whether an import is `package.module`, with this folder as the package. The bot's own may be renamed."""
        if parts[0] in sys.stdlib_module_names or parts[0] == "arena" or not _files_of(folder, parts[1:]):
            return False
        if folder != self.folder:
            return parts[0] == folder.name
        is_package = any((folder / name).is_file() for name in ("__init__.py", "__main__.py"))
        return is_package and not any(os.path.lexists(folder / name) for name in (parts[0], f"{parts[0]}.py"))


def _files_of(root: Path, parts: list[str]) -> list[Path]:
    stems = [root.joinpath(*parts[:end]) for end in range(1, len(parts[:20]) + 1)]
    return [path for stem in stems for path in (stem / "__init__.py", Path(f"{stem}.py")) if os.path.isfile(path)]  # noqa: PTH113


def _bases(node: ast.ClassDef) -> set[str | None]:
    return set(map(_name_used, node.bases))


def _name_used(node: ast.AST) -> str | None:
    if isinstance(node, ast.alias):
        return node.name if node.asname else None
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else None


def _is_main_guard(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and "__name__" in map(_name_used, ast.walk(node.test))
