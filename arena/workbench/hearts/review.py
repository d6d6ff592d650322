"""What `arena review` names and counts in Hearts."""

from arena.cards import SUIT_NAMES, Card
from arena.games.hearts.round import HeartsRound
from arena.games.hearts.switches import QUEEN, moon_shooter
from arena.games.interface import Round
from arena.shark.decisions import Decision


def habit(decision: Decision) -> str:
    played, preferred = set(decision.played), set(decision.preferred)
    if "Qs" in preferred - played:
        return "keeping Qs"
    if "Qs" in played - preferred:
        return "giving up Qs"
    if decision.kind == "pass":
        given, better_given = (sum(Card(card).rank for card in cards) for cards in (played, preferred))
        return "keeping high cards" if given < better_given else "giving up the wrong cards"
    card, better = Card(decision.played[0]), Card(decision.preferred[0])
    if card.suit != better.suit:
        return f"keeping {SUIT_NAMES[better.suit]} back"
    return "playing too high" if card > better else "playing too low"


def events(state: Round, seat: int) -> dict[str, bool]:
    assert isinstance(state, HeartsRound)
    shooter = moon_shooter(state.taken)
    return {
        "queens_taken": bool(state.taken[seat] & QUEEN) and shooter != seat,
        "moons_allowed": shooter not in (None, seat),
        "moons_shot": shooter == seat,
    }
