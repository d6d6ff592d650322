"""How `duck` plays Hearts. It finishes a forfeiter's game, and published figures depend on it, so it never changes."""

from collections.abc import Sequence

from arena.cards import Card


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
