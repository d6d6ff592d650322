"""Bytes to lines, with a bound on what is kept, and a line of the server's to its words."""

CLIENT_LINE_LIMIT = 1024
SERVER_LINE_LIMIT = 4096
DEFAULT_PORT = 2626
FINGERPRINT_MARK = "#sha256="
"""In an address, what comes before the hash of the server's certificate."""


class LineSplitter:
    """Gives the same lines however the bytes are cut up. A line's limit does not count its LF or CRLF."""

    __slots__ = ("_limit", "_partial", "_skipping", "between_lines")

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._partial = b""
        self._skipping = False
        self.between_lines = True

    @property
    def partial(self) -> bytes:
        """The start of a line whose end has not come."""
        return self._partial

    def feed(self, data: bytes) -> list[bytes | None]:
        """The lines that `data` completes. `None` stands for one that is too long, as soon as that is known."""
        *complete, partial = (self._partial + data).split(b"\n")
        if self._skipping:
            if not complete:
                return []
            del complete[0]
        stripped = (line.removesuffix(b"\r") for line in complete)
        lines = [line if len(line) <= self._limit else None for line in stripped]
        self._skipping = len(partial.removesuffix(b"\r")) > self._limit
        if self._skipping:
            lines.append(None)
        self._partial = b"" if self._skipping else partial
        self.between_lines = not partial
        return lines


def parse_notice(line: str) -> tuple[str, list[str], dict[str, str]]:
    """A server's line as its verb, positional words and fields. `ERROR` and `BYE` give a code and a text as words."""
    verb, *rest = line.split() or [""]
    if verb in ("ERROR", "BYE"):
        return verb, ["".join(rest[:1]), " ".join(rest[1:])], {}
    words, fields = [], {}
    for word in rest:
        if "=" in word:
            key, _, value = word.partition("=")
            fields[key] = value
        else:
            words.append(word)
    return verb, words, fields
