"""The referee for Python programs."""

from collections.abc import Iterable
from typing import NamedTuple, TextIO

from arena.belote import notation
from arena.belote.deal import Deal
from arena.belote.errors import BeloteError
from arena.belote.lines import LINE_LIMIT, too_long
from arena.belote.reports import Report
from arena.belote.stream import Stream
from arena.games.belote.scoring import TRICKS


class Score(NamedTuple):
    """The running scores after a trick, and the player who leads the next."""

    team1: int
    team2: int
    leader: int


class Referee:
    """One deal, a trick at a time. `trump` is a suit such as "s", and `contract` is team 1 or 2.

    With `early`, a trick is refused as soon as no deal of the unseen cards fits what the players have shown.
    """

    def __init__(self, trump: str, contract: int, *, early: bool = False) -> None:
        words = notation.words_of(f"{trump} {contract}")
        header = notation.header_in(words)
        if header is None:
            raise notation.bad_header(words)
        self._deal = Deal(*header, early=early)

    def play(self, trick: str | Iterable[str]) -> Score:
        """Score four cards in the order played. A trick that raises `BeloteError` leaves the deal as it was."""
        deal = self._deal
        if deal.complete:
            sentence = f"a deal should have {TRICKS} tricks, and this is a ninth!"
            raise BeloteError("ninth", sentence, "make a new Referee for the next deal")
        if isinstance(trick, str):
            words = notation.words_of(trick)
        else:
            words = [" ".join(notation.words_of(str(card))) for card in trick]
        deal.play(notation.trick_in(words, deal.leader, len(deal.tricks) + 1))
        return Score(*deal.scores, deal.leader + 1)

    @property
    def final(self) -> tuple[int, int] | None:
        """The final scores of teams 1 and 2, or `None` before the eighth trick."""
        return self._deal.final() if self._deal.complete else None


def game(input: TextIO, output: TextIO, errors: TextIO, *, early: bool = False, strict: bool = False) -> bool:
    """Referee one deal. Returns true if it is complete, and false after any error.

    Each score line is written and flushed as soon as its trick is read. Reading stops at the eighth trick or at the
    line in error. If that line is the next deal's header, it is put back wherever `input` can seek.
    """
    report = Report(output, errors)
    stream = Stream(report, early=early, strict=strict, titles=True)
    while not report.deals:
        position = _position(input)
        try:
            line = input.readline(LINE_LIMIT + len("\r\n"))
        except UnicodeError:
            report.error("the input cannot be decoded!", "open it with the encoding in which it was saved")
            return False
        if not line:
            stream.end(deal_required=True)
        elif line.endswith("\n") or too_long(line):
            stream.feed(line.removesuffix("\n"))
        else:
            stream.feed_unterminated(line)
        report.flush()
    if stream.deal and position is not None:
        input.seek(position)
    return not report.failed


def _position(input: TextIO) -> int | None:
    try:
        return input.tell()
    except (OSError, AttributeError):
        return None
