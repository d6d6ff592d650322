"""A contest file, read and checked."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, cast, get_args

from msgspec import Meta

from arena.contest.collect.archives import SUFFIX
from arena.contest.scheme import Scheme, read_scheme
from arena.core.errors import ArenaError
from arena.core.interface import Rules
from arena.core.protocol.house import RESERVED_NAMES
from arena.core.protocol.requests import NAME_RULE, is_name
from arena.core.registry import PLAIN, read_rules
from arena.core.text import printable, read_text, start_of, suggestion
from arena.launch.bot_toml import Start, start_in
from arena.launch.languages import LANGUAGES, language_of
from arena.launch.packages import MOST_PACKAGES, is_requirement
from arena.launch.program import STARTUP_MS, Conditions, Limits
from arena.launch.toml_file import FILE_LIMIT, TomlTable, parse_toml
from arena.results.records.game import MOST_MS, MOST_STAGES, Clock
from arena.results.records.run import MOST_ENTRIES, MOST_GAMES_EACH, Stage
from arena.results.store.database import Database, is_database_file
from arena.results.store.runs import ladder_run

DEFAULT_GAMES = 100
SETTLED_IN = "the contest file"
DEFAULT_CLOCK = Clock(100, 2000)
_FIRST_KEYS = "games seed bots folder stages move_ms bank_ms startup_ms limits sandbox python flags"
_KEYS = f"{_FIRST_KEYS} packages rules anonymous entries real_names marks"
LADDER_KEYS = ("deadline", "late_until", "assignment", "versions_a_day", "upload_mb", "rungs", "narrow")
_OF_AN_ENTRY = ("run", "build", "leave_out", "whose", "late_days")
MOST_LATE_DAYS = 1000
Sandboxing = Literal["auto", "required", "off"]
_LIMIT_RANGES = {
    "memory_mb": (32, 1 << 20),
    "processes": (1, 1000),
    "scratch_mb": (1, 1 << 16),
    "spare_cpu_ms": (100, MOST_MS),
}


class Listed(NamedTuple):
    """A line of [bots]."""

    bot: str
    folder: str | None = None
    """With a folder, `bot` is a command to run in it."""


@dataclass(frozen=True)
class Plan:
    """All that the organiser chose for a contest."""

    base: Path
    """What its paths are relative to."""
    folder: Path | None = None
    bots: dict[str, Listed] = field(default_factory=dict)
    stages: tuple[Stage, ...] = (Stage("contest", DEFAULT_GAMES),)
    seed: str | None = None
    clock: Clock = DEFAULT_CLOCK
    startup_ms: int = STARTUP_MS
    limits: Limits = field(default_factory=Limits)
    sandbox: Sandboxing = "auto"
    """To an entry the last two are the same. The terms of a contest hold whichever its file said."""
    python: str | None = None
    flags: dict[str, list[str]] = field(default_factory=dict)
    packages: tuple[str, ...] = ()
    named_rules: Rules | None = None
    anonymous: bool | None = None
    text: str = ""
    """Of its file."""
    told: dict[str, Start] = field(default_factory=dict)
    """By entry, what takes the place of its bot.toml."""
    left_out: dict[str, str] = field(default_factory=dict)
    """The organiser's reason, by entry."""
    whose: dict[str, list[str]] = field(default_factory=dict)
    """By entry, the students that the teacher says it is from."""
    late_days: dict[str, int] = field(default_factory=dict)
    real_names: bool = False
    scheme: Scheme = field(default_factory=Scheme)

    @property
    def ladder(self) -> Path | None:
        """The database of a ladder, if the entries are its latest good versions."""
        return self.folder if self.folder and is_database_file(self.folder) else None

    @property
    def rules(self) -> Rules:
        return self.named_rules or PLAIN

    def under(self, rules: Rules | None) -> "Plan":
        """With the rules of a `--rules` flag, if there is one."""
        if rules is None:
            return self
        if self.named_rules not in (None, rules):
            raise ArenaError(f"--rules says {rules.title}, but the contest file says {self.rules.title}; leave one out")
        return replace(self, named_rules=rules)

    def settled(self, entries: TomlTable) -> "Plan":
        """With what the organiser says of single entries, in place of what was said of them before."""
        told, left_out, whose, late_days = dict(self.told), dict(self.left_out), dict(self.whose), dict(self.late_days)
        for name, data in entries.data.items():
            table = TomlTable(data, f"entries.{name}", _OF_AN_ENTRY, [*_KEYS.split(), *LADDER_KEYS])
            if table.data.keys() <= {"build"}:
                cure = 'run = "bot.py", or leave_out = "why"'
                raise ArenaError(f"[entries.{printable(name, 40)}] needs a line such as {cure}")
            if reason := table.text("leave_out"):
                left_out[name] = f"the organiser has left it out: {reason}"
            elif "run" in table.data:
                told[name] = start_in(table, SETTLED_IN)
            if "whose" in table.data:
                whose[name] = _students(table)
            if "late_days" in table.data:
                late_days[name] = table.number("late_days", 0, 0, MOST_LATE_DAYS)
        return replace(self, told=told, left_out=left_out, whose=whose, late_days=late_days)

    def renamed(self, name_of: Callable[[str], str]) -> "Plan":
        """With another name for each entry that it says something of."""
        tables = {key: getattr(self, key) for key in ("told", "left_out", "whose", "late_days")}
        changes: dict[str, Any] = {key: {name_of(name): each[name] for name in each} for key, each in tables.items()}
        return replace(self, **changes)

    def trusting(self, no_sandbox: bool) -> "Plan":
        """With the `--no-sandbox` flag, if it is given."""
        return replace(self, sandbox="off") if no_sandbox else self

    def conditions(self, hidden: Collection[Path]) -> Conditions:
        python = self.python
        if python and Path(python).name != python:
            python = str((self.base / python).absolute())
        return Conditions(self.startup_ms, python, self.flags, self.limits, self.sandbox, tuple(hidden), self.packages)

    def stated_conditions(self) -> dict[str, Any]:
        """For the terms."""
        clock = {"move_ms": self.clock.ms, "bank_ms": self.clock.bank, "startup_ms": self.startup_ms}
        tools = {"sandbox": self.sandbox, "python": self.python, "flags": self.flags}
        packages = {"packages": list(self.packages)} if self.packages else {}
        names = {"anonymous": True} if self.anonymous else {}
        return {**clock, "limits": asdict(self.limits), **tools, **packages, **names, "seeded": self.seed is not None}


def read_plan(path: Path, needs_entries: bool = True) -> Plan:
    """From a TOML file. With no file at all, from a folder, a course site's download or a ladder's database.

    Without `needs_entries` it may be a ladder's file.
    """
    if is_database_file(path):
        return _of_ladder(path.resolve())
    if path.is_dir() or SUFFIX.search(path.name) or start_of(path, 4) == b"PK\x03\x04":
        return Plan(path.resolve(), path.resolve())
    text = read_text(path, FILE_LIMIT)
    try:
        plan = parse_plan(text, path.resolve().parent, needs_entries)
    except ArenaError as error:
        if language_of(path.name):
            raise ArenaError(f"{path} is a bot's source, and no contest file; {_give(needs_entries)}") from None
        if path.suffix.lower() != ".toml":
            raise ArenaError(f"{path} is no contest file; {_give(needs_entries)}\nRead as one: {error}") from None
        raise ArenaError(f"{path}: {error}") from None
    if not plan.ladder:
        return plan
    ladders = _of_ladder(plan.ladder)
    anonymous = ladders.anonymous if plan.anonymous is None else plan.anonymous
    scheme = replace(plan.scheme, due=plan.scheme.due or ladders.scheme.due)
    return replace(plan, named_rules=plan.named_rules or ladders.rules, anonymous=anonymous, scheme=scheme)


def _give(needs_entries: bool) -> str:
    return "give a .toml file" + ", or a folder or zip with an entry for each bot" * needs_entries


def _of_ladder(path: Path) -> Plan:
    """As its file was when it last started. Work is due at its deadline, unless the scheme says otherwise."""
    with Database(path) as database:
        if (run := ladder_run(database)) is None:
            cure = (
                "give a contest file, a folder of entries or a course site's zip. A database of games goes after --db"
            )
            raise ArenaError(f"{path} is a database with no ladder in it, and so has no entries; {cure}")
    plan = parse_plan(run.settings["file"], Path(run.settings["base"]), needs_entries=False)
    plan = replace(plan, scheme=replace(plan.scheme, due=plan.scheme.due or run.ladder.deadline))
    return replace(plan, folder=path, bots={}, named_rules=run.ladder.rules, anonymous=plan.anonymous is not False)


def parse_plan(text: str, base: Path, needs_entries: bool = True) -> Plan:
    return plan_from(parse_toml(text, 'low = "low.py"'), base, needs_entries, text)


def plan_from(data: dict[str, Any], base: Path, needs_entries: bool, text: str = "") -> Plan:
    top = TomlTable(data, "", [*_KEYS.split(), *LADDER_KEYS])
    if needs_entries and (key := next((key for key in LADDER_KEYS if key in top.data), None)):
        raise ArenaError(f"{key} is for `arena ladder`; to use a ladder's entries, give its database in place of this")
    games = top.number("games", DEFAULT_GAMES, 1, MOST_GAMES_EACH)
    limits = top.table("limits", _LIMIT_RANGES)
    flags = top.table("flags", [language.name for language in LANGUAGES if language.flags is not None])
    seed, folder = top.data.get("seed"), top.text("folder")
    plan = Plan(
        base,
        None if folder is None else base / folder,
        _bots(top.table("bots", None)),
        _stages(top, games),
        str(seed) if type(seed) is int else top.text("seed"),
        Clock(
            top.number("move_ms", DEFAULT_CLOCK.ms, 1, MOST_MS), top.number("bank_ms", DEFAULT_CLOCK.bank, 0, MOST_MS)
        ),
        top.number("startup_ms", STARTUP_MS, 100, MOST_MS),
        Limits(
            *(
                limits.number(each.name, getattr(Limits, each.name), *_LIMIT_RANGES[each.name])
                for each in fields(Limits)
            )
        ),
        _sandbox(top.text("sandbox") or "auto"),
        top.text("python"),
        {language: flags.words(language) for language in flags.data},
        _packages(top),
        _rules(top),
        top.flag("anonymous"),
        text,
        real_names=bool(top.flag("real_names")),
        scheme=read_scheme(top),
    ).settled(top.table("entries", None))
    if needs_entries and not (plan.bots or plan.folder):
        raise ArenaError('it names no entry; add folder = "entries", or a [bots] table with lines like low = "low.py"')
    return plan


def with_settled(plan: Plan, path: Path) -> Plan:
    """From a file that has the lines of a contest file's [entries], and nothing else."""
    text = read_text(path, FILE_LIMIT)
    try:
        lines = parse_toml(text, '"red".whose = "red@example.org"')
        if loose := next((name for name, value in lines.items() if not isinstance(value, dict)), None):
            raise ArenaError(
                f'{printable(loose, 40)} needs an entry before it, as in "red".{printable(loose, 40)} = ...'
            )
        return plan.settled(TomlTable(lines, "", None))
    except ArenaError as error:
        raise ArenaError(f"{path}: {error}") from None


def _students(table: TomlTable) -> list[str]:
    kind = str | int | Annotated[list[str | int], Meta(min_length=1)]
    named = table.value("whose", kind, 'an address, an id or a name in quotes, a list of those, or "nobody"')
    return list(map(str, named if isinstance(named, list) else [named]))


def heading_for(name: str) -> str:
    """Of the table in which an organiser settles how an entry is run."""
    return f"[entries.{name}]" if re.fullmatch(r"[\w-]+", name) else f'[entries."{name}"]'


def _packages(top: TomlTable) -> tuple[str, ...]:
    listed = top.data.get("packages", [])
    if not (isinstance(listed, list) and len(listed) <= MOST_PACKAGES and all(map(is_requirement, listed))):
        raise top.wrong(
            "packages", f'a list of at most {MOST_PACKAGES} Python packages, such as ["numpy", "torch==2.9"]'
        )
    return tuple(listed)


def _rules(top: TomlTable) -> Rules | None:
    words = top.value("rules", str, 'words in one pair of quotes, such as "standard,jack"')
    return None if words is None else read_rules(words)


def _sandbox(mode: str) -> Sandboxing:
    if mode not in get_args(Sandboxing):
        raise ArenaError(f"sandbox cannot be '{mode}'; {suggestion(mode, get_args(Sandboxing))}")
    return cast(Sandboxing, mode)


def _bots(table: TomlTable) -> dict[str, Listed]:
    bots: dict[str, Listed] = {}
    for name, value in table.data.items():
        if _is_misplaced_key(name, value):
            raise ArenaError(
                f"'{name}' is under [bots], where it would be a bot's name; move it above the first [table]"
            )
        if not is_name(name):
            raise ArenaError(f"'{printable(name, 40)}' cannot be a bot's name, which is {NAME_RULE}")
        if name.lower() in RESERVED_NAMES and value != name:
            raise ArenaError(f"'{name}' is a house bot's name; give that entry another")
        if name.lower() in map(str.lower, bots):
            raise ArenaError(f"'{name}' is in [bots] twice, since names compare without case; rename one")
        if not isinstance(value, dict):
            bots[name] = Listed(str(table.text(name)))
        elif value.keys() == {"command", "folder"}:
            entry = TomlTable(value, f"bots.{name}", None)
            bots[name] = Listed(str(entry.text("command")), entry.text("folder"))
        else:
            raise table.wrong(name, 'a BOT, or { command = "...", folder = "..." }; a name with a dot needs quotes')
        if len(bots) > MOST_ENTRIES:
            raise ArenaError(f"a contest takes at most {MOST_ENTRIES:,} entries; split it")
    return bots


def _is_misplaced_key(name: str, value: object) -> bool:
    """A bot may have the name of a key that never takes a path, so for those the value decides."""
    if name == "rules" and isinstance(value, str):
        with suppress(ArenaError):
            return bool(read_rules(value))
    return name in _FIRST_KEYS.split() or (name in (*_KEYS.split(), *LADDER_KEYS) and not isinstance(value, str | dict))


def _stages(top: TomlTable, games: int) -> tuple[Stage, ...]:
    if "stages" not in top.data:
        return (Stage("contest", games),)
    listed = top.data["stages"]
    if not (isinstance(listed, list) and 0 < len(listed) <= MOST_STAGES):
        raise top.wrong("stages", f"1 to {MOST_STAGES} tables, each under a line [[stages]]")
    stages = []
    for number, data in enumerate(listed, 1):
        table = TomlTable(data, "[stages]", ("name", "games", "top"), [*_KEYS.split(), *LADDER_KEYS])
        if ("top" in table.data) != (number > 1):
            raise ArenaError("everyone plays the first stage, and each later one needs top = N: how many go on to it")
        name = table.text("name", 64) or ("final" if number == len(listed) else f"stage {number}")
        best = table.number("top", 0, 2, MOST_ENTRIES) if number > 1 else None
        stages.append(Stage(name, table.number("games", games, 1, MOST_GAMES_EACH), best))
    return tuple(stages)
