"""A person at the terminal, who is told the same lines as a bot."""

from collections.abc import Iterable, Mapping, Sequence

from arena.core.bots.driver import Driver
from arena.core.cards import SUIT_NAMES, SUIT_SYMBOLS, Card, read_card
from arena.core.interface import Rules
from arena.core.protocol.lines import parse_notice
from arena.core.text import printable
from arena.core.wording import Show, side_names

_SYMBOLS = str.maketrans({symbol: suit for suit, symbol in SUIT_SYMBOLS.items()} | {",": " "})


class LeftError(Exception):
    """The person has had enough."""


class Person:
    """Shows the game's lines in words, and asks at the keyboard for each card. Each game adds what it alone has."""

    def __init__(self, rules: Rules, show: Show) -> None:
        self._rules, self._show = rules, show
        self._tracker = Driver.tracker(rules)
        self._names = ["", "", "", ""]

    def _introduce(self) -> None:
        print(f"{self._rules.game}, in the order {', '.join(self._names)}.", *self._rules.explanation, sep="\n")

    def _tell_opening(self, verb: str, words: Sequence[str]) -> None:
        """For a line that comes before a round's tricks."""
        print(verb.capitalize(), printable(" ".join(words)))

    def _answer_opening(self, offered: list[str]) -> str:
        """For the game's own prompt."""
        while (typed := read_typed(f"  your choice ({', '.join(offered)}): ")) not in offered:
            print("  Type one of those.")
        return typed

    def _remark(self, fields: Mapping[str, str]) -> str:
        """A sentence for the game's own fields of `TRICK` or `ROUND`, if there are any."""
        return ""

    def _hand(self) -> list[Card]:
        return self._tracker.view.hand

    def _table_note(self) -> str:
        return ""

    def hear(self, line: str) -> str | None:
        """Show what the line says. For a prompt, ask for a legal answer."""
        self._tracker.hear(line)
        verb, words, fields = parse_notice(line)
        view = self._tracker.view
        if verb in self._rules.optional_prompts:
            return self._answer_opening(fields["legal"].split(","))
        if verb in ("LEAD", "FOLLOW"):
            return self._ask()
        if verb == "GAME":
            self._names = [printable(name, 40) for name in [*fields["players"].split(","), "", "", ""][:4]]
            self._names[view.seat] = "you"
            self._introduce()
            print("Type a card, such as Td. Those in [brackets] are legal. Type quit to leave.")
        elif verb in self._rules.opening_verbs:
            self._tell_opening(verb, words)
        elif verb == "TRICK":
            trick = view.tricks[-1]
            points = f", with {trick.points} point{'s' * (trick.points != 1)}" if trick.points else ""
            print(f"{self._played(trick.leader, trick.in_order)}  -> to {self._names[trick.winner]}{points}")
            if remark := self._remark(fields):
                print(remark.strip())
        elif verb == "ROUND":
            totals = [f"{name} {view.totals[seat]}" for seat, name in side_names(self._names, self._rules).items()]
            print(f"\n{self._remark(fields)}Totals: {', '.join(totals)}")
        elif verb == "END":
            winners = [
                name for name, place in zip(self._names, fields["places"].split(","), strict=False) if place == "1"
            ]
            print(f"The game is over. First place: {' and '.join(winners)}.")
        elif verb == "FAULT":
            print(f"Your time ran out, and the dealer chose {printable(fields.get('played', ''), 4)} for you.")
        elif verb == "BYE" and words[1]:
            print(printable(words[1]))
        return None

    def _ask(self) -> Card:
        view = self._tracker.view
        legal = view.legal()
        print(f"\n  table: {self._played(view.seat - len(view.trick), view.trick) or 'your lead'}{self._table_note()}")
        shown = [f"[{self._show([card])}]" if card in legal else f" {self._show([card])} " for card in self._hand()]
        print("  hand: ", "".join(shown))
        while True:
            typed = "".join(read_typed(f"  your card{f' (Enter for {legal[0]})' if len(legal) == 1 else ''}: ").split())
            card = legal[0] if not typed and len(legal) == 1 else read_card(typed)
            if card is not None and card in legal:
                return card
            print(
                f"  {self._objection(card)}. Choose from {self._show(each for each in self._hand() if each in legal)}"
            )

    def _objection(self, card: Card | None) -> str:
        view = self._tracker.view
        rule = str(view.broken_rule(card))
        if rule == "follow-suit":
            return f"you must follow {SUIT_NAMES[view.trick[0].suit]}"
        return self._rules.reasons[rule]

    def _played(self, leader: int, cards: Iterable[Card]) -> str:
        return ", ".join(f"{self._names[(leader + at) % 4]} {self._show([card])}" for at, card in enumerate(cards))


def read_typed(question: str) -> str:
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
