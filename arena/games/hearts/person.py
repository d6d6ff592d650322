"""Hearts for a person at the terminal."""

from collections.abc import Mapping, Sequence

from arena.core.cards import Card, read_card
from arena.core.person import Person, read_typed
from arena.core.text import printable
from arena.games.hearts.switches import CARDS_PASSED
from arena.games.hearts.view import View


class HeartsPerson(Person):
    """Is also asked for three cards to pass."""

    _to_pass: Sequence[Card] = ()

    @property
    def _view(self) -> View:
        assert isinstance(self._tracker.view, View)
        return self._tracker.view

    def _introduce(self) -> None:
        print(f"Hearts, in the order {', '.join(self._names)}. Each heart costs 1 and Qs 13; the lowest total wins.")
        for sentence in self._rules.explanation:
            print(sentence)

    def _tell_opening(self, verb: str, words: Sequence[str]) -> None:
        view, self._to_pass = self._view, ()
        if view.got:
            giver = self._name(view.got_from())
            print(f"You gave {self._show(view.gave)}, and got {self._show(view.got)} from {giver}.")
        else:
            print(f"\nRound {view.round}")

    def _remark(self, fields: Mapping[str, str]) -> str:
        return "The moon was shot! " if "moon" in fields else ""

    def _answer_opening(self, offered: list[str]) -> str:
        """All three are asked for at once. If time ran out meanwhile, the dealer has passed one in their place."""
        if not self._to_pass:
            self._to_pass = self._ask_for_pass()
        return next(card for card in self._to_pass if card in offered)

    def _ask_for_pass(self) -> list[Card]:
        view = self._view
        print("  hand: ", "".join(f" {self._show([card])} " for card in view.hand))
        while True:
            words = read_typed(f"  three cards to pass to {self._name(view.gave_to())}: ").split()
            cards = [card for word in words if (card := read_card(word)) and card in view.hand]
            if len(words) == len(set(cards)) == CARDS_PASSED:
                return cards
            wrong = next((word for word in words if read_card(word) not in cards), "")
            cause = wrong and f"{printable(wrong, 20)} is not {'in your hand' if read_card(wrong) else 'a card'}. "
            print(f"  {cause}Type three different cards with spaces between, as in {' '.join(view.hand[-3:])}")

    def _name(self, seat: int | None) -> str:
        return "nobody" if seat is None else self._names[seat]
