"""Putting a misplay into words, with the trick that proves it."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.belote.errors import BeloteError
from arena.belote.trick import Trick
from arena.core.cards import NAMES
from arena.games.belote.scoring import SUIT_WORDS, strength_of, suit_of, written


class Showing(NamedTuple):
    """The play by which a seat showed that it lacked some cards."""

    trick: int
    kind: str
    lacks: str
    deed: str


def showing(tricks: Sequence[Trick], trump: int, seat: int, card: int) -> Showing:
    """The first play of `seat` that ruled out `card`."""
    number, trick = next((n, trick) for n, trick in enumerate(tricks, 1) if trick.ruled_out[seat] >> card & 1)
    own, led = trick.card_of(seat), suit_of(trick.cards[0])
    lacks = SUIT_WORDS[suit_of(card)]
    where = f"in trick {number} ({written(trick.cards)}), playing {NAMES[own]}"
    if suit_of(card) == led != suit_of(own):
        return Showing(number, "revoke", lacks, f"did not follow {lacks} {where}")
    if suit_of(own) != trump:
        return Showing(number, "no-trump", lacks, f"did not trump {where} while an opponent was winning")
    best = NAMES[max(trick.cards[: trick.cards.index(own)], key=lambda other: strength_of(other, trump))]
    return Showing(number, "overtrump", f"{lacks} higher than {best}", f"did not overtrump {best} {where}")


def ruled_out(tricks: Sequence[Trick], trump: int, seat: int, card: int) -> BeloteError:
    shown = showing(tricks, trump, seat, card)
    player, number = seat + 1, len(tricks) + 1
    return BeloteError(
        shown.kind,
        f"player {player} should not have any {shown.lacks} left!",
        f"player {player} plays {NAMES[card]} in trick {number}, but {shown.deed}",
        player,
        NAMES[card],
        number,
        shown.trick,
    )


def played_twice(tricks: Sequence[Trick], cards: tuple[int, ...], leader: int, seat: int) -> BeloteError:
    card = cards[(seat - leader) % 4]
    plays = [*((trick.cards, trick.leader) for trick in tricks), (cards, leader)]
    earlier, (its_cards, its_leader) = next((n, play) for n, play in enumerate(plays, 1) if card in play[0])
    first = (its_leader + its_cards.index(card)) % 4 + 1
    player, name = seat + 1, NAMES[card]
    return BeloteError(
        "duplicate",
        f"player {player} should not have {name}, which has already been played!",
        f"player {player} plays {name} in trick {len(plays)}, "
        f"but player {first} played it in trick {earlier} ({written(its_cards)})",
        player,
        name,
        len(plays),
        earlier,
    )
