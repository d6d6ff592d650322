"""Recognising a classroom `HeartsPlayer`, and supplying all that it takes for granted."""

import re
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from arena.core.errors import ArenaError
from arena.core.interface import Rules
from arena.core.registry import PLAIN
from arena.launch.files import File, Files
from arena.launch.kits import is_kit, kit_named_in
from arena.launch.languages import CPP, HEADERS, language_of, local_includes, without_comments
from arena.launch.program import Program

_STANDARD_HEADERS = (
    "algorithm array bitset cassert climits cmath cstdio cstdlib cstring ctime deque fstream functional iomanip "
    "iostream iterator list map memory numeric queue random set sstream stack stdexcept string tuple unordered_map "
    "unordered_set utility vector"
)
_TYPES = {
    "suitT": "enum suitT {Hearts, Diamonds, Clubs, Spades};",
    "valueT": "enum valueT {Two, Three, Four, Five, Six, Seven, Eight, Nine, Ten, Jack, Queen, King, Ace};",
    "cardT": "typedef pair<suitT, valueT> cardT;",
    "deckT": "typedef deque<cardT> deckT;",
}
_MISPRINT = "endRound takes a deckT, so it gets four placeholder cards; take a const vector<int> & to get the totals"


class Adapted(NamedTuple):
    """A classroom bot's files, with those that make it a program."""

    files: Files
    arguments: list[str]
    """What the compiler is given in place of the main file."""
    warning: str | None


def check_rules(name: str, program: Program, rules: Rules) -> None:
    """Every other switch of Hearts only adds to the legal cards."""
    if program.classroom and rules.game != PLAIN.game:
        cure = f"start from `arena new cpp --rules {rules.title}`"
        raise ArenaError(f"{name} is a classroom HeartsPlayer, which cannot play {rules.game}; {cure}")
    if program.classroom and "clean-start" in rules.name.split(","):
        raise ArenaError(
            f"{name} cannot play under {rules.title}: a classroom HeartsPlayer is never shown its legal cards, so it "
            "would break clean-start, which bars hearts and Qs from the first trick. Use --rules pass, which is "
            "standard without clean-start; any other switch may be added"
        )


def adapt(main: str, files: Files) -> Adapted | None:
    """`None` unless the C++ holds a `HeartsPlayer`, and does not speak the protocol itself."""
    texts = {
        name: without_comments(text)
        for name, file in files.items()
        if name.endswith(HEADERS) or language_of(name) is CPP
        if not is_kit(name, text := file.data.decode("utf-8", "replace"))
    }
    whole = "\n".join(texts.values())
    has_the_words = re.search(r'"HELLO\b', whole) or kit_named_in(main, whole)
    speaks = has_the_words and re.search(r"\bmain\s*\(", texts.get(main, ""))
    if speaks or not re.search(r"\b(class|struct)\s+HeartsPlayer\b|\bHeartsPlayer\s*::", whole):
        return None
    included = {name for text in texts.values() for name in local_includes(text)}
    beside = [PurePosixPath(main).with_suffix(suffix) for suffix in HEADERS]
    headers = [str(path) for path in beside if str(path) in files and path.name not in included and str(path) != main]

    prelude = [f"#include <{header}>" for header in _STANDARD_HEADERS.split()] + ["using namespace std;"]
    for name, definition in _TYPES.items():
        if not re.search(rf"\b(enum|struct|class|using)\s+{name}\b\s*[{{:=]|[>}}]\s*{name}\s*;", whole):
            prelude.append(definition)
    entry = "".join(f'#include "{name}"\n' for name in (*headers, main))
    supplied = {
        "arena-prelude.hpp": "\n".join([*prelude, ""]).encode(),
        "arena-entry.hpp": entry.encode("utf-8", "surrogateescape"),
        "arena-main.cpp": Path(__file__).with_name("classroom.cpp").read_bytes(),
    }
    return Adapted(
        {name: File(data, False) for name, data in supplied.items()},
        ["-include", "arena-prelude.hpp", "arena-main.cpp"],
        _MISPRINT if re.search(r"\bendRound\s*\(\s*(const\s+)?(deckT|(std::)?deque\s*<\s*cardT)", whole) else None,
    )
