"""What one seat may know in Belote: its own cards, the bidding and all that has been played."""

from collections.abc import Iterable, Mapping, Sequence

from arena.belote.rules import BELOTE, DECK_MASK, ROYALS, TRICKS
from arena.cards import CARDS, DECK, NUMBERS, SUIT_NAMES, SUITS, Card, numbers_in
from arena.games.belote import bidding, duties
from arena.games.interface import Trick
from arena.games.view import SeatView, as_mask


class BeloteView(SeatView):
    """A seat's bookkeeping, which `BelotePlayer` reads from."""

    __slots__ = ("bids", "taker", "trump", "turned")

    def __init__(self, seat: int) -> None:
        super().__init__(seat)
        self.start_bidding((), 0, None)

    def hear(self, verb: str, words: Sequence[str], fields: Mapping[str, str]) -> None:
        if verb == "DEAL":
            self.start_bidding([CARDS[word] for word in words], int(fields["round"]), CARDS[fields["turned"]])
        elif verb == "CALL":
            self.bids.append((int(words[0]), words[1]))
        else:
            self.start_play([CARDS[word] for word in words], fields["trump"], int(fields["taker"]))

    def start_bidding(self, hand: Iterable[Card], number: int, turned: Card | None) -> None:
        self._take_cards(hand, number)
        self.turned = turned
        self.bids: list[tuple[int, str]] = []
        self.trump: str | None = None
        self.taker: int | None = None

    def start_play(self, hand: Iterable[Card], trump: str, taker: int) -> None:
        self._take_cards(hand, self.round)
        self.trump, self.taker = SUITS[SUITS.index(trump)], range(4)[taker]

    @property
    def trump_number(self) -> int:
        return SUITS.index(str(self.trump))

    def finish_trick(self, trick: Trick) -> None:
        super().finish_trick(trick)
        pair, side = ROYALS[self.trump_number], trick.winner & 1
        self.points[side] = self.points[side + 2] = self.points[trick.winner]
        for seat, card in enumerate(trick.cards):
            if pair >> NUMBERS[card] & 1 and as_mask(each.cards[seat] for each in self.tricks) & pair == pair:
                self.points[seat] = self.points[seat ^ 2] = self.points[seat] + BELOTE

    def turned_holder(self) -> int | None:
        return None if self.turned is None or self.turned in self.played() else self.taker

    def lacking(self) -> list[int]:
        """For each seat, a mask of the cards that its duties have shown it not to hold."""
        lacking = [0, 0, 0, 0]
        for leader, cards in self.each_trick():
            trick = [NUMBERS[card] for card in cards]
            for place, card in enumerate(trick):
                lacking[(leader + place) & 3] |= duties.shown_lacking(card, trick[:place], self.trump_number)
        return [cards & DECK_MASK for cards in lacking]

    def legal_bids(self) -> list[str]:
        legal = bidding.legal_bids(NUMBERS[str(self.turned)], len(self.bids))
        return [word for bid, word in enumerate(bidding.WORDS) if legal >> bid & 1]

    def legal(self) -> list[Card]:
        legal = duties.legal_cards(as_mask(self.hand), self._open_trick(), self.trump_number)
        return [DECK[number] for number in numbers_in(legal)]

    def broken_rule(self, card: Card | None) -> str | None:
        if card is None:
            return "not-a-card"
        return duties.broken_rule(NUMBERS[card], as_mask(self.hand), self._open_trick(), self.trump_number)

    def _open_trick(self) -> list[int]:
        return [NUMBERS[card] for card in self.trick]

    def describe(self) -> str:
        rows = {"hand": " ".join(self.hand), "turned": self.turned or ""}
        if self.trump is None:
            rows["bids"] = ", ".join(f"seat {seat} {word}" for seat, word in self.bids) or "(none yet)"
            return self._description("bidding", rows | {"totals": str(self.totals)})
        rows["trumps"] = f"{SUIT_NAMES[self.trump]}, taken by seat {self.taker}"
        return self._description(f"trick {min(len(self.tricks) + 1, TRICKS)}", rows | self._rows_of_play())
