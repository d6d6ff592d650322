"""Belote for a person at the terminal."""

from collections.abc import Mapping, Sequence

from arena.core.cards import NUMBERS, SUIT_NAMES, SUITS, Card
from arena.core.person import Person, read_typed
from arena.core.text import printable
from arena.games.belote.scoring import BELOTE, PLAIN_POINTS, TRUMP_POINTS, strength_of
from arena.games.belote.view import BeloteView
from arena.games.belote.wording import OUTCOMES

_BIDS = {"p": "pass", **{name: suit for suit, name in SUIT_NAMES.items()}}


class BelotePerson(Person):
    """Is also asked for bids, and sees each suit in the order of its strength."""

    @property
    def _view(self) -> BeloteView:
        assert isinstance(self._tracker.view, BeloteView)
        return self._tracker.view

    def _introduce(self) -> None:
        print(f"Belote, in the order {', '.join(self._names)}. Your partner is {self._names[self._view.seat ^ 2]}.")
        print("\n".join(self._rules.explanation))
        for kind, points in (("Trumps", TRUMP_POINTS), ("Other suits", PLAIN_POINTS)):
            print(f"{kind}, with their points: {', '.join(f'{rank} {points[rank]}' for rank in reversed(points))}.")

    def _tell_opening(self, verb: str, words: Sequence[str]) -> None:
        view = self._view
        if verb == "DEAL":
            print(f"\nRound {view.round}. The turned card is {self._show([str(view.turned)])}.")
        elif verb == "CALL":
            print(f"{self._names[view.bids[-1][0]]}: {SUIT_NAMES.get(words[1], 'pass')}")

    def _remark(self, fields: Mapping[str, str]) -> str:
        if "belote" in fields:
            return f"Belote for {self._names[int(fields['belote']) % 4]}: {BELOTE} points. "
        outcome = OUTCOMES.get(fields.get("outcome", ""))
        return f"{outcome.capitalize()}. " if outcome else ""

    def _answer_opening(self, offered: list[str]) -> str:
        print("  hand: ", "".join(f" {self._show([card])} " for card in self._hand()))
        while True:
            typed = read_typed(f"  your bid ({', '.join(offered)}): ").strip().lower()
            if (bid := _BIDS.get(typed, typed)) in offered:
                return bid
            suits = " or ".join(f"{suit} for {SUIT_NAMES[suit]}" for suit in offered[1:])
            print(f"  {typed and f'{printable(typed, 20)} is not on offer. '}Type pass, or {suits} as trumps.")

    def _hand(self) -> list[Card]:
        trump = SUITS.index(self._view.trump or str(self._view.turned)[1])
        return sorted(self._view.hand, key=lambda card: (card.suit, strength_of(NUMBERS[card], trump)))

    def _table_note(self) -> str:
        return f"  ({SUIT_NAMES[str(self._view.trump)]} are trumps, taken by {self._names[self._view.taker or 0]})"
