"""The dealer's round behind a face that checks what it is given, and speaks in the wire's words."""

from collections.abc import Iterable
from functools import lru_cache
from random import Random

from arena.core import interface
from arena.core.cards import CARDS, DECK, NUMBERS, Card, cards_in
from arena.core.errors import ArenaError
from arena.core.interface import Rules
from arena.core.registry import read_rules

FIRST_GAME = "match/0"
"""The label of the deals and seeds of a match's first game. With it, a seed deals the same here as in `arena match`."""
_FIRST_BID = 1 << len(DECK)
_read_rules = lru_cache(read_rules)


class Round:
    """One round, with all four hands, to play on in any way. Get one from `Round.deal` or a player's `sample`."""

    __slots__ = ("_rules", "_state")
    _rules: Rules
    _state: interface.Round

    def __init__(self) -> None:
        raise TypeError("make a Round with Round.deal(...), or in a player with self.sample()")

    @staticmethod
    def deal(rules: str = "plain", seed: int | str | None = None, number: int = 1) -> "Round":
        """Round `number` of the game that this seed deals, or with no seed a fresh one.

        The number decides where Hearts' cards are passed, and who bids first in Belote.
        """
        if not isinstance(number, int) or number < 1:
            raise ValueError(f"number is {number!r}; rounds are counted from 1")
        from arena.core import deals  # its hashlib would slow the start of every bot

        named = rules_named(rules)
        return checked(named, named.start(deals.deal(deals.new_secret(seed), FIRST_GAME, number, named.deck), number))

    @property
    def turn(self) -> int:
        """The seat that is to pass, bid or play."""
        return self._state.turn

    @property
    def legal(self) -> list[str]:
        """What that seat may do: cards, sorted as a hand is, or bids. A pass is three turns, of a card each."""
        legal = self._state.legal
        if legal >= _FIRST_BID:
            return self._rules.bids_in(legal)
        return cards_in(legal)  # type: ignore[return-value]

    @property
    def over(self) -> bool:
        return not self._state.legal

    @property
    def hands(self) -> list[list[Card]]:
        """What each seat still holds."""
        return [cards_in(hand) for hand in self._state.hands]

    @property
    def trick(self) -> list[Card]:
        """The open trick, in the order played."""
        return [DECK[card] for card in self._state.trick]

    @property
    def trump(self) -> str | None:
        """The trump suit, once a seat has taken in Belote."""
        return self._state.contract().get("trump")

    @property
    def taker(self) -> int | None:
        """The seat that took."""
        return self._state.contract().get("taker")

    @property
    def turned(self) -> Card | None:
        """Belote's turned card."""
        return CARDS.get(self._state.contract().get("turned", ""))

    @property
    def points(self) -> list[int]:
        """What each seat scores, once the round is over. Until then, the points in the tricks that its side took."""
        state, sides = self._state, self._rules.sides
        if not state.legal:
            return state.points()
        taken = list(zip(state.leaders[1:], state.trick_points, strict=True))
        return [sum([points for winner, points in taken if sides[winner] == side]) for side in sides]

    def play(self, word: str) -> None:
        """Pass, bid or play for the seat in turn. Raises `ValueError`, naming the rule, if that is not legal."""
        state = self._state
        try:
            action = NUMBERS[word]
        except (KeyError, TypeError):
            action = self._number_of(word)
        if not state.legal >> action & 1:
            raise refusal(self._rules, state, word, action)
        state.play(action)

    def play_out(self, random: Random | None = None) -> list[int]:
        """Finish the round, and return its `points`. Every seat plays as `duck` does or, given a `Random`, by that."""
        state = self._state
        play, duck = state.play, state.duck
        if random is None:
            while state.legal:
                play(duck())
        elif not hasattr(random, "random"):
            raise TypeError(f"play_out takes nothing, for duck, or a Random such as self.random, but not {random!r}")
        else:
            chance = random.random
            while legal := state.legal:
                skipped = int(chance() * legal.bit_count())
                while skipped:
                    legal &= legal - 1
                    skipped -= 1
                play((legal & -legal).bit_length() - 1)
        return state.points()

    def copy(self) -> "Round":
        """Playing on one leaves the other as it was."""
        return checked(self._rules, self._state.copy())

    __copy__ = copy

    def _number_of(self, word: object) -> int:
        if (action := self._rules.read_action(word) if isinstance(word, str) else None) is None:
            raise refusal(self._rules, self._state, word, None)
        return action

    def __repr__(self) -> str:
        hands = " / ".join(" ".join(hand) for hand in self.hands)
        trick = f" to {' '.join(self.trick)}" * bool(self.trick)
        stage = f"seat {self.turn} to {(self._state.optional_prompt or 'play').lower()}{trick}; hands {hands}"
        contract = f", {self.turned} turned" if self.turned else ""
        contract += f", trumps {self.trump} taken by seat {self.taker}" if self.trump else ""
        return f"<Round of {self._rules.title}{contract}: {f'over, points {self.points}' if self.over else stage}>"


def checked(rules: Rules, state: interface.Round) -> Round:
    face = object.__new__(Round)
    face._rules, face._state = rules, state
    return face


def refusal(rules: Rules, state: interface.Round, word: object, action: int | None) -> ValueError:
    """Why the seat in turn may not do this. `action` is `None` for a word that is no action."""
    if not state.legal:
        return ValueError(f"cannot play {word!r}: the round is over")
    rule = str(state.broken_rule(action if action is not None and action < len(rules.words) else None))
    legal = " ".join(checked(rules, state).legal)
    return ValueError(f"seat {state.turn} cannot play {word!r} ({rule}): {rules.reasons[rule]}; legal: {legal}")


def rules_named(name: str | Iterable[str]) -> Rules:
    """As `read_rules`, for a program's argument. It may also be a player's `rules`, a set of switches."""
    try:
        return _read_rules(name if isinstance(name, str) else ",".join(name) or "plain")
    except ArenaError as error:
        raise ValueError(str(error)) from None
    except TypeError:
        raise ValueError(f'rules are named by text, such as "standard" or "belote", not by {name!r}') from None
