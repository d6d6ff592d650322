"""The situations of Belote that `arena check` puts a bot in. Where it matters, a duck takes before the bot can bid."""

from collections.abc import Collection
from random import Random

from arena.core.interface import Rules
from arena.core.situation import Situation, StagedGame
from arena.games.belote.bidding import deal_of
from arena.games.belote.rules import ROUNDS
from arena.games.belote.scoring import DECK, TRICKS


def _deal(seed: int, taker: int, *given: str) -> bytes:
    """From the taker on, each seat gets the cards given for it, and then its share of the rest.

    The taker's sixth card is the one that is turned up.
    """
    hands = [[DECK[card] for card in cards.split()] for cards in (*given, "", "", "", "")[:4]]
    rest = [card for card in DECK.values() if not any(card in hand for hand in hands)]
    Random(seed).shuffle(rest)
    whole = [bytes(hand + [rest.pop() for _ in range(TRICKS - len(hand))]) for hand in hands]
    return deal_of(whole[-taker:] + whole[:-taker], taker)


_TAKES = "8h Qh Ah Ac Kc Kh Qc Jc"
_NO_CLUBS = "7h 9h 7d 8d 9d 7s 8s 9s"
_ALL_TRUMPS = "7h 8h 9h Th Jh Qh Kh Ah"
_TOO_WEAK = "7c 8c 7d 7h 7s 9s", "9c Tc 8d 8h 8s", "Qc 9d Td 9h Ts", "Kc Qd Th Qh Qs"
"""No duck takes with any of these."""


def _taken_at_once(*seeds: int) -> list[bytes]:
    return [_deal(seed, number % 4, _TAKES) for number, seed in enumerate(seeds)]


_OF_PLAY = (
    Situation("a contract taken before its turn, and eight tricks", [StagedGame(3, _taken_at_once(1, 2))]),
    Situation(
        "the duties to trump and to overtrump",
        [StagedGame(2, [_deal(3, 0, _TAKES, "Th Td Jd Qd Ts Js Qs Ks", _NO_CLUBS), _deal(4, 1, _TAKES, _NO_CLUBS)])],
    ),
    Situation(
        "belote and a capot, for its side and against it",
        [StagedGame(2, [_deal(5, 0, _ALL_TRUMPS), _deal(6, 1, _ALL_TRUMPS)])],
    ),
    Situation("a FAULT, where the dealer plays for it", [StagedGame(2, _taken_at_once(7, 8))], faults=1),
)
_OF_THE_BIDDING = (
    Situation("the first bid, and the opening lead", [StagedGame(0, [_deal(9, 1, _TAKES), _deal(10, 1, _TAKES)])]),
    Situation(
        "the second time round, and a round that all pass, with a FAULT for any bid that takes",
        [StagedGame(3, [_deal(11, 0, *_TOO_WEAK), _deal(12, 1, _TAKES)])],
        faults=2,
    ),
    Situation(
        "a whole game, and a second on one connection",
        [StagedGame(0, [_deal(seed, 0) for seed in range(13, 13 + ROUNDS)]), StagedGame(3, _taken_at_once(25))],
    ),
    Situation(
        "verbs and fields that it has never seen",
        [StagedGame(1, [_deal(26, 0, *_TOO_WEAK), _deal(27, 2, _TAKES)])],
        novelties=True,
    ),
)


def groups(rules: Rules, answers: Collection[str]) -> list[list[Situation]]:
    """A bot that does not bid sits through the same ones."""
    return [[situation._replace(rules=rules) for situation in group] for group in (_OF_PLAY, _OF_THE_BIDDING)]
