"""Bytes to lines, with a bound on what is kept."""

import codecs
import io
from collections.abc import Callable, Iterator

from arena.core.errors import ArenaError, CheckError

LINE_LIMIT = 1024
CHUNK = 65536


class Splitter:
    """Gives the same lines however the text is cut up. A line past the limit is given as soon as that is known."""

    def __init__(self) -> None:
        self.partial = ""
        """The start of a line whose end has not come."""
        self._dropping = False

    def feed(self, text: str) -> list[str]:
        """The lines that `text` completes, without their LF. The rest of a line that is too long is dropped."""
        if self._dropping:
            _, ended, text = text.partition("\n")
            self._dropping = not ended
        *lines, self.partial = (self.partial + text).split("\n")
        if too_long(self.partial):
            lines.append(self.partial)
            self.partial, self._dropping = "", True
        return lines


def too_long(line: str) -> bool:
    return len(line) - line.endswith("\r") > LINE_LIMIT


def _encoding_of(start: bytes) -> str:
    """A stream must be answered line by line, so this cannot wait for the whole text as `text.encoding_of` does."""
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if start[:2].count(0) == 1 and len(start) > 1:
        return "utf-16-le" if start[0] else "utf-16-be"
    return "utf-8-sig"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("arena.windows-1252", _as_windows_1252)


class Source:
    """A file or a pipe, as UTF-8, UTF-16 or Windows-1252. With `strict`, line ends and marks are left as they are."""

    def __init__(self, name: str, read: Callable[[int], bytes], *, strict: bool = False) -> None:
        self.name = name
        self.unterminated = False
        """Whether the latest batch is a last line with no LF."""
        self._read = read
        self._strict = strict

    def batches(self) -> Iterator[list[str]]:
        """The lines, as many at a time as can be had without waiting."""
        data = self._read(CHUNK)
        if len(data) == 1 and data != b"\n":
            data += self._read(CHUNK)
        decoder = self._decoder(data)
        splitter = Splitter()
        while data:
            yield splitter.feed(decoder.decode(data))
            data = self._read(CHUNK)
        yield splitter.feed(decoder.decode(b"", True))
        if splitter.partial:
            self.unterminated = True
            yield [splitter.partial]

    def _decoder(self, start: bytes) -> codecs.IncrementalDecoder | io.IncrementalNewlineDecoder:
        encoding = _encoding_of(start)
        if "\0" in start[:LINE_LIMIT].decode(encoding, "replace").partition("\n")[0]:
            raise ArenaError(f"{self.name} is not a text file; save it as plain UTF-8 text")
        if not self._strict:
            return io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)("arena.windows-1252"), True)
        if encoding.startswith("utf-16"):
            raise CheckError(f"{self.name} is UTF-16, which --strict refuses; save it as UTF-8, or drop --strict")
        return codecs.getincrementaldecoder("utf-8")("replace")
