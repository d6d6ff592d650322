"""A client's lines, read into typed messages."""

import re
from math import inf
from typing import NamedTuple
from urllib.parse import unquote

from arena.core.protocol.house import RESERVED_NAMES
from arena.core.protocol.lines import CLIENT_LINE_LIMIT
from arena.core.registry import OWN_PROMPTS
from arena.core.text import plain_ascii, printable

NAME_RULE = "1 to 32 of A-Z a-z 0-9 _ . - and starts with a letter or digit"
MOST_GAMES = 1_000_000
LONGEST_NAME = 32
WISHES = ("FILL", "HINT", "HINTS", "COVER", "BACK", "AGAIN")

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,31}")
_KEY = re.compile(r"[0-9a-f]{32}")
_JOINERS = re.compile("[\u200c\u200d]")
"""Persian and Indian names need these, though they print nothing."""
_SECRETS = re.compile(r"(?i)((?:token|resume|person)\s*=\s*|arena_(?=[0-9a-f]{8}))\S+")


class PeerError(Exception):
    """The peer's mistake, as the code and the text of an `ERROR` or a `BYE`."""

    def __init__(self, code: str, text: str) -> None:
        super().__init__(text)
        self.code, self.text = code, text


class Play(NamedTuple):
    """An answer to a prompt. What its word means is for the rules to say."""

    turn: int
    word: str


class Quit(NamedTuple):
    """`QUIT`, `QUIT after=game` or `QUIT reason=crash`."""

    after_game: bool
    crashed: bool = False


class Wish(NamedTuple):
    """One of `WISHES`, which concern the table and are no move."""

    verb: str
    words: list[str]


class Opening(NamedTuple):
    """`HELLO` or `BELOTE`, not yet judged: later on a connection, it is only a stray line."""

    verb: str
    words: list[str]


class Hello(NamedTuple):
    """A `HELLO` whose name and fields have been checked."""

    name: str
    """A person's is as they typed it, until the server has spelled it as a bot's."""
    games: int | None = None
    table: str | None = None
    against: tuple[str, ...] = ()
    ms: int | None = None
    token: str | None = None
    resume: str | None = None
    rules: str = "plain"
    """As it was written. Which rule sets there are is for the server to say."""
    answers: tuple[str, ...] = ()
    detail: bool = False
    person: str | None = None
    """The key that a person's client has drawn for their place."""


Request = Play | Quit | Wish | Opening


def parse(line: bytes | None, detailed: bool = False) -> Request | None:
    """The message on a line from `LineSplitter`, or `None` for a blank line or a comment.

    A wish is one only from a client that has said `detail=1`. From any other, it may be a debug print.
    """
    if line is None:
        raise PeerError("syntax", f"a line is longer than {CLIENT_LINE_LIMIT} bytes; end each message with a newline")
    try:
        text = line.decode().removeprefix("\ufeff").strip()
    except UnicodeDecodeError:
        raise PeerError("syntax", "a line is not UTF-8; send plain text, such as PLAY 1 2c") from None
    if not text or text.startswith("#"):
        return None
    verb, *words = text.split()
    verb = verb.upper()
    if verb == "PLAY":
        if not words or not _is_number(words[0]):
            raise PeerError("syntax", "PLAY needs the turn number from the prompt and then the card, as in PLAY 1 2c")
        return Play(int(words[0]), "".join(words[1:2]))
    if verb == "QUIT":
        if (field := " ".join(words).lower()) not in ("", "after=game", "reason=crash"):
            raise PeerError("syntax", "say QUIT to leave now, or QUIT after=game to leave when this game is over")
        return Quit(field == "after=game", field == "reason=crash")
    if verb in WISHES and detailed:
        return Wish(verb, " ".join(words).lower().replace(",", " ").split())
    if verb in ("HELLO", "BELOTE"):
        return Opening(verb, words)
    if verb in OWN_PROMPTS:
        raise PeerError("syntax", f"answer {verb} as any other prompt: with PLAY, the turn number and one of legal=")
    shown = printable(redacted(text), 60)
    raise PeerError("syntax", f"'{shown}' is not a message; print debug text to standard error, or start it with #")


def read_hello(words: list[str]) -> Hello:
    name, is_person = "".join(words[:1]), any(word.lower().startswith("person=") for word in words[1:])
    if not (is_person or is_name(name)) or any("=" not in word for word in words[1:]):
        raise PeerError("name", f"say HELLO and one name, which is {NAME_RULE}; a field holds no space")
    if is_person:
        name = _typed_name(name)
    if name.lower().partition(":")[0] in RESERVED_NAMES:
        raise PeerError("name", f"{name} is a house bot's name; choose another")
    fields = _fields(words[1:], Hello._fields[1:])
    table = fields.get("table")
    against = tuple(fields["against"].lower().split(",")) if "against" in fields else ()
    if table is not None and not is_name(table):
        raise PeerError("field", f"table= takes a name, which is {NAME_RULE}")
    if len(against) not in (0, 1, 3):
        raise PeerError("field", "against= takes one house bot or three, as in against=duck,fox,random")
    if table and against:
        raise PeerError("field", "table= and against= cannot go together; leave one out")
    if is_person and not (_KEY.fullmatch(fields["person"]) and (table or against)):
        raise PeerError("field", "person= takes 32 random digits of 0-9 a-f, and needs table= or against=")
    return Hello(
        name,
        _number(fields, "games", 1, MOST_GAMES),
        table and table.lower(),
        against * 3 if len(against) == 1 else against,
        _number(fields, "ms", 0, None),
        fields.get("token"),
        fields.get("resume"),
        fields.get("rules", "plain"),
        answers_named(words),
        bool(_number(fields, "detail", 0, 1)) or is_person,
        fields.get("person"),
    )


def games_asked(words: list[str]) -> int | None:
    """`games=` alone, whatever else a `HELLO` holds: the arena chooses the rest for a bot that it starts."""
    values = [word[6:] for word in words if word.lower().startswith("games=")]
    return next((int(value) or None for value in values if _is_number(value)), None)


def answers_named(words: list[str]) -> tuple[str, ...]:
    """The verbs in `answers=`, whatever else a `HELLO` holds."""
    values = [word[8:] for word in map(str.upper, words) if word.startswith("ANSWERS=")]
    return tuple(verb for value in values for verb in value.split(",") if verb)


def read_belote(words: list[str]) -> str | None:
    """The token on a `BELOTE` line."""
    return _fields(words, ("token",)).get("token")


def is_name(name: str) -> bool:
    return _NAME.fullmatch(name) is not None


def can_be_shown(name: str) -> bool:
    """Whether a person's name, in any script, shows as something and steers no page or terminal."""
    seen = _JOINERS.sub("", name)
    return bool(seen.strip()) and seen.isprintable() and "\ufffd" not in seen


def as_name(text: str) -> str:
    """The nearest thing to `text` that is spelled like a name."""
    return re.sub(r"[^A-Za-z0-9_.-]+", "-", plain_ascii(text)).lstrip("_.-")[:32].rstrip("-") or "bot"


def client_name(text: str) -> str:
    """Like `as_name`, but never a house bot's."""
    name = as_name(text)
    return f"my-{name}" if name.lower() in RESERVED_NAMES else name


def redacted(line: str) -> str:
    """A line without its tokens and resume keys."""
    return _SECRETS.sub(r"\1***", line)


def _typed_name(word: str) -> str:
    """A person's name, from its percent-encoding."""
    name = " ".join(unquote(word).split())
    if len(name) > LONGEST_NAME:
        raise PeerError("name", f"that name has {len(name)} characters; shorten it to {LONGEST_NAME}")
    if not can_be_shown(name):
        raise PeerError("name", "that name is empty, or holds a character that cannot be shown; type it afresh")
    return name


def _is_number(word: str) -> bool:
    return word.isascii() and word.isdigit()


def _number(fields: dict[str, str], key: str, least: int, most: int | None) -> int | None:
    if key not in fields:
        return None
    if not (_is_number(fields[key]) and least <= int(fields[key]) <= (most or inf)):
        raise PeerError("field", f"{key}= takes a whole number from {least}{f' to {most}' if most else ''}")
    return int(fields[key])


def _fields(words: list[str], known: tuple[str, ...]) -> dict[str, str]:
    fields: dict[str, str] = {}
    for word in words:
        key, equals, value = word.partition("=")
        key = key.lower()
        if not equals or key not in known:
            shown = printable(redacted(key), 40)
            raise PeerError("unsupported", f"this server knows no field '{shown}'; it knows {'=, '.join(known)}=")
        if key in fields:
            raise PeerError("field", f"{key}= is given twice; keep one")
        fields[key] = value
    return fields
