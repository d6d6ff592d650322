"""A coach: what each of a seat's decisions cost, judged from the lines that the seat was told and nothing else."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from random import Random
from statistics import fmean, stdev
from typing import TYPE_CHECKING

from arena.cards import CARDS, Card
from arena.client import Player
from arena.client.driver import Driver
from arena.errors import ArenaError
from arena.games.hearts.view import View
from arena.protocol import notices
from arena.shark import load

if TYPE_CHECKING:
    from arena.shark.thinking import Opponents

_SIMULATIONS = 8000
_DEALS_FOR_A_PLAN = 300
_BATCHES, _DEALS_A_BATCH = 16, 200
_STUDENT_95 = 2.131
"""Student's t, for one degree of freedom fewer than there are batches."""


@dataclass(frozen=True)
class Decision:
    """A move at which `shark` would have played another card."""

    round: int
    trick: int
    """Counted from 1, as rounds are."""
    position: str
    played: Card
    preferred: Card
    cost: float
    """The points that the played card is expected to lose. One's own moon counts as -13, and another's as 13."""
    margin: float
    """Half the width of the 95% interval for `cost`."""


def review(lines: Iterable[str], announce: Callable[[str], None]) -> list[Decision]:
    """The decisions that lost points in the game that these lines told to one seat, costliest first."""
    load("shark", announce)
    from arena.shark.thinking import Opponents

    driver = Driver(Player)
    opponents = Opponents(0)
    decisions: list[Decision] = []
    chose = False
    for line in lines:
        verb, words, _ = notices.parse(line)
        view = driver.view
        if verb == "TRICK" and chose and len(words) == 4 and words[view.seat] in view.legal():
            try:
                decision = _judge(view, opponents, CARDS[words[view.seat]])
            except ValueError as error:
                raise ArenaError(f"cannot review round {view.round}, whose lines are not a legal game") from error
            decisions += [decision] if decision else []
        driver.hear(line)
        if verb == "GAME":
            opponents = Opponents(driver.view.seat)
        elif verb == "ROUND":
            opponents.study(view.tricks)
        if verb in notices.PROMPTS or verb in notices.GAME_VERBS:
            chose = verb in notices.PROMPTS
    return sorted(decisions, key=lambda decision: -decision.cost)


def _judge(view: View, opponents: "Opponents", played: Card) -> Decision | None:
    """One set of deals picks the card, and fresh ones price it: a card picked for its luck would seem too good."""
    from arena.shark.thinking import Search

    if len(view.legal()) == 1:
        return None
    random = Random(view.round * 13 + len(view.tricks))

    def search() -> Search:
        return Search(view, opponents, random.getrandbits(62))

    first = search()
    preferred = first.race(_SIMULATIONS)
    if preferred == played or _are_alike(view, played, preferred):
        return None
    plans = sorted({plan for _, plan in first.options})
    options = [(card, plan) for card in (played, preferred) for plan in plans]
    if len(plans) > 1:
        losses = dict(zip(options, search().measure(options, _DEALS_FOR_A_PLAN), strict=True))
        options = [min(half, key=losses.__getitem__) for half in (options[:2], options[2:])]
    batches = [search().measure(options, _DEALS_A_BATCH) for _ in range(_BATCHES)]
    costs = [of_played - of_preferred for of_played, of_preferred in batches]
    if fmean(costs) <= 0:
        return None
    margin = _STUDENT_95 * stdev(costs) / _BATCHES**0.5
    return Decision(view.round, len(view.tricks) + 1, view.describe(), played, preferred, fmean(costs), margin)


def _are_alike(view: View, first: Card, second: Card) -> bool:
    """Whether two cards cost the same, and no card that still matters lies between them."""
    harmless = {*view.hand, *(card for trick in view.tricks for card in trick.cards)}
    low, high = sorted((first, second))
    between = {card for card in CARDS.values() if card.suit == low.suit and low < card < high}
    return first.suit == second.suit and first.points == second.points and between <= harmless
