"""The situations of Hearts that `arena check` puts a bot in. Each deal forces its own, whatever the bot plays."""

from collections.abc import Collection
from random import Random

from arena.core.cards import NUMBERS, RANKS
from arena.core.interface import Rules
from arena.core.registry import read_rules
from arena.core.situation import Situation, StagedGame


def _deal(seed: int, *given: str) -> bytes:
    """Each seat gets the cards given for it, and then its share of the rest."""
    random = Random(seed)
    hands = [[NUMBERS[card] for card in cards.split()] for cards in (*given, "", "", "", "")[:4]]
    rest = [card for card in range(52) if not any(card in hand for hand in hands)]
    random.shuffle(rest)
    for hand in hands:
        hand += [rest.pop() for _ in range(13 - len(hand))]
        random.shuffle(hand)
    return bytes(card for hand in hands for card in hand)


def _all(suit: str, but: str = "") -> str:
    return " ".join(rank + suit for rank in RANKS if rank not in but)


_NO_CLUBS = "3d 7d Td Ad 4h 9h Jh Kh 2s 6s 9s Qs As"

_OF_PLAY = (
    Situation("the opening lead", [StagedGame(0, [_deal(1, "2c 9c Kc")])]),
    Situation("a void on the first trick", [StagedGame(2, [_deal(2, "", "", _NO_CLUBS)])]),
    Situation(
        "only hearts left to lead, or hearts and the queen",
        [
            StagedGame(
                1,
                [
                    _deal(3, "2c", f"Ac {_all('h', but='7')}", "3c", "4c"),
                    _deal(4, "2c As", f"Ac Qs {_all('h', but='7K')}", "3c 5s", "4c 6s"),
                ],
            )
        ],
    ),
    Situation("a moon, its own and another's", [StagedGame(3, [_deal(5, "", "", "", _all("c")), _deal(6, _all("c"))])]),
    Situation(
        "a second game on one connection",
        [StagedGame(0, [_deal(seed, "", _all("c")) for seed in range(7, 11)]), StagedGame(3, [_deal(11)])],
    ),
    Situation("verbs and fields that it has never seen", [StagedGame(1, [_deal(12), _deal(13)])], novelties=True),
    Situation("a FAULT, where the dealer plays for it", [StagedGame(2, [_deal(14), _deal(15)])], faults=1),
)
_OF_THE_PASS = (
    Situation(
        "a pass in each direction, and a round with none", [StagedGame(2, [_deal(seed) for seed in range(16, 20)])]
    ),
    Situation("a FAULT in a pass", [StagedGame(1, [_deal(20), _deal(21)])], faults=1),
)


def _situations_of_play(rules: Rules) -> list[Situation]:
    """They leave the pass out, since it would undo what their deals force."""
    others = read_rules(",".join(word for word in rules.name.split(",") if word != "pass") or "plain")
    return [situation._replace(rules=others) for situation in _OF_PLAY]


def _situations_of_the_pass(rules: Rules, answers: Collection[str]) -> list[Situation]:
    """A bot that says it passes is held to that under any rules. Any other sits through a pass, if they have one."""
    if "PASS" in answers:
        return [situation._replace(rules=read_rules(f"{rules.name},pass")) for situation in _OF_THE_PASS]
    return [_OF_THE_PASS[0]._replace(rules=rules)] if "PASS" in rules.optional_prompts else []


def groups(rules: Rules, answers: Collection[str]) -> list[list[Situation]]:
    return [_situations_of_play(rules), _situations_of_the_pass(rules, answers)]
