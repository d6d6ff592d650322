"""A person at the terminal, who is told the same lines as a bot."""

from collections.abc import Callable, Iterable

from arena.cards import SUIT_NAMES, SUIT_SYMBOLS, Card, read_card
from arena.client import Player
from arena.client.driver import Driver
from arena.games.hearts.switches import CARDS_PASSED, REASONS, SWITCHES
from arena.protocol import notices
from arena.records.game import Clock
from arena.table.seat import Seat
from arena.text import printable

_SYMBOLS = str.maketrans({symbol: suit for suit, symbol in SUIT_SYMBOLS.items()} | {",": " "})


class LeftError(Exception):
    """The person has had enough."""


class Person:
    """Shows the game's lines in words, and asks at the keyboard for each card."""

    def __init__(self, show: Callable[[Iterable[str]], str]) -> None:
        """`show` spells cards for this terminal."""
        self._show = show
        self._tracker = Driver(Player)
        self._names = ["", "", "", ""]
        self._to_pass: list[Card] = []

    def hear(self, line: str) -> Card | None:
        """Show what the line says. For a prompt, ask for a legal card."""
        self._tracker.hear(line)
        verb, words, fields = notices.parse(line)
        view = self._tracker.view
        if verb == "PASS":
            return self._next_to_pass([Card(word) for word in fields["legal"].split(",")])
        if verb in notices.PROMPTS:
            return self._ask()
        if verb == "GAME":
            self._names = [printable(name, 40) for name in [*fields["players"].split(","), "", "", ""][:4]]
            self._names[view.seat] = "you"
            print(
                f"Hearts, in the order {', '.join(self._names)}. Each heart costs 1 and Qs 13; the lowest total wins."
            )
            for switch in view.switches.on:
                print(SWITCHES[switch])
            print("Type a card, such as Td. Those in [brackets] are legal. Type quit to leave.")
        elif verb == "HAND" and view.got:
            print(
                f"You gave {self._show(view.gave)}, and got {self._show(view.got)} from {self._name(view.got_from())}."
            )
        elif verb in ("DEAL", "HAND"):
            self._to_pass = []
            print(f"\nRound {view.round}")
        elif verb == "TRICK":
            trick = view.tricks[-1]
            points = f", with {trick.points} point{'s' * (trick.points != 1)}" if trick.points else ""
            print(f"{self._played(trick.leader, trick.in_order)}  -> to {self._names[trick.winner]}{points}")
        elif verb == "ROUND":
            moon = "The moon was shot! " if "moon" in fields else ""
            print(f"\n{moon}Totals: {self._by_name(view.totals)}")
        elif verb == "END":
            winners = [
                name for name, place in zip(self._names, fields["places"].split(","), strict=False) if place == "1"
            ]
            print(f"The game is over. First place: {' and '.join(winners)}.")
        elif verb == "FAULT":
            print(f"Your time ran out, and the dealer chose {printable(fields.get('played', ''), 2)} for you.")
        elif verb == "BYE" and words[1]:
            print(printable(words[1]))
        return None

    def _next_to_pass(self, legal: list[Card]) -> Card:
        """All three are asked for at once. If time ran out meanwhile, the dealer has passed one in their place."""
        if not self._to_pass:
            self._to_pass = self._ask_for_pass()
        return next(card for card in self._to_pass if card in legal)

    def _ask_for_pass(self) -> list[Card]:
        view = self._tracker.view
        print("  hand: ", "".join(f" {self._show([card])} " for card in view.hand))
        while True:
            words = _read(f"  three cards to pass to {self._name(view.gave_to())}: ").split()
            cards = [card for word in words if (card := read_card(word)) and card in view.hand]
            if len(words) == len(set(cards)) == CARDS_PASSED:
                return cards
            wrong = next((word for word in words if read_card(word) not in cards), "")
            cause = wrong and f"{printable(wrong, 20)} is not {'in your hand' if read_card(wrong) else 'a card'}. "
            print(f"  {cause}Type three different cards with spaces between, as in {' '.join(view.hand[-3:])}")

    def _name(self, seat: int | None) -> str:
        return "nobody" if seat is None else self._names[seat]

    def _ask(self) -> Card:
        view = self._tracker.view
        legal = view.legal()
        print(f"\n  table: {self._played(view.seat - len(view.trick), view.trick) or 'your lead'}")
        print(
            "  hand: ",
            "".join(f"[{self._show([card])}]" if card in legal else f" {self._show([card])} " for card in view.hand),
        )
        while True:
            typed = "".join(_read(f"  your card{f' (Enter for {legal[0]})' if len(legal) == 1 else ''}: ").split())
            card = legal[0] if not typed and len(legal) == 1 else read_card(typed)
            if card is not None and card in legal:
                return card
            print(f"  {self._objection(card)}. Choose from {self._show(legal)}")

    def _objection(self, card: Card | None) -> str:
        view = self._tracker.view
        rule = str(view.broken_rule(card))
        return f"you must follow {SUIT_NAMES[view.trick[0].suit]}" if rule == "follow-suit" else REASONS[rule]

    def _played(self, leader: int, cards: Iterable[Card]) -> str:
        return ", ".join(f"{self._names[(leader + at) % 4]} {self._show([card])}" for at, card in enumerate(cards))

    def _by_name(self, values: Iterable[int]) -> str:
        return ", ".join(f"{name} {value}" for name, value in zip(self._names, values, strict=False))


def _read(question: str) -> str:
    """What is typed, with letters for any suit symbols."""
    try:
        typed = input(question).strip()
    except EOFError:
        raise LeftError from None
    except UnicodeDecodeError:
        return "?"
    if typed.lower() in ("quit", "exit", "q"):
        raise LeftError
    return typed.translate(_SYMBOLS)


class PersonSeat(Seat):
    """A person's seat. Waiting for the keyboard stops the event loop, which no other seat is charged for."""

    can_time_out = False

    def __init__(self, name: str, person: Person) -> None:
        super().__init__(name, Clock(0, 0))
        self.answers, self._person = ("PASS",), person

    def ask(self, prompt: str) -> str:
        self.flush()
        return str(self._person.hear(prompt))

    def flush(self) -> None:
        for line in self.take_pending():
            self._person.hear(line)
