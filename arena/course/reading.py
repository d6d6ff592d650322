"""A version's files as text for staff to read, alone or beside another version's."""

from difflib import unified_diff

from arena.core.text import decoded
from arena.launch.files import Files
from arena.web.answers import Json

MOST_SHOWN = 512 << 10
"""Of one file, and of all the files in one comparison."""
MOST_LINES_COMPARED = 5000
_WHOLE = "`arena collect` writes it out whole"


def file_text(data: bytes) -> Json:
    """Its `text`, and a `note` if that is not all of it."""
    if "\0" in (text := decoded(data)):
        return {"text": "", "note": f"It has {len(data):,} bytes, and is no text; {_WHOLE}."}
    return {"text": text[:MOST_SHOWN], "note": f"Only its start is shown; {_WHOLE}." if text[MOST_SHOWN:] else None}


def comparison(old: Files, new: Files) -> list[Json]:
    """For each file that differs, the `lines` of a unified diff, or a `note` of why there are none."""
    found, room = [], MOST_SHOWN
    for path in sorted(old.keys() | new.keys()):
        if old.get(path) == new.get(path):
            continue
        change = "added" if path not in old else "removed" if path not in new else "changed"
        sides = [each[path].data if path in each else b"" for each in (old, new)]
        lines, note = _differences(sides) if sum(map(len, sides)) <= room else ([], f"It is too large; {_WHOLE}.")
        room -= sum(map(len, sides)) * bool(lines)
        found.append({"path": path, "change": change, "lines": lines, "note": note})
    return found


def _differences(sides: list[bytes]) -> tuple[list[str], str | None]:
    before, after = (decoded(each).splitlines() for each in sides)
    if any("\0" in line for line in (*before, *after)):
        return [], "It is no text."
    if max(len(before), len(after)) > MOST_LINES_COMPARED:
        return [], f"It has over {MOST_LINES_COMPARED:,} lines; {_WHOLE}."
    lines = list(unified_diff(before, after, lineterm=""))[2:]
    return lines, None if lines else "Its lines are the same."
