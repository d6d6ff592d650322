"""What one seat may know in Hearts: its own cards, its pass and all that has been played."""

from collections.abc import Iterable, Mapping, Sequence

from arena.cards import CARDS, DECK, NUMBERS, Card, numbers_in
from arena.games.hearts.switches import Switches
from arena.games.view import SeatView, as_mask


class View(SeatView):
    """A seat's bookkeeping, which `Player` reads from."""

    __slots__ = ("gave", "got", "passing", "switches")

    def __init__(self, seat: int, switches: Switches | None = None) -> None:
        super().__init__(seat)
        self.switches = switches or Switches()
        self.start_round((), 0)

    def hear(self, verb: str, words: Sequence[str], fields: Mapping[str, str]) -> None:
        if verb == "DEAL":
            self.start_pass([CARDS[word] for word in words], int(fields["round"]))
        elif verb == "HAND":
            gave, got = ([CARDS[word] for word in fields.get(key, "").split(",") if word] for key in ("gave", "got"))
            self.start_round([CARDS[word] for word in words], int(fields["round"]), gave, got)

    def start_pass(self, hand: Iterable[Card], number: int) -> None:
        """`hand` stays as it was dealt until `start_round`."""
        self.start_round(hand, number)
        self.passing = True

    def start_round(
        self, hand: Iterable[Card], number: int, gave: Sequence[Card] = (), got: Sequence[Card] = ()
    ) -> None:
        self._take_cards(hand, number)
        self.passing, self.gave, self.got = False, gave, got

    def gave_to(self) -> int | None:
        seats_on = self.switches.seats_on(self.round)
        return (self.seat + seats_on) % 4 if seats_on else None

    def got_from(self) -> int | None:
        seats_on = self.switches.seats_on(self.round)
        return (self.seat - seats_on) % 4 if seats_on else None

    def hearts_broken(self) -> bool:
        return self.switches.hearts_broken(as_mask(card for trick in self.tricks for card in trick.cards))

    def voids(self) -> list[set[str]]:
        """For each seat, the suits that its play has shown it to be out of."""
        voids: list[set[str]] = [set(), set(), set(), set()]
        tricks, on, breakers = self.each_trick(), self.switches.on, self.switches.breakers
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
        return [DECK[number] for number in numbers_in(self._legal())]

    def broken_rule(self, card: Card | None) -> str | None:
        number, trick = None if card is None else NUMBERS[card], [NUMBERS[each] for each in self.trick]
        return self.switches.broken_rule(number, as_mask(self.hand), self._legal(), trick, self._is_opening())

    def _legal(self) -> int:
        hand, switches = as_mask(self.hand), self.switches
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
        rows = {"rules": ",".join(self.switches.on), "hand": " ".join(self.hand)}
        if self.passing:
            stage = f"passing to seat {self.gave_to()}"
            rows["points"] = f"totals {self.totals}"
        else:
            stage = f"trick {min(len(self.tricks) + 1, 13)}"
            rows |= {
                "gave": " ".join(self.gave) + f" to seat {self.gave_to()}" * bool(self.gave),
                "got": " ".join(self.got) + f" from seat {self.got_from()}" * bool(self.got),
                **self._rows_of_play(),
            }
        return self._description(stage, rows)
