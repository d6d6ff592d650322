"""The class that Belote bots are written on."""

from collections.abc import Iterable

from arena.core.bots.player import BasePlayer, bookkeeping
from arena.core.cards import CARDS, SUITS, Card, cards_in, mask_of, read_card
from arena.core.errors import ArenaError
from arena.games.belote.bidding import WORDS
from arena.games.belote.duck import duck_bid
from arena.games.belote.scoring import DECK, points_of, winning_place
from arena.games.belote.view import BeloteView


class BelotePlayer(BasePlayer):
    """A Belote bot. One is made for each game. By default it bids as `duck` does, and plays its lowest legal card.

    This one takes any suit of which it holds the jack:

        class Bold(BelotePlayer):
            def bid(self, legal):
                return next((suit for suit in legal if "J" + suit in self.hand), "pass")
    """

    _arena_rules = "belote"
    _arena_view: BeloteView

    @classmethod
    def _arena_new_view(cls, seat: int, rules: str) -> BeloteView:
        if rules != cls._arena_rules:
            from arena.core.registry import RULE_SETS

            game = RULE_SETS[rules].game if rules in RULE_SETS else "another"
            cure = 'ask for --rules belote, or in Python rules="belote"'
            raise ArenaError(f"{cls.__name__} is a BelotePlayer, but this game is {game}; {cure}")
        return BeloteView(seat)

    @classmethod
    def _arena_answers(cls) -> tuple[str, ...]:
        return ("BID",)

    def _arena_answer(self, legal: list[str]) -> str:
        answer: object = self.bid(legal)
        if not (isinstance(answer, str) and answer.lower() in ("pass", *SUITS)):
            cure = 'it must return one word of `legal`: "pass", or a suit such as "h"'
            raise TypeError(f"{type(self).__name__}.bid returned {answer!r}; {cure}")
        return answer.lower()

    def bid(self, legal: list[str]) -> str:
        """Return one word of `legal`: "pass", or a suit such as "h" to take with it as trumps."""
        view = self._arena_view
        cards = mask_of(_numbers([*view.hand, str(view.turned)]))
        return WORDS[duck_bid(cards, mask_of(map(WORDS.index, legal)))]

    def worth(self, card: str, trump: str | None = None) -> int:
        """A card's points, with this round's trumps or with `trump`. (`Card.points` is for Hearts.)"""
        return points_of(_numbers([card])[0], self._arena_trump(trump))

    def winning_card(self, trick: Iterable[str], trump: str | None = None) -> Card:
        """The card that is winning these, which are in the order played."""
        if not (numbers := _numbers(trick)):
            raise ValueError("winning_card needs at least one card; an empty trick has no winner")
        return CARDS[WORDS[numbers[winning_place(numbers, self._arena_trump(trump))]]]

    def _arena_trump(self, trump: str | None) -> int:
        if (suit := trump or self._arena_view.trump) not in list(SUITS):
            raise ValueError(f'trumps are {suit!r}; until a seat has taken, give a suit, as in trump="h"')
        return SUITS.index(str(suit))

    @bookkeeping
    def partner(self) -> int:
        """The seat opposite mine."""
        return self._arena_view.seat ^ 2

    @bookkeeping
    def turned(self) -> Card | None:
        """The card that was turned up in this round. The taker gets it."""
        return self._arena_view.turned

    @bookkeeping
    def turned_holder(self) -> int | None:
        """The seat that holds the turned card: `None` until one has taken, and again once the card is played."""
        return self._arena_view.turned_holder()

    @bookkeeping
    def bids(self) -> list[tuple[int, str]]:
        """This round's bids so far, each a seat and its word."""
        return list(self._arena_view.bids)

    @bookkeeping
    def trump(self) -> str | None:
        """The trump suit, such as "h", or `None` until a seat has taken."""
        return self._arena_view.trump

    @bookkeeping
    def taker(self) -> int | None:
        """The seat that took, or `None` until one has."""
        return self._arena_view.taker

    @bookkeeping
    def lacks(self) -> list[set[Card]]:
        """For each seat, the cards that its play has shown it does not hold: by not following, trumping or beating."""
        return [set(cards_in(cards)) for cards in self._arena_view.lacking()]

    @bookkeeping
    def points(self) -> list[int]:
        """For each seat, the points that its side has taken this round, with any belote."""
        return list(self._arena_view.points)


def belote_cards(words: Iterable[str]) -> list[Card]:
    cards = []
    for word in words:
        if (card := read_card(str(word))) not in DECK:
            raise ValueError(f"Belote has no card {word!r}; write a rank from 789TJQKA and a suit from cdhs, as in Td")
        cards.append(CARDS[card])
    return cards


def _numbers(cards: Iterable[str]) -> list[int]:
    return [DECK[card] for card in belote_cards(cards)]
