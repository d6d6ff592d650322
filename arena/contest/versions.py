"""Entries into a database as versions, and out of it again."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from arena.contest.entries import Entry
from arena.contest.tasks import Played, Supplies
from arena.core.text import listed
from arena.launch.bots import Bot
from arena.launch.files import File, Files, digest
from arena.results.records.ladder import Version
from arena.results.store import versions
from arena.results.store.database import DamageError, Database
from arena.results.store.versions import StoredIncident

_WORDS = ("command", "arguments", "variant", "build")
_VALUES = ("house", "main", "part", "declared_in", "uploaded")


def keep(database: Database, entry: Entry, way: versions.Way, notes: Sequence[str] = (), at: str = "") -> Version:
    """Hand it in, within the caller's transaction. Files that its owner has handed in before are that version again."""
    bot, owner = entry.bot, entry.bot.name
    key = digest_of(entry)
    version = next((each for each in versions.versions_of(database, owner) if each.digest == key), None)
    if version is None:
        left_behind = [f"left behind: {listed(entry.left_behind, 20)}"] * bool(entry.left_behind)
        about = {"problem": entry.problem, "notes": [*filter(None, [bot.choice]), *bot.warnings, *left_behind, *notes]}
        about |= {field: getattr(bot, field) for field in (*_WORDS, *_VALUES)}
        version = versions.add_version(database, owner, key, _code(entry), about, entry.files, at)
    versions.hand_in(database, version, way, at)
    return version


def digest_of(entry: Entry) -> str:
    """That of its version. Entries that cannot be read are told apart by the reason."""
    return digest({}, entry.problem) if entry.problem else entry.digest


def _code(entry: Entry) -> str:
    """The name of a lone source file makes no difference to its play."""
    if entry.bot.main in entry.files and len(entry.files) == 1 and not entry.bot.part:
        ((name, file),) = entry.files.items()
        return digest({PurePosixPath(name).suffix: file}, entry.bot.arguments)
    return entry.digest


def bot_of(database: Database, version: Version, name: str) -> Bot:
    about = versions.details(database, version, "bot")
    try:
        about = about if "declared_in" in about else _migrated(about, len(versions.details(database, version, "files")))
        fields: dict[str, Any] = {field: about[field] for field in _VALUES}
        fields |= {field: tuple(about[field]) for field in _WORDS}
    except (LookupError, TypeError, AttributeError):
        raise DamageError(f"the version {version.name}", database.path) from None
    return Bot(name, folder=Path(version.digest), **fields)


def _migrated(about: dict[str, Any], files: int) -> dict[str, Any]:
    """From format 2, whose choice among a project's files is dropped. The bot is then found when it is built."""
    is_dropped = about["main"] and files > 1 and (about["main"].endswith(".rs") or not about["has_toml"])
    declared = {"declared_in": "bot.toml", "variant": ()} if about["has_toml"] else {"declared_in": ""}
    return about | {"part": "", "variant": about["arguments"]} | declared | ({"main": None} if is_dropped else {})


def files_of(database: Database, version: Version) -> Files:
    return {path: File(*file) for path, file in versions.files_of(database, version).items()}


def supplies_of(database: Database, needed: Iterable[Version]) -> Supplies:
    return {version.digest: partial(_read_files, database.path, version) for version in needed}


def _read_files(path: Path, version: Version) -> Files:
    """Any thread may ask, so it has a connection of its own."""
    with Database(path) as database:
        return files_of(database, version)


def incidents_of(played: Played, seated: Mapping[str, Version]) -> list[tuple[int, StoredIncident]]:
    """For `add_played`. `seated` has the versions by the names that they played under."""
    return [
        (version.id, StoredIncident(played.game.id, each.seat, each.text, each.errors))
        for each in played.incidents
        if (version := seated.get(played.game.players[each.seat]))
    ]
