"""Catching a misplay before the offending card appears.

All that a player shows is that they lack certain cards. So by Hall's theorem the unseen cards can be dealt exactly
when each group of players has, between them, at least as many cards allowed as they hold. A group that falls short
contains a player at fault, since the true hands of honest players would be enough.
"""

from collections.abc import Sequence

from arena.belote import evidence
from arena.belote.errors import BeloteError
from arena.belote.trick import Trick
from arena.core.cards import numbers_in
from arena.games.belote.scoring import DECK_MASK, TRICKS, written

_GROUPS = [tuple(seat for seat in range(4) if group >> seat & 1) for group in range(16)]


def check(earlier: Sequence[Trick], trick: Trick, trump: int, played: int) -> None:
    """Raise `BeloteError` if, after `trick`, no deal of the unseen cards fits what the players have shown."""
    unseen, held = DECK_MASK & ~played, TRICKS - len(earlier) - 1
    allowed = [0]  # for each of _GROUPS, the cards that some member may hold
    for lacking in trick.ruled_out:
        own = unseen & ~lacking
        allowed += [cards | own for cards in allowed]
    short = {
        group: cards for group, cards in zip(_GROUPS, allowed, strict=True) if cards.bit_count() < held * len(group)
    }
    if short:
        raise _impossible([*earlier, trick], trump, unseen, short)


def _impossible(tricks: Sequence[Trick], trump: int, unseen: int, short: dict[tuple[int, ...], int]) -> BeloteError:
    smallest = [group for group in short if not any(set(other) < set(group) for other in short)]
    shown = {
        (seat, evidence.showing(tricks, trump, seat, card))
        for group in smallest
        for seat in group
        for card in numbers_in(unseen & ~short[group])
    }
    suspects = tuple(sorted({seat + 1 for seat, _ in shown}))
    group = min(smallest, key=len)
    count, fitting = (TRICKS - len(tricks)) * len(group), written(numbers_in(short[group]))
    holders = _listed([seat + 1 for seat in group], "and")
    reason = (
        f"after trick {len(tricks)}, {holders} must hold {count} card{'s' * (count > 1)}, "
        f"and of the unseen cards can hold {f'only {fitting}' if fitting else 'none'}"
    )
    alone = len(suspects) == 1
    return BeloteError(
        "impossible",
        f"{_listed(suspects, 'or')} has misplayed: no deal of the unseen cards fits the play so far!",
        "; ".join([reason, *(f"player {seat + 1} {showing.deed}" for seat, showing in sorted(shown))]),
        player=suspects[0] if alone else None,
        trick=len(tricks),
        earlier_trick=max(showing.trick for _, showing in shown),
        suspects=suspects,
    )


def _listed(players: Sequence[int], word: str) -> str:
    *others, last = (f"player {player}" for player in players)
    return f"{', '.join(others)} {word} {last}" if others else last
