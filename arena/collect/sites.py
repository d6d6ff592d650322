"""Whose each file of a download is, by the layout of each course site."""

import base64
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from arena.collect.archives import SUFFIX, Member, RefusedError
from arena.errors import ArenaError
from arena.launch.files import is_litter_name
from arena.launch.languages import is_code
from arena.text import decoded, printable, shared_length

MOST_METADATA_BYTES = 64 << 20
MOST_WRAPPERS = 4
"""Folders around the whole of a download."""
ONE_PROJECT = re.compile(r"(?i)src|(bot|main|__main__)\.\w+|makefile|cargo\.toml|package\.json")
_CANVAS = re.compile(
    r"(?:(?:LATE_)?anon_(?P<anonymous>[0-9A-Za-z]{5})|(?P<name>[^/]*?)(?:[_-](?:LATE|late))?_(?P<id>[0-9~]+))"
    r"_(?:(?P<upload>[0-9]{1,20})_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
)
_MOODLE = re.compile(r"(?P<name>[^/]*?)(?:_(?P<id>[0-9]+))?_assignsubmission_[a-z]+(?:_?/|_|$)(?P<file>.*)")
_BLACKBOARD = re.compile(r"(?P<start>[^/]+?)_[^_/]+_(?P<time>[0-9]{4}(?:-[0-9]{2}){5})(?:\.txt|_(?P<file>.+))")
_GRADESCOPE = re.compile(r"(?P<key>submission_[0-9]+)(?:/(?P<file>.*))?")
_GRADESCOPE_METADATA = "submission_metadata.yml"


@dataclass
class HandIn:
    """All that one student, or one group, sent."""

    student: str
    id: str
    """The site's own, if it gives one."""
    attempts: dict[str, list[Member]] = field(default_factory=dict)
    """By a key that sorts the latest last. Each member has the path that the student gave it."""
    sources: dict[str, list[str]] = field(default_factory=dict)
    """For each attempt, its files and folders as the download names them."""


class Download(NamedTuple):
    """A whole download."""

    site: str
    hand_ins: list[HandIn]
    strays: list[str]
    """What belongs to nobody."""


class _Claim(NamedTuple):
    """Whose one member is."""

    student: str
    id: str
    file: str
    """Its path in the hand-in. Empty for the hand-in's own folder, or the site's receipt."""
    attempt: str = ""


_Claims = Iterator[tuple[Member, _Claim]]


def sort_download(members: Sequence[Member], name: str) -> Download:
    """`name` is that of the zip or the folder."""
    clones = any(part in (".git", ".github") for each in members for part in each.path.split("/")[1:3])
    members, strays = _inside(members, "./"), set[str]()
    for _ in range(MOST_WRAPPERS + 1):
        site, claims = _claims(members, name, clones)
        owned = _tops(member for member, _ in claims)
        strays |= _tops(members) - owned - {_GRADESCOPE_METADATA}
        if site in _SITES or len(owned) != 1:
            break
        name = owned.pop()  # the one folder is a wrapper, unless it is one student's project
        members = _inside([each for each in members if each.path.startswith(f"{name}/")], f"{name}/")
        if not members or any(map(ONE_PROJECT.fullmatch, _tops(members))):
            break
    hand_ins: dict[tuple[str, str], HandIn] = {}
    for member, claim in claims:
        hand_in = hand_ins.setdefault((claim.student, claim.id), HandIn(claim.student, claim.id))
        hand_in.attempts.setdefault(claim.attempt, []).extend([member._replace(path=claim.file)] * bool(claim.file))
        if _top(member) not in (sources := hand_in.sources.setdefault(claim.attempt, [])):
            sources.append(_top(member))
    return Download(site, list(hand_ins.values()), sorted(strays))


def _claims(members: Sequence[Member], name: str, clones: bool) -> tuple[str, list[tuple[Member, _Claim]]]:
    """By the layout of the site that explains at least half of the names, if one does."""
    for site, read in _SITES.items():
        claims = list(read(members))
        if 2 * len(_tops(member for member, _ in claims)) >= len(_tops(members)) > 0:
            return site, claims
    return _by_folder(members, name, clones)


def _tops(members: Iterable[Member]) -> set[str]:
    return set(map(_top, members))


def site_of(names: Sequence[str]) -> str | None:
    """The site that most of these names in a folder look like a download from."""
    patterns = {"Moodle": _MOODLE, "Blackboard": _BLACKBOARD, "Gradescope": _GRADESCOPE, "Canvas": _CANVAS}
    return next(
        (site for site, each in patterns.items() if 2 * sum(bool(each.fullmatch(name)) for name in names) > len(names)),
        None,
    )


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
    for member, match in sorted(found, key=lambda pair: int(pair[1]["upload"] or 0)):
        number = match["id"] or match["anonymous"]
        student = match["name"] or f"{'student' if match['id'] else 'anon'}-{number}"
        yield member, _Claim(student.replace("--", " "), number, match["file"] or match["typed"])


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
                first_line = decoded(member._replace(size=min(member.size, 500)).read()).partition("\n")[0]
                receipt = re.fullmatch(r"[^:：]+[:：]\s*(.+?)\s*\(([^()]+)\)\s*", first_line)
                if receipt and match["start"].endswith(f"_{receipt[2]}"):
                    people[match["start"]] = receipt[1], receipt[2]
    for member, match in found:
        username = match["start"].removeprefix(f"{title}_")
        yield member, _Claim(*people.get(match["start"], (username, username)), match["file"] or "", match["time"])


def _gradescope(members: Sequence[Member]) -> _Claims:
    """A submission that the metadata lists with no folder is claimed too, so that its student does not vanish."""
    found = [(member, match) for member in members if (match := _GRADESCOPE.fullmatch(member.path))]
    metadata = next((each for each in members if each.path == _GRADESCOPE_METADATA), None)
    people = _submitters(metadata) if metadata else {}
    for member, match in found:
        yield member, _Claim(*people.get(match["key"], (match["key"], "")), match["file"] or "", match["key"].zfill(40))
    for key in people.keys() - {match["key"] for _, match in found}:
        assert metadata is not None
        yield metadata, _Claim(*people[key], "")


def _submitters(metadata: Member) -> dict[str, tuple[str, str]]:
    """The names and the ids behind each submission. It is read as plain nodes, so no tag makes an object."""
    import yaml

    def fields(node: Any) -> dict[str, Any]:
        return {key.value: value for key, value in node.value}

    def text(node: Any) -> str:
        if node is None:
            return ""
        return decoded(base64.b64decode(node.value)) if node.tag.endswith("binary") else str.strip(node.value)

    if metadata.size > MOST_METADATA_BYTES or metadata.kind != "file":
        raise ArenaError(f"{metadata.path} is no file of at most {MOST_METADATA_BYTES >> 20} MB; download it again")
    found = {}
    try:
        whole = re.sub(r"^\.\.\.$", "", decoded(metadata.read()), flags=re.MULTILINE)  # a stray end of the document
        for key, submission in fields(yaml.compose(whole, getattr(yaml, "CSafeLoader", yaml.SafeLoader))).items():
            people = [fields(each) for each in fields(submission)[":submitters"].value]
            ids = [text(each.get(":sid")) or text(each.get(":email")) for each in people]
            found[key] = " and ".join(text(each.get(":name")) for each in people) or key, " ".join(ids).strip() or key
    except (yaml.YAMLError, ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        cause = printable(" ".join(str(error).split()), 120)
        raise ArenaError(f"{metadata.path} cannot be read ({cause}); download it again, or remove that file") from None
    return found


def _by_folder(members: Sequence[Member], name: str, clones: bool) -> tuple[str, list[tuple[Member, _Claim]]]:
    """Each folder, archive or source file is one student's. GitHub Classroom puts the assignment before each name."""
    folders = sorted(
        {_top(each) for each in members if each.path != _top(each) or (each.kind == "folder" and "/" not in each.path)}
    )
    prefix = re.sub(r"submissions(\.zip)?$", "", name)
    if prefix == name or not prefix or not all(folder.startswith(prefix) for folder in folders):
        prefix = re.sub("[^-]*$", "", folders[0][: shared_length(folders)]) if clones and folders[1:] else ""
    claims = []
    for member in members:
        top, _, rest = member.path.partition("/")
        if top != _top(member):
            continue
        stem = SUFFIX.sub("", top) if SUFFIX.search(top) else PurePosixPath(top.removesuffix(".txt")).stem
        if top in folders:
            claims.append((member, _Claim(top.removeprefix(prefix) or top, "", rest)))
        elif (
            member.kind == "link"
            or SUFFIX.search(top)
            or is_code(top.removesuffix(".txt"))
            or top.endswith((".rar", ".7z"))
        ):
            claims.append((member, _Claim(stem, "", top)))
    return "GitHub Classroom" if clones or (prefix and folders) else "a folder or file for each student", claims


_SITES: dict[str, Callable[[Sequence[Member]], _Claims]] = {
    "Moodle": _moodle,
    "Blackboard": _blackboard,
    "Gradescope": _gradescope,
    "Canvas": _canvas,
}
