"""Writing what a stream finds: score lines or JSON to one text stream, and errors to another."""

from typing import TextIO

from arena.belote.deal import Deal
from arena.belote.notation import quoted
from arena.belote.stream import Listener, Refusal
from arena.core.cards import SUITS
from arena.core.text import printable
from arena.games.belote.scoring import written


class Report(Listener):
    """Score lines are held until `flush`, or until there is something to say on `errors`."""

    def __init__(self, output: TextIO, errors: TextIO) -> None:
        self.file: str | None = None
        """The file being read, if it has a name."""
        self.deals = 0
        self.failed = False
        self._output, self._errors = output, errors
        self._held: list[str] = []

    def write(self, text: str) -> None:
        self._held.append(text)

    def flush(self) -> None:
        if self._held:
            text = "".join(self._held)
            self._held.clear()
            self._output.write(text)
            self._output.flush()

    def say(self, text: str) -> None:
        self.flush()
        self._errors.write(text)
        self._errors.flush()

    def error(self, sentence: str, evidence: str) -> None:
        self.say(f"Error: {sentence}\n  {self.place}{evidence}\n")

    @property
    def place(self) -> str:
        """What goes before "line N"."""
        return f"{printable(self.file)}, " if self.file else ""

    def scored(self, deal: Deal) -> None:
        self._held.append(deal.lines())

    def refused(self, refusal: Refusal) -> None:
        self.error(str(refusal.error), refusal.evidence())

    def closed(self, deal: Deal | None, line: int, refusal: Refusal | None) -> None:
        self.deals += 1
        self.failed |= refusal is not None

    def title(self, line: int, text: str) -> None:
        self.say(f"Note: {self.place}line {line} ({quoted(text)}) is passed over as a title.\n")

    def no_deal(self, name: str) -> None:
        self.say(f"Note: there is no deal in {printable(name)}.\n")


class JsonReport(Report):
    """One object a deal, in place of the score lines."""

    def scored(self, deal: Deal) -> None:
        pass

    def closed(self, deal: Deal | None, line: int, refusal: Refusal | None) -> None:
        import json

        super().closed(deal, line, refusal)
        tricks = deal.tricks if deal else []
        record = {
            "deal": self.deals,
            "file": self.file,
            "line": line,
            "trump": SUITS[deal.trump] if deal else None,
            "contract": deal.contract + 1 if deal else None,
            "tricks": [written(trick.cards).split() for trick in tricks],
            "scores": [(*trick.scores, trick.winner + 1) for trick in tricks],
            "belote": deal.belote + 1 if deal and deal.belote is not None else None,
            "outcome": deal.outcome() if deal and deal.complete else None,
            "final": deal.final() if deal and deal.complete else None,
            "error": _described(refusal) if refusal else None,
        }
        self.write(json.dumps(record) + "\n")


def _described(refusal: Refusal) -> dict[str, object]:
    error = refusal.error
    names = ("kind", "player", "card", "trick", "earlier_trick", "suspects", "evidence")
    return {name: getattr(error, name) for name in names} | {"message": str(error), "line": refusal.line}
