"""Comparing another program's output with the referee's, as far as the first line that differs.

The other program's errors go to a separate stream, so its file need not hold them. An `Error` line that it does hold
must stand where the referee has an error, and must name a player whom that trick proves at fault.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple, NoReturn

from arena.belote import explain, notation
from arena.belote.deal import Deal
from arena.belote.lines import LINE_LIMIT, Source, too_long
from arena.belote.notation import quoted
from arena.belote.reports import Report
from arena.belote.stream import Listener, Refusal
from arena.core.errors import CheckError
from arena.games.belote.scoring import written


class _Line(NamedTuple):
    """A line of the other program's output."""

    number: int
    text: str
    numbers: tuple[int, ...] | None
    """Its words, if they are all whole numbers."""
    terminated: bool

    @property
    def is_error(self) -> bool:
        return "".join(notation.words_of(self.text)[:1]).lower().startswith("error")


class Comparison(Listener):
    """Passes everything on to `report`, and raises `CheckError` at the first difference."""

    def __init__(self, report: Report, theirs: Source, *, strict: bool) -> None:
        self._report = report
        self._name = theirs.name
        self._strict = strict
        self._lines = self._read(theirs)
        self._ahead = next(self._lines, None)
        self._agreed = 0
        self._stopped: Refusal | None = None
        """The error that ended the last deal, unless the other program is known to have stopped there too."""

    def scored(self, deal: Deal) -> None:
        self._report.scored(deal)
        for ours in deal.lines().splitlines():
            theirs, numbers = self._ahead, tuple(map(int, ours.split()))
            if not theirs or theirs.numbers != numbers or not self._spelt_as(theirs, ours):
                place = f"deal {self._report.deals + 1}, "
                trick = f"trick {len(deal.tricks)} ({written(deal.tricks[-1].cards)})"
                place += trick if len(numbers) == 3 else "the final scores"
                self._differ(f"{quoted(ours)} for {place}", self._rule(deal, numbers))
            self._advance()

    def refused(self, refusal: Refusal) -> None:
        self._report.refused(refusal)

    def closed(self, deal: Deal | None, line: int, refusal: Refusal | None) -> None:
        self._report.closed(deal, line, refusal)
        if refusal is None:
            return
        theirs, error = self._ahead, refusal.error
        if not theirs or not theirs.is_error:
            self._stopped = refusal if deal else self._stopped
            return
        named = re.search(r"player (\d)", theirs.text, re.IGNORECASE)
        if deal and named and refusal.text and error.earlier_trick:  # a misplay, of which one trick may prove several
            cards = notation.trick_in(notation.words_of(refusal.text), deal.leader, len(deal.tricks) + 1)
            error = next((each for each in deal.misplays(cards) if each.player == int(named[1])), error)
        ours = f"Error: {error}"
        if error.suspects and named and int(named[1]) not in error.suspects:
            self._differ(f"'{ours}'", f"{error.evidence}.")
        if error.kind == "revoke" and not self._spelt_as(theirs, ours):
            self._differ(f"'{ours}'", "with --strict, this sentence must be the same byte for byte.")
        self._advance()
        while self._ahead and self._ahead.numbers is None and self._ahead.text[:1].isspace():  # its evidence
            self._ahead = next(self._lines, None)

    def title(self, line: int, text: str) -> None:
        self._report.title(line, text)

    def finish(self) -> None:
        """Take the end of the referee's output."""
        if self._ahead:
            rule = self._after_error() or "each trick has one line, and each complete deal one more."
            self._differ("no more lines", rule)
        lines = f"{self._agreed:,} line{'s' * (self._agreed != 1)}"
        self._report.say(f"{quoted(self._name)} agrees with the referee: {lines}.\n")

    def _read(self, source: Source) -> Iterator[_Line]:
        number, titles, started = 0, 0, self._strict
        for batch in source.batches():
            for text in batch:
                number += 1
                if too_long(text):
                    raise CheckError(f"{source.name}, line {number} is past the limit of {LINE_LIMIT:,} characters")
                words = notation.words_of(text)
                if not words and not self._strict:
                    continue
                line = _Line(number, text, _whole_numbers(words), not source.unterminated)
                started = started or titles == notation.TITLE_LIMIT or line.is_error or _resembles_scores(words)
                if started:
                    yield line
                else:
                    titles += 1
                    place = f"{quoted(source.name)}, line {number} ({quoted(text)})"
                    self._report.say(f"Note: {place} is passed over as a title.\n")

    def _spelt_as(self, theirs: _Line, ours: str) -> bool:
        return not self._strict or (theirs.text == ours and theirs.terminated)

    def _advance(self) -> None:
        self._agreed += 1
        self._stopped = None
        self._ahead = next(self._lines, None)

    def _after_error(self) -> str | None:
        if self._stopped is None:
            return None
        return (
            "an error ends the deal, and its trick gets no score line. The program seems to have gone on after "
            f"input line {self._stopped.line}, where {self._stopped.error}"
        )

    def _rule(self, deal: Deal, ours: tuple[int, ...]) -> str:
        theirs = self._ahead
        if theirs is None:
            return "each trick has one line, and each complete deal one more. The program stopped too soon."
        if theirs.numbers == ours:
            return "with --strict, a line is its numbers with one space between them, then LF, and nothing else."
        if theirs.is_error:
            return "a card is an error only if it was played before or its player's earlier play rules it out. None is."
        if len(ours) == 2:
            shape = "" if len(theirs.numbers or ()) == 2 else "after the eighth line come the two final scores. Here "
            return shape + explain.final_line(deal)
        if theirs.numbers is None or len(theirs.numbers) != 3:
            return "a trick's line is three whole numbers: team 1's score, team 2's score and the next to lead."
        rule = explain.score_line(deal, theirs.numbers)
        if self._stopped:
            return f"{self._after_error()} If the line belongs to the next deal: {rule}"
        return rule

    def _differ(self, ours: str, rule: str) -> NoReturn:
        theirs = self._ahead
        where = f" at line {theirs.number}" if theirs else " at its end"
        found = "no more lines"
        if theirs:
            found = quoted(theirs.text) + (" with no LF" if self._strict and not theirs.terminated else "")
        raise CheckError(
            f"{self._name} differs from the referee{where}\n  program: {found}\n  referee: {ours}\n  rule: {rule}"
        )


def _whole_numbers(words: list[str]) -> tuple[int, ...] | None:
    """A spreadsheet writes 14 as 14.0."""
    if all(re.fullmatch(r"-?[0-9]+(\.0+)?", word) for word in words):
        return tuple(int(word.partition(".")[0]) for word in words)
    return None


def _resembles_scores(words: list[str]) -> bool:
    """Whether a line could be a score line, with or without labels, and so cannot be a title."""
    numbers = re.findall(r"(?<![\d/.-])\d{1,3}(?![\d/-])", " ".join(words))
    return len(numbers) >= 2 or (len(numbers) == 1 and words[0][0].isdigit())
