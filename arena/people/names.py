"""Names for bots and entrants, from the names of files and people in any script."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from arena.core.protocol.requests import client_name
from arena.core.text import plain_ascii

_KEPT_OF_A_CLASH = 25


def in_latin(text: str) -> str:
    """Letters and digits are transliterated. Other signs are too, if there is nothing else."""
    if text.isascii():
        return text
    from anyascii import anyascii

    text = unicodedata.normalize("NFC", text)
    if not any(map(str.isalnum, text)):
        return anyascii(text)
    spelled = (re.sub("['`]", "", anyascii(char)) if unicodedata.category(char)[0] in "LMN" else char for char in text)
    return "".join(each if each.isascii() or each.isspace() else plain_ascii(each) for each in spelled)


def name_for(text: str) -> str:
    return client_name(in_latin(text))


def marked(text: str, identity: str) -> str:
    """The name for `text`, ending in six digits that depend on `identity` alone."""
    mark = hashlib.sha256(unicodedata.normalize("NFC", identity).encode("utf-8", "replace")).hexdigest()[:6]
    return f"{name_for(text)[:_KEPT_OF_A_CLASH].rstrip('-')}-{mark}"


def names_apart(texts: Sequence[str], identities: Sequence[str], taken: Iterable[str] = ()) -> list[str]:
    """A name for each text. All that would share one are marked, so that no name depends on the order."""
    names = [name_for(text) for text in texts]
    counts = Counter(name.lower() for name in (*names, *taken))
    return [
        name if counts[name.lower()] == 1 else marked(text, identity)
        for name, text, identity in zip(names, texts, identities, strict=True)
    ]


def variant_name(name: str, arguments: Sequence[str]) -> str:
    """`mine --risk 0.3` is mine-risk-0.3. If that is too long, its end stands for all the arguments."""
    words = [re.sub(r"^-(?=[\d.])", "minus", word).lstrip("-") for word in arguments]
    whole = " ".join([name, *words])
    return name_for(whole) if len(in_latin(whole)) <= 32 else marked(whole, " ".join(arguments))
