"""What Gradescope says of its submissions: in an export, and to an autograder."""

import base64
import json
import re
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from arena.contest.collect.archives import Member
from arena.core.errors import ArenaError
from arena.core.text import decoded, printable, start_of
from arena.people.student import Student

METADATA = "submission_metadata.yml"
MOST_METADATA_BYTES = 64 << 20


class Submission(NamedTuple):
    """One of an export."""

    submitters: tuple[Student, ...]
    at: str


def read_metadata(metadata: Member) -> dict[str, Submission]:
    """By the name of its folder. The file is read as plain nodes, so no tag makes an object."""
    import yaml

    def fields(node: Any) -> dict[str, Any]:
        return {key.value: value for key, value in node.value}

    def text(node: Any) -> str:
        if node is None or node.tag.endswith("null"):
            return ""
        return decoded(base64.b64decode(node.value)) if node.tag.endswith("binary") else str.strip(node.value)

    def submitter(node: Any) -> Student:
        name, sid, email = (text(fields(node).get(key)) for key in (":name", ":sid", ":email"))
        return Student.known_by(name or email, name=name, email=email, sid=sid, number=sid)

    if metadata.size > MOST_METADATA_BYTES or metadata.kind != "file":
        raise ArenaError(f"{metadata.path} is no file of at most {MOST_METADATA_BYTES >> 20} MB; download it again")
    found = {}
    try:
        whole = re.sub(r"^\.\.\.$", "", decoded(metadata.read()), flags=re.MULTILINE)  # a stray end of the document
        for key, node in fields(yaml.compose(whole, getattr(yaml, "CSafeLoader", yaml.SafeLoader))).items():
            people = tuple(map(submitter, fields(node)[":submitters"].value))
            found[key] = Submission(people, _in_utc(text(fields(node).get(":created_at"))))
    except (yaml.YAMLError, ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        cause = printable(" ".join(str(error).split()), 120)
        raise ArenaError(f"{metadata.path} cannot be read ({cause}); download it again, or remove that file") from None
    return found


def times_of(submission: Path) -> tuple[str, str]:
    """For an autograder: when it was handed in, and when it was due, extensions included. Either may be unknown."""
    with suppress(ValueError, TypeError, LookupError, AttributeError, RecursionError):
        told = json.loads(start_of(submission.resolve().parent / "submission_metadata.json", MOST_METADATA_BYTES))
        terms = [each.get("assignment") or told.get("assignment") or {} for each in told.get("users") or [{}]]
        return _in_utc(told["created_at"]), max(_in_utc(each.get("due_date") or "") for each in terms)
    return "", ""


def _in_utc(text: str) -> str:
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(re.sub(r" (?=[Z+-])", "", text))
        if moment.tzinfo:
            return moment.astimezone(UTC).isoformat(timespec="seconds")
    return ""
