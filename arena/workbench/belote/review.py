"""What `arena review` names and counts in Belote."""

from arena.belote.rules import strength_of
from arena.cards import NUMBERS, SUITS
from arena.games.belote.round import BeloteRound
from arena.games.interface import Round
from arena.shark.decisions import Decision


def habit(decision: Decision) -> str:
    (played,), (preferred,) = decision.played, decision.preferred
    if decision.kind == "bid":
        if "pass" in (played, preferred):
            return "passing a strong hand" if played == "pass" else "taking with a weak hand"
        return "naming the wrong suit"
    trump = decision.arguments["trump"]
    if (played[1] == trump) != (preferred[1] == trump):
        return "playing a trump" if played[1] == trump else "keeping trumps back"
    strength, better = (strength_of(NUMBERS[card], SUITS.index(trump)) for card in (played, preferred))
    return "playing too high" if strength > better else "playing too low" if strength < better else "choosing a suit"


def events(state: Round, seat: int) -> dict[str, bool]:
    assert isinstance(state, BeloteRound)
    took, points = state.taker in (seat, seat ^ 2), state.points()
    behind = points[seat] < points[seat ^ 1]
    return {
        "contracts_taken": took,
        "contracts_failed": took and behind,
        "capots_allowed": behind and state.outcome()["outcome"] == "capot",
    }
