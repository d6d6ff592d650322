"""Whose each file of a download is, by the layout of each course site."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import PurePosixPath
from typing import NamedTuple

from arena.contest.collect.archives import SUFFIX, Member, RefusedError
from arena.contest.collect.gradescope import METADATA, read_metadata
from arena.core.text import decoded, shared_length
from arena.launch.files import is_litter_name
from arena.launch.kits import KITS
from arena.launch.languages import is_code
from arena.people.student import Identifier, Kind, Student

MOST_WRAPPERS = 4
"""Folders around the whole of a download."""
ONE_PROJECT = re.compile(r"(?i)src|(bot|main|__main__)\.\w+|makefile|cargo\.toml|package\.json")
_CANVAS = re.compile(
    r"(?:(?:LATE_)?anon_(?P<anonymous>[0-9A-Za-z]{5})|(?P<name>[^/]*?)(?P<late>[_-](?:LATE|late))?_(?P<id>[0-9~]+))"
    r"_(?:(?P<upload>[0-9]{1,20})_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
)
_MOODLE = re.compile(r"(?P<name>[^/]*?)(?:_(?P<id>[0-9]+))?_assignsubmission_[a-z]+(?:_?/|_|$)(?P<file>.*)")
_BLACKBOARD = re.compile(r"(?P<start>[^/]+?)_[^_/]+_(?P<time>[0-9]{4}(?:-[0-9]{2}){5})(?:\.txt|_(?P<file>.+))")
_GRADESCOPE = re.compile(r"(?P<key>submission_[0-9]+)(?:/(?P<file>.*))?")
_BRIGHTSPACE = re.compile(
    r"(?P<id>[0-9]+-[0-9]+) - (?P<name>[^/]{1,200}?) ?- (?P<time>(?:(?! - )[^/]){0,30}20[0-9]{2}(?:(?! - )[^/]){1,30})"
    r"(?:(?:/| - )(?P<file>.*))?"
)
_ADDRESS = r"(?P<email>[^/@\s]+@[^/@_\s]+)"
_AUTOLAB = re.compile(rf"{_ADDRESS}(?:_(?P=email))?_(?P<version>[0-9]{{1,9}})_(?P<file>.+)")
_AUTOLAB_SWAPPED = re.compile(rf"(?P<version>[0-9]{{1,9}})_{_ADDRESS}_(?P<file>.+)")
"""What it writes if the hand-in's own name has a _ in it."""
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_SITES_OWN = {"Gradescope": METADATA, "Brightspace": "index.html"}
_GITHUB_KINDS: tuple[Kind, ...] = ("github", "team")
GITHUB, NO_SITE = "GitHub Classroom", "a folder or file for each student"


class Attempt(NamedTuple):
    """One state of a hand-in."""

    members: list[Member]
    """Each has the path that the student gave it."""
    sources: list[str]
    """Its files and folders as the download names them."""
    at: str = ""
    late: bool | None = None


@dataclass
class HandIn:
    """All that one student, or one group, sent."""

    student: str
    id: str
    """The site's own, if it gives one."""
    senders: tuple[Student, ...] = ()
    attempts: dict[str, Attempt] = field(default_factory=dict)
    """By a key that sorts the latest last."""


class Download(NamedTuple):
    """A whole download."""

    site: str
    hand_ins: list[HandIn]
    strays: list[str]
    """What belongs to nobody, and is no program."""


class _Claim(NamedTuple):
    """Whose one member is."""

    student: str
    id: str
    file: str
    """Its path in the hand-in. Empty for the hand-in's own folder, or the site's receipt."""
    attempt: str = ""
    at: str = ""
    late: bool | None = None
    senders: tuple[Student, ...] = ()
    """If there is more to say of them than `student` and `id`."""


_Claims = Iterator[tuple[Member, _Claim]]


def sort_download(members: Sequence[Member], name: str) -> Download:
    """`name` is that of the zip or the folder."""
    members, strays = _inside(members, "./"), set[str]()
    for _ in range(MOST_WRAPPERS + 1):
        site, claims = _claims(members, name)
        owned = _tops(member for member, _ in claims)
        strays |= _tops(members) - owned - {_SITES_OWN.get(site)}
        if site != NO_SITE or len(owned) != 1:
            break
        name = owned.pop()  # the one folder is a wrapper, unless it is one student's project
        members = _inside([each for each in members if each.path.startswith(f"{name}/")], f"{name}/")
        if not members or any(map(ONE_PROJECT.fullmatch, _tops(members))):
            break
    hand_ins: dict[object, HandIn] = {}
    for member, claim in claims:
        senders = claim.senders or (sender(site, claim.student, claim.id),)
        hand_in = hand_ins.setdefault((claim.student, claim.id, senders), HandIn(claim.student, claim.id, senders))
        attempt = hand_in.attempts.setdefault(claim.attempt, Attempt([], [], claim.at, claim.late))
        attempt.members.extend([member._replace(path=claim.file)] * bool(claim.file))
        attempt.sources.extend({_top(member)}.difference(attempt.sources))
    return Download(site, list(hand_ins.values()), sorted(strays))


def sender(site: str, name: str, number: str) -> Student:
    """What kind of identifier each part of a hand-in's name is. Where a name may be a group's, it is given as both."""
    if site == "Canvas":
        known = "" if name in (f"student-{number}", f"anon-{number}") else name
        return Student.known_by(name, name=known, team=known, canvas=number, number=number)
    if site == "Moodle":
        return Student.known_by(name, name=name, team=name, participant=number)
    if site == "Blackboard":
        return Student.known_by(name, name=name * (name != number), team=number, login=number)
    if site == "Gradescope":
        return Student.known_by(name, name=name * (name != number), **{"email" if "@" in number else "sid": number})
    if site == "Brightspace":  # some institutions put a username before the name, or a student number after it
        parts = re.fullmatch(r"(?:([a-z]+[0-9]\w*) )?(.+?)(?: ([0-9]{5,}))?", name, re.DOTALL)
        login, own, sid = parts.groups("") if parts else ("", name, "")
        return Student.known_by(own, name=own, team=name, login=login, sid=sid)
    if site == "Autolab":
        return Student.known_by(name, email=name)
    return Student.known_by(name, github=name, team=name) if site == GITHUB else Student.typed(name)


def _claims(members: Sequence[Member], name: str) -> tuple[str, list[tuple[Member, _Claim]]]:
    """By the layout of the site that explains at least half of the names. A program beside them is a hand-in too."""
    for site, read in _SITES.items():
        claims = list(read(members))
        owned = _tops(member for member, _ in claims)
        if owned and 2 * len(owned) >= len(_tops(members) - {_SITES_OWN.get(site)}):
            return site, [*claims, *_by_folder([each for each in members if _top(each) not in owned], [])]
    prefixes = _github_prefixes(members, name)
    return GITHUB if prefixes else NO_SITE, list(_by_folder(members, prefixes))


def _tops(members: Iterable[Member]) -> set[str]:
    return set(map(_top, members))


def _top(member: Member) -> str:
    """A path that leaves the download belongs to no folder of it."""
    top = member.path.partition("/")[0]
    return member.path if top in ("", "..") else top


def _inside(members: Sequence[Member], wrapper: str) -> list[Member]:
    members = [each._replace(path=each.path.removeprefix(wrapper).rstrip("/")) for each in members]
    return [each for each in members if each.path and ("/" in _top(each) or not is_litter_name(_top(each)))]


def _canvas(members: Sequence[Member]) -> _Claims:
    """Oldest upload first, so that a later one of the same name replaces it."""
    found = [(member, match) for member in members if (match := _CANVAS.fullmatch(member.path))]
    late = {match["id"] or match["anonymous"] for each, match in found if match["late"] or each.path[:5] == "LATE_"}
    for member, match in sorted(found, key=lambda pair: int(pair[1]["upload"] or 0)):
        number = match["id"] or match["anonymous"]
        student = match["name"] or f"{'student' if match['id'] else 'anon'}-{number}"
        yield member, _Claim(student.replace("--", " "), number, match["file"] or match["typed"], late=number in late)


def _moodle(members: Sequence[Member]) -> _Claims:
    for member in members:
        if match := _MOODLE.fullmatch(member.path):
            yield member, _Claim(match["name"], match["id"] or "", match["file"])


def _blackboard(members: Sequence[Member]) -> _Claims:
    """A name starts with the assignment's title and the username, and either may hold a _. The receipt tells which."""
    found = [(member, match) for member in members if (match := _BLACKBOARD.fullmatch(member.path))]
    starts = sorted({match["start"] for _, match in found})
    title = "".join(starts[:1])[: shared_length(starts)].rpartition("_")[0]
    people: dict[str, tuple[str, str]] = {}
    for member, match in found:
        if match["file"] is None and member.kind == "file":
            with suppress(RefusedError):
                first_line = decoded(member._replace(size=min(member.size, 500)).read().partition(b"\n")[0])
                receipt = re.fullmatch(r"[^:：]+[:：]\s*(.+?)\s*\(([^()]+)\)\s*", first_line)
                if receipt and match["start"].endswith(f"_{receipt[2]}"):
                    people[match["start"]] = receipt[1], receipt[2]
    for member, match in found:
        username = match["start"].removeprefix(f"{title}_")
        at = _moment(*map(int, match["time"].split("-")))
        yield member, _Claim(*people.get(match["start"], (username, username)), match["file"] or "", match["time"], at)


def _gradescope(members: Sequence[Member]) -> _Claims:
    """A submission that the metadata lists with no folder is claimed too, so that its student does not vanish."""
    found = [(member, match) for member in members if (match := _GRADESCOPE.fullmatch(member.path))]
    metadata = next((each for each in members if each.path == METADATA), None)
    listed = read_metadata(metadata) if metadata else {}

    def claim(key: str, file: str) -> _Claim:
        people, at = listed.get(key, ((), ""))
        names, ids = " and ".join(each.name for each in people), " ".join(each.id or each.email for each in people)
        return _Claim(names or key, ids.strip() or key, file, key.zfill(40), at, None, people or (Student(key),))

    for member, match in found:
        yield member, claim(match["key"], match["file"] or "")
    for key in sorted(listed.keys() - {match["key"] for _, match in found}):
        assert metadata is not None
        yield metadata, claim(key, "")


def _brightspace(members: Sequence[Member]) -> _Claims:
    """Attempts whose dates cannot be read have no known order, so each is a hand-in of its own."""
    for member in members:
        if match := _BRIGHTSPACE.fullmatch(member.path):
            at = _brightspace_time(match["time"])
            number = match["id"] if at else f"{match['id']} {match['time']}"
            yield member, _Claim(match["name"], number, match["file"] or "", at, at)


def _brightspace_time(text: str) -> str:
    """From Mar 3, 2026 930 PM, or 03 March 2026 21_30."""
    found = re.fullmatch(r"(.+?),? (20\d\d),? (\d\d?)\D?(\d\d)\s?(?:([ap])\.?m\.?)?", text.strip().lower())
    day, month = (re.findall(each, found[1]) if found else [] for each in (r"\d+", r"([a-z]{3})[a-z]*"))
    if not (found and len(day) == len(month) == 1 and month[0] in _MONTHS.split()):
        return ""
    hour = int(found[3]) % 12 + 12 * (found[5] == "p") if found[5] else int(found[3])
    return _moment(int(found[2]), _MONTHS.split().index(month[0]) + 1, int(day[0]), hour, int(found[4]))


def _moment(year: int, month: int, day: int, hour: int, minute: int, second: int = 0) -> str:
    with suppress(ValueError, OverflowError):
        return datetime(year, month, day, hour, minute, second).isoformat() if 2000 <= year < 3000 else ""
    return ""


def _autolab(members: Sequence[Member]) -> _Claims:
    for member in members:
        if match := _AUTOLAB.fullmatch(member.path) or _AUTOLAB_SWAPPED.fullmatch(member.path):
            yield member, _Claim(match["email"], match["email"], match["file"], match["version"].zfill(9))


def _github_prefixes(members: Sequence[Member], name: str) -> list[str]:
    """What may be the assignment's part of each clone's name, the likeliest first. None, if these are no clones."""
    folders = sorted(_folders(members))
    title = re.sub(r"submissions(?: ?\(?\d+\)?)?(\.zip)?$", "", name)
    clones = {_top(each) for each in members if each.path.split("/")[1:2] in ([".git"], [".github"])}
    if (
        title != name
        and title.endswith("-")
        and 2 * sum(each.startswith(title) for each in folders) >= len(folders) > 0
    ):
        return [title]
    if not 2 * len(clones) > len(folders) > 1:
        return []
    shared = min(clones)[: shared_length(clones)]
    return [shared[: found.end()] for found in re.finditer("-", shared)][::-1]


def _folders(members: Sequence[Member]) -> set[str]:
    return {
        _top(each) for each in members if each.path != _top(each) or (each.kind == "folder" and "/" not in each.path)
    }


def _by_folder(members: Sequence[Member], prefixes: Sequence[str]) -> _Claims:
    """Each folder, archive or source file is one student's. GitHub Classroom puts the assignment before each name."""
    folders = _folders(members)
    for member in members:
        top, _, rest = member.path.partition("/")
        if top != _top(member):
            continue
        stem = SUFFIX.sub("", top) if SUFFIX.search(top) else PurePosixPath(top.removesuffix(".txt")).stem
        is_program = SUFFIX.search(top) or is_code(top.removesuffix(".txt")) or top.endswith((".rar", ".7z"))
        if names := [top.removeprefix(each) for each in prefixes if top in folders and top[:-1].startswith(each)]:
            known = (Identifier(kind, each) for each in names for kind in _GITHUB_KINDS)
            yield member, _Claim(names[0], "", rest, senders=(Student(names[0], tuple(known)),))
        elif top in folders:
            yield member, _Claim(top, "", rest, senders=(Student.typed(top),))
        elif any(top == kit.name for kit in KITS):
            continue
        elif member.kind == "link" or is_program or (member.executable and "." not in top):
            yield member, _Claim(stem, "", top, senders=(Student.typed(stem),))


_SITES: dict[str, Callable[[Sequence[Member]], _Claims]] = {
    "Moodle": _moodle,
    "Blackboard": _blackboard,
    "Gradescope": _gradescope,
    "Brightspace": _brightspace,
    "Autolab": _autolab,
    "Canvas": _canvas,
}
