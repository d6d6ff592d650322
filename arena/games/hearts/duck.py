"""How `duck` plays Hearts. It finishes a forfeiter's game, and published figures depend on it, so it never changes."""

from __future__ import annotations

from arena.core.cards import SUIT_MASKS, Card
from arena.games.hearts.switches import CARDS_PASSED, HEARTS, QUEEN, winning_place

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

_PASSED_FIRST = {"Qs": 3, "As": 2, "Ks": 1}


def duck_pass(hand: Iterable[Card]) -> list[Card]:
    """The top spades, and then the highest cards."""
    return sorted(hand, key=lambda card: (_PASSED_FIRST.get(card, 0), card), reverse=True)[:CARDS_PASSED]


def duck_card(legal: int, trick: Sequence[int]) -> int:
    """Lead low. Stay under the trick if that can be done, and when void, throw the costliest card."""
    if trick:
        if not legal & SUIT_MASKS[trick[0] & 3]:
            return (legal & QUEEN or legal & HEARTS or legal).bit_length() - 1
        if under := legal & (1 << trick[winning_place(trick)]) - 1:
            return under.bit_length() - 1
    return (legal & -legal).bit_length() - 1
