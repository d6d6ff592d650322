"""How `duck` plays Hearts. It finishes a forfeiter's game, and published figures depend on it, so it never changes."""

from collections.abc import Iterable, Sequence

from arena.cards import Card
from arena.games.hearts.switches import CARDS_PASSED

_PASSED_FIRST = {"Qs": 3, "As": 2, "Ks": 1}


def duck_pass(hand: Iterable[Card]) -> list[Card]:
    """The top spades, and then the highest cards."""
    return sorted(hand, key=lambda card: (_PASSED_FIRST.get(card, 0), card), reverse=True)[:CARDS_PASSED]


def duck_card(trick: Sequence[Card], legal: Sequence[Card]) -> Card:
    """Lead low. Stay under the trick if that can be done, and when void, throw the costliest card."""
    if not trick:
        return min(legal)
    led = trick[0].suit
    if legal[0].suit != led:
        return max(legal, key=lambda card: (card.points, card.rank, card.suit))
    winning = max(card.rank for card in trick if card.suit == led)
    under = [card for card in legal if card.rank < winning]
    return max(under) if under else min(legal)
