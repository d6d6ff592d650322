"""What one seat may know: its own cards and all that has been played. It is built only from what the seat is told."""

from collections.abc import Iterable, Sequence

from arena.cards import DECK, NUMBERS, Card, by_suit, mask_of, numbers_in
from arena.games.hearts.switches import Switches
from arena.games.interface import Trick


class View:
    """A seat's bookkeeping, which `Player` reads from."""

    __slots__ = (
        "gave", "got", "hand", "passing", "points", "round", "seat", "switches", "totals", "trick", "tricks",
    )  # fmt: skip

    def __init__(self, seat: int, switches: Switches | None = None) -> None:
        self.seat, self.switches = seat, switches or Switches()
        self.totals = [0, 0, 0, 0]
        self.start_round((), 0)

    def start_pass(self, hand: Iterable[Card], number: int) -> None:
        """`hand` stays as it was dealt until `start_round`."""
        self.start_round(hand, number)
        self.passing = True

    def start_round(
        self, hand: Iterable[Card], number: int, gave: Sequence[Card] = (), got: Sequence[Card] = ()
    ) -> None:
        self.round = number
        self.hand = by_suit(hand)
        self.passing, self.gave, self.got = False, gave, got
        self.tricks: list[Trick] = []
        self.trick: Sequence[Card] = ()
        """The cards before this seat's in the open trick."""
        self.points = [0, 0, 0, 0]

    def finish_trick(self, trick: Trick) -> None:
        self.hand.remove(trick.cards[self.seat])
        self.tricks.append(trick)
        self.points[trick.winner] += trick.points
        self.trick = ()

    def gave_to(self) -> int | None:
        seats_on = self.switches.seats_on(self.round)
        return (self.seat + seats_on) % 4 if seats_on else None

    def got_from(self) -> int | None:
        seats_on = self.switches.seats_on(self.round)
        return (self.seat - seats_on) % 4 if seats_on else None

    def played(self) -> list[Card]:
        return [card for trick in self.tricks for card in trick.in_order] + list(self.trick)

    def hearts_broken(self) -> bool:
        return self.switches.hearts_broken(_mask(card for trick in self.tricks for card in trick.cards))

    def voids(self) -> list[set[str]]:
        """For each seat, the suits that its play has shown it to be out of."""
        voids: list[set[str]] = [set(), set(), set(), set()]
        tricks: list[tuple[int, Sequence[Card]]] = [(trick.leader, trick.in_order) for trick in self.tricks]
        if self.trick:
            tricks.append(((self.seat - len(self.trick)) % 4, self.trick))
        on, breakers = self.switches.on, self.switches.breakers
        broken, only_points = self.switches.hearts_broken(0), []
        if tricks and "clean-start" in on and self._is_from_the_start():
            only_points = [(tricks[0][0] + place) % 4 for place, card in enumerate(tricks[0][1]) if card.points]
        for leader, cards in tricks:
            led = cards[0].suit
            if led == "h" and not broken:
                only_points.append(leader)
                if "spare-queen" not in on:
                    voids[leader].add("s")
            for place, card in enumerate(cards):
                broken = broken or bool(breakers >> NUMBERS[card] & 1)
                if card.suit != led:
                    voids[(leader + place) % 4].add(led)
        for seat in only_points:  # the one spade that it may hold is the queen
            voids[seat].update("cds" if "Qs" in self.played() else "cd")
        return voids

    def legal(self) -> list[Card]:
        """What this seat may play, if it is its turn."""
        return [DECK[number] for number in numbers_in(self._legal())]

    def broken_rule(self, card: Card | None) -> str | None:
        number, trick = None if card is None else NUMBERS[card], [NUMBERS[each] for each in self.trick]
        return self.switches.broken_rule(number, _mask(self.hand), self._legal(), trick, self._is_opening())

    def _legal(self) -> int:
        hand, switches = _mask(self.hand), self.switches
        if self.passing:
            return hand
        if self.trick:
            return switches.follows(hand, NUMBERS[self.trick[0]], not self.tricks and self._is_from_the_start())
        return switches.first_leads(hand) if self._is_opening() else switches.later_leads(hand, self.hearts_broken())

    def _is_opening(self) -> bool:
        """Whether a lead now would be the round's first. Only under `any-club` can `2c` outlast that."""
        return "2c" in self.hand and not (self.tricks and "any-club" in self.switches.on)

    def _is_from_the_start(self) -> bool:
        """Whether the earliest trick that it knows is the round's first. `ask` may leave earlier ones out."""
        return len(self.hand) + len(self.tricks) == 13 or self.played()[:1] == ["2c"]

    def describe(self) -> str:
        """The position, for a person."""
        rows = {"rules": ",".join(self.switches.on), "hand": " ".join(self.hand)}
        if self.passing:
            stage = f"passing to seat {self.gave_to()}"
            rows["points"] = f"totals {self.totals}"
        else:
            stage = f"trick {min(len(self.tricks) + 1, 13)}"
            rows |= {
                "gave": " ".join(self.gave) + f" to seat {self.gave_to()}" * bool(self.gave),
                "got": " ".join(self.got) + f" from seat {self.got_from()}" * bool(self.got),
                "trick": " ".join(self.trick) or "(your lead)",
                "legal": " ".join(self.legal()),
                "played": "  ".join(" ".join(trick.in_order) for trick in self.tricks) or "(nothing yet)",
                "points": f"{self.points} this round, totals {self.totals}",
            }
        heading = f"seat {self.seat}, round {self.round}, {stage}"
        return "\n".join([heading, *(f"  {name:<7}{value}" for name, value in rows.items() if value)])


def _mask(cards: Iterable[Card]) -> int:
    return mask_of(NUMBERS[card] for card in cards)
