"""What one seat may know in any game. It is built only from what the seat is told."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from random import Random
from typing import Any, ClassVar

from arena.cards import NAMES, NUMBERS, Card, by_suit, mask_of
from arena.games import observation
from arena.games.interface import Round, Trick
from arena.games.sampling import Sharing, sharing

CARD_KINDS = ("lead", "follow", "discard")


class SeatView(ABC):
    """A seat's bookkeeping, which a player class reads from. Each game adds what it alone has."""

    __slots__ = ("hand", "points", "round", "seat", "totals", "trick", "tricks", "turn")

    deck: ClassVar[int]
    """A mask."""

    def __init__(self, seat: int) -> None:
        self.seat = seat
        self.totals = [0, 0, 0, 0]
        self._take_cards((), 0)

    def _take_cards(self, hand: Iterable[Card], number: int) -> None:
        self.round = number
        self.hand = by_suit(hand)
        self.tricks: list[Trick] = []
        self.trick: Sequence[Card] = ()
        """The cards of the open trick."""
        self.turn: int | None = None
        """The seat that is to add to them, or `None` between prompts."""
        self.points = [0, 0, 0, 0]

    @property
    @abstractmethod
    def rules(self) -> str:
        """The name of the rule set."""

    @abstractmethod
    def hear(self, verb: str, words: Sequence[str], fields: Mapping[str, str]) -> None:
        """Take one of the lines that come before a round's tricks, up to `HAND`."""

    def open_trick(self, cards: Sequence[Card], turn: int) -> None:
        self.trick, self.turn = cards, turn

    def finish_trick(self, trick: Trick) -> None:
        self.hand.remove(trick.cards[self.seat])
        self.tricks.append(trick)
        self.points[trick.winner] += trick.points
        self.trick, self.turn = (), None

    def played(self) -> list[Card]:
        return [card for trick in self.tricks for card in trick.in_order] + list(self.trick)

    def each_trick(self) -> list[tuple[int, Sequence[Card]]]:
        """Each trick's leader and its cards in the order played, the open one included."""
        tricks: list[tuple[int, Sequence[Card]]] = [(trick.leader, trick.in_order) for trick in self.tricks]
        if self.trick and self.turn is not None:
            tricks.append(((self.turn - len(self.trick)) % 4, self.trick))
        return tricks

    @abstractmethod
    def legal(self) -> list[Card]:
        """The cards that this seat may play, if it is its turn."""

    @abstractmethod
    def broken_rule(self, card: Card | None) -> str | None: ...

    @abstractmethod
    def lacking(self) -> list[int]:
        """For each seat, a mask of the cards that its play has shown it not to hold."""

    @abstractmethod
    def placed(self) -> Iterable[tuple[int, int | None]]:
        """Masks of cards that are known to have gone to a seat, or with `None` to be in no other seat's hand."""

    def may_hold(self) -> list[int]:
        """For each seat, a mask of the cards that it may still hold. This seat's is its hand."""
        hand, played = as_mask(self.hand), as_mask(self.played())
        masks = [self.deck & ~(hand | played | lacking) for lacking in self.lacking()]
        for cards, holder in self.placed():
            masks = [mask if seat == holder else mask & ~cards for seat, mask in enumerate(masks)]
        masks[self.seat] = hand & ~played
        return masks

    def observation(self, passed: Iterable[Card] = ()) -> bytes:
        """In the layout of `games.observation`. `passed` are the cards that it has chosen so far, while it passes."""
        gave, got, flags = self._observed()
        seats, chosen, taken = [(self.seat + step) & 3 for step in range(4)], as_mask(passed), [0, 0, 0, 0]
        hand, *others = map(self.may_hold().__getitem__, seats)
        if chosen:
            others[(flags >> observation.PASS_TO & 7).bit_length() - 1] |= chosen
        for trick in self.tricks:
            taken[trick.winner] |= as_mask(trick.cards)
        if numbers := [NUMBERS[card] for card in self.trick]:
            leader = self.each_trick()[-1][0]
            flags |= 1 << observation.LEADER + leader | 1 << observation.LED + (numbers[0] & 3)
            flags |= 1 << observation.WINNER + (leader + self.winning_place(numbers)) % 4
        rows = [hand & ~chosen, mask_of(numbers), *(taken[seat] for seat in seats), *others, gave | chosen, got]
        return observation.cells_of([*rows, observation.as_seen_from(self.seat, flags)])

    @abstractmethod
    def _observed(self) -> tuple[int, int, int]:
        """The rows `GAVE` and `GOT` of an observation, and this game's own flags."""

    @abstractmethod
    def winning_place(self, trick: Sequence[int]) -> int:
        """Which card of a trick, in the order played, is winning it."""

    def sample(self, random: Random) -> Round:
        """A round that is drawn evenly from those that fit all that this seat knows.

        Only `ask` can make a position that none fits. Then what the other seats have shown is set aside.
        """
        hands, ways = self._sharing(self.may_hold())
        if not ways.ways and not (ways := self._sharing([self.deck] * 4)[1]).ways:
            raise ValueError("no round fits this position, since the hand and the tricks hold too many cards")
        *drawn, rest = map(bytes, ways.draw(random))
        state = self._before_tricks([own + more for own, more in zip(hands, drawn, strict=True)], rest)
        if state.optional_prompt:
            return state
        if (leader := self._first_leader(state)) != state.turn or rest:
            state.skip_tricks(rest, leader)
        for _, card in self._plays():
            state.play(card)
        if self.turn is not None:
            state.legal = as_mask(self.legal())  # the same, unless the position cannot arise
        return state

    def flaw(self) -> str | None:
        """Why no round could reach this position among the tricks, if none could."""
        if (due := self.deck.bit_count() // 4 - len(self.hand)) != len(self.tricks):
            return f"a hand of {len(self.hand)} goes with {due} finished tricks in `played`, not {len(self.tricks)}"
        for (seat, card), (cards, holder) in product(self._plays(), self.placed()):
            if cards >> card & 1 and seat != holder:
                return f"seat {seat} plays {NAMES[card]}, which must be with seat {holder}"
        hands, ways = self._sharing(self.may_hold())
        if not ways.ways:
            return "the other seats have shown that they lack so many cards that no deal fits"
        *drawn, rest = map(bytes, ways.draw(Random(0)))
        state = self._before_tricks([own + more for own, more in zip(hands, drawn, strict=True)], rest)
        if (leader := self._first_leader(state)) != state.turn:
            return f"seat {leader} leads the first trick, though another seat holds 2c"
        for seat, card in self._plays():
            if rule := state.broken_rule(card):
                return f"seat {seat} may not play {NAMES[card]} to trick {state.trick_number} ({rule})"
            state.play(card)
        return None

    def _plays(self) -> list[tuple[int, int]]:
        """Each card that has been played, after its seat."""
        tricks = self.each_trick()
        return [((leader + at) & 3, NUMBERS[card]) for leader, cards in tricks for at, card in enumerate(cards)]

    def _first_leader(self, start: Round) -> int:
        tricks = self.each_trick()
        return tricks[0][0] if tricks else start.turn if self.turn is None else self.turn

    def _sharing(self, may_hold: Sequence[int]) -> tuple[list[bytes], Sharing]:
        """The cards that each seat is seen to have had, and the ways to share out the others.

        There is a fifth place, for the stock or else the cards of the tricks that `ask` left out.
        """
        plays = self._plays()
        hands = [bytes([card for player, card in plays if player == seat]) for seat in range(4)]
        hands[self.seat] += bytes([NUMBERS[card] for card in self.hand])
        unseen, sizes = self.deck & ~mask_of(b"".join(hands)), [len(hands[self.seat]) - len(hand) for hand in hands]
        return hands, sharing(unseen, (*may_hold, unseen), (*sizes, unseen.bit_count() - sum(sizes)))

    @abstractmethod
    def _before_tricks(self, hands: list[bytes], rest: bytes) -> Round:
        """The round at its first lead, or at this position if that is earlier. No seat holds the `rest` now."""

    def kind(self) -> str:
        """Of the decision that is open: one of `CARD_KINDS`, or a game's own, such as "pass"."""
        if not self.trick:
            return "lead"
        return "follow" if any(card.suit == self.trick[0].suit for card in self.hand) else "discard"

    def trick_number(self) -> int:
        """Of that decision: from 1, and 0 for what comes before the tricks."""
        return len(self.tricks) + 1 if self.kind() in CARD_KINDS else 0

    @abstractmethod
    def arguments(self) -> dict[str, Any]:
        """What `ask`, `ask_pass` or `ask_bid` needs to put a bot in this position, without what it would assume."""

    def _arguments(self, **own: Any) -> dict[str, Any]:
        cards = {"hand": self.hand, "trick": self.trick, "played": self.played()[: 4 * len(self.tricks)]}
        given = {name: " ".join(each) for name, each in cards.items()} | {"seat": self.seat} | own
        given["totals"] = list(self.totals) if any(self.totals) else None
        return {name: value for name, value in given.items() if value not in ("", None)}

    @abstractmethod
    def describe(self) -> str:
        """The position, for a person."""

    def _rows_of_play(self) -> dict[str, str]:
        return {
            "trick": " ".join(self.trick) or "(your lead)",
            "legal": " ".join(self.legal()),
            "played": "  ".join(" ".join(trick.in_order) for trick in self.tricks) or "(nothing yet)",
            "points": f"{self.points} this round, totals {self.totals}",
        }

    def _description(self, stage: str, rows: Mapping[str, str]) -> str:
        heading = f"seat {self.seat}, round {self.round}, {stage}"
        return "\n".join([heading, *(f"  {name:<7}{value}" for name, value in rows.items() if value)])


def as_mask(cards: Iterable[Card]) -> int:
    return mask_of(NUMBERS[card] for card in cards)
