"""The server's side of the Belote mode, from the client's bytes to the answers, with no I/O."""

from arena.belote.deal import Deal
from arena.belote.errors import BeloteError
from arena.belote.lines import LINE_LIMIT, Splitter, too_long
from arena.belote.stream import Listener, Refusal, Stream

SKIPPED = "ERROR skipped the deal has ended; send a header to start the next\n"
GOODBYE = "BYE done\n"


def is_quit(line: str) -> bool:
    if "U" not in line and "u" not in line:  # the quick answer for every trick
        return False
    return line.lstrip("\ufeff \t").partition("#")[0].upper().split()[:1] == ["QUIT"]


class Conversation(Listener):
    """All that follows `READY`. It keeps one deal and one partial line, and nothing more."""

    def __init__(self) -> None:
        self.over = False
        self._splitter = Splitter()
        self._stream = Stream(self)
        self._answers: list[str] = []

    def feed(self, data: bytes) -> bytes:
        """The answers to `data`, which may be cut anywhere. Empty `data` is the end of the input."""
        if self.over:
            return b""
        # Latin-1 keeps one character a byte, so that the limit counts bytes and no UTF-8 sequence is cut.
        lines = self._splitter.feed(data.decode("latin-1")) if data else [self._splitter.partial, "QUIT"]
        if not data and not lines[0]:
            del lines[0]
        stream = self._stream
        for line in lines:
            if too_long(line):
                stream.line += 1
                sentence = f"a line should have at most {LINE_LIMIT:,} bytes!"
                stream.refuse(BeloteError("too-long", sentence, "send one header or one trick a line"), line)
                continue
            if not line.isascii():
                line = line.encode("latin-1").decode("utf-8", "replace")
            if is_quit(line):
                stream.end()
                self._answers.append(GOODBYE)
                self.over = True
                break
            stream.feed(line.removesuffix("\r"))
        answer = "".join(self._answers).encode()
        self._answers.clear()
        return answer

    def scored(self, deal: Deal) -> None:
        self._answers.append(deal.lines())

    def refused(self, refusal: Refusal) -> None:
        code = "skipped" if self._stream.skipping else refusal.error.kind
        self._answers.append(f"ERROR {code} {refusal.error} {refusal.evidence()}\n")

    def skipped(self) -> None:
        self._answers.append(SKIPPED)
