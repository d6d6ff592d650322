"""The stream of headers and tricks, deal after deal, with no I/O. The library, the command and TCP all feed this.

A stream is in one of three states: between deals, in a deal, or skipping to the next header after an error. Every
deal, and every error outside a deal, leads to exactly one call of `Listener.closed`.
"""

from collections.abc import Sequence
from typing import NamedTuple

from arena.belote import notation
from arena.belote.deal import Deal
from arena.belote.errors import BeloteError
from arena.belote.lines import LINE_LIMIT, too_long
from arena.belote.notation import HEADER_FORM, HEADERS, quoted
from arena.core.cards import SUITS
from arena.games.belote.scoring import DECK, TRICKS, written


class Refusal(NamedTuple):
    """An error, and the input line that it is about. `text` is `None` at the end of the input."""

    error: BeloteError
    line: int
    text: str | None

    def evidence(self) -> str:
        shown = "the end" if self.text is None else quoted(self.text)
        return f"line {self.line} ({shown}): {self.error.evidence}"


class Listener:
    """Hears what a `Stream` makes of its lines."""

    def scored(self, deal: Deal) -> None:
        """The deal's latest trick was accepted."""

    def refused(self, refusal: Refusal) -> None:
        """A line was not accepted."""

    def closed(self, deal: Deal | None, line: int, refusal: Refusal | None) -> None:
        """The deal that began at `line` is over. There is no `deal` if it had no good header."""

    def skipped(self) -> None:
        """A line was passed over on the way to the next header."""

    def title(self, line: int, text: str) -> None:
        """A line was passed over as a title."""


class Stream:
    """With `titles`, a title may come first. With `retry`, a refused line may be typed again and then costs nothing."""

    def __init__(
        self,
        listener: Listener,
        *,
        early: bool = False,
        strict: bool = False,
        titles: bool = False,
        retry: bool = False,
    ) -> None:
        self.deal: Deal | None = None
        self.skipping = False
        self.line = 0
        self.pending: Refusal | None = None
        """With `retry`, the error that stands unless the next line puts it right."""
        self._listener = listener
        self._early, self._strict, self._retry = early, strict, retry
        self._titles = notation.Titles() if titles and not strict else None
        self._began = 0
        """The line at which the latest deal began, or 0 before the first."""

    def feed(self, text: str) -> None:
        """Take one line, without its LF."""
        self.line += 1
        deal = self.deal
        try:
            if deal is None:
                if text in HEADERS:
                    self._open(HEADERS[text], text)
                else:
                    self._read(text)
                return
            try:
                a, b, c, d = text.split(" ")
                cards: tuple[int, ...] | None = DECK[a], DECK[b], DECK[c], DECK[d]
            except (ValueError, KeyError):
                cards = self._read(text)
            if cards is None:
                return
            deal.play(cards)
        except BeloteError as error:
            self.refuse(error, text)
            return
        self.pending = None
        self._listener.scored(deal)
        if len(deal.tricks) == TRICKS:
            self._close(None)

    def feed_unterminated(self, text: str) -> None:
        """Take a last line that has no LF."""
        if self._strict and not self.skipping and not too_long(text):
            self.line += 1
            self.refuse(_misspelt("the last line should end in a line feed too"), text)
        else:
            self.feed(text)

    def end(self, *, deal_required: bool = False) -> None:
        """Take the end of the input. An input with a title and nothing else always counts as an error."""
        self._retry = False
        if self.pending:
            self._close(self.pending)
        elif self.deal:
            self.refuse(self._incomplete(self.deal, "the input ends"), None)
        elif not self._began and (deal_required or (self._titles and self._titles.count)):
            self.line = max(self.line, 1)
            self.refuse(BeloteError("header", "the input should have a deal, but has no header!", HEADER_FORM), None)

    def refuse(self, error: BeloteError, text: str | None) -> None:
        """Report an error about the latest line."""
        refusal = Refusal(error.with_traceback(None), self.line, text)
        self._listener.refused(refusal)
        if self.deal is None:
            self._began = self.line
        if self._retry and error.kind != "ninth":
            self.pending = refusal
        else:
            self._close(refusal)
            self.skipping = not self._retry

    def _read(self, text: str) -> tuple[int, ...] | None:
        """Deal with any line but an exact trick. Returns the cards if it is a trick of the open deal."""
        if too_long(text):
            sentence = f"a line should have at most {LINE_LIMIT:,} characters!"
            raise BeloteError("too-long", sentence, "write one header or one trick a line")
        words = notation.words_of(text)
        if not words:
            if self._strict and not self.skipping:
                raise _misspelt("remove blank lines and comments")
        elif header := notation.header_in(words):
            self._open(header, text)
        elif self.deal:
            return self._trick(self.deal, words, text)
        elif not self._began and self._titles and self._titles.passes(words):
            self._listener.title(self.line, text)
        elif self.skipping and not notation.resembles_header(words):
            self._listener.skipped()
        elif self._began and not self.pending and notation.resembles_trick(words):
            sentence = f"a deal should have {TRICKS} tricks, and this is a ninth!"
            raise BeloteError("ninth", sentence, "remove the line, or put the next deal's header above it")
        else:
            raise notation.bad_header(words)
        return None

    def _trick(self, deal: Deal, words: Sequence[str], text: str) -> tuple[int, ...]:
        if len(words) == 2 and words[1].isdigit() and notation.resembles_header(words):
            raise notation.bad_header(words)
        cards = notation.trick_in(words, deal.leader, len(deal.tricks) + 1)
        if self._strict:
            raise _misspelt(_exactly(written(cards), text))
        return cards

    def _open(self, header: tuple[int, int], text: str) -> None:
        trump, contract = header
        if self.deal:
            refusal = self.pending
            if refusal is None:
                refusal = Refusal(self._incomplete(self.deal, "a new deal starts"), self.line, text)
                self._listener.refused(refusal)
            self._close(refusal)
        if self._strict and text not in HEADERS:
            raise _misspelt(_exactly(f"{SUITS[trump]} {contract + 1}", text))
        self.deal = Deal(trump, contract, early=self._early)
        self.skipping, self.pending, self._began = False, None, self.line

    def _close(self, refusal: Refusal | None) -> None:
        deal, self.deal, self.pending = self.deal, None, None
        self._listener.closed(deal, self._began, refusal)

    def _incomplete(self, deal: Deal, cause: str) -> BeloteError:
        count = len(deal.tricks)
        return BeloteError(
            "incomplete",
            f"the deal should have {TRICKS} tricks, not {count}!",
            f"{cause} before trick {count + 1} of the deal that began at line {self._began}",
            trick=count + 1,
        )


def _misspelt(advice: str) -> BeloteError:
    return BeloteError("spelling", "strict mode accepts only the exact spelling!", advice)


def _exactly(spelling: str, text: str) -> str:
    if text.startswith("\ufeff"):
        return "save the file without a byte-order mark"
    return "end each line with LF, not CRLF" if text.endswith("\r") else f"write '{spelling}'"
