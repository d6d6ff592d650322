"""Belote in words."""

from collections.abc import Iterator, Sequence

from arena.core.bots.decisions import Decision
from arena.core.cards import NAMES, NUMBERS, SUIT_NAMES, SUITS
from arena.core.interface import Round
from arena.core.wording import Show, Wording
from arena.games.belote.bidding import WORDS
from arena.games.belote.round import BeloteRound
from arena.games.belote.scoring import BELOTE, strength_of

OUTCOMES = {
    "made": "the contract is made",
    "failed": "the contract fails",
    "capot": "capot: one side took every trick",
    "passed": "nobody took",
}


class BeloteWording(Wording):
    """It speaks of the bids, the contract and trumps."""

    does, did = "bids", "bid"
    mistake = "illegal bid: it said"
    to_improve = "functions to improve are `bid` and"

    def opening_lines(self, state: Round, names: Sequence[str], asked: Sequence[bool], show: Show) -> Iterator[str]:
        assert isinstance(state, BeloteRound)
        bids = [((state.first + at) % 4, SUIT_NAMES.get(WORDS[bid], "pass")) for at, bid in enumerate(state.bids)]
        said = [f"{names[seat]} {word}" for seat, word in bids]
        yield ""
        yield f"  turned  {show([NAMES[state.turned]])}"
        yield from (f"  bids    {', '.join(said[start : start + 4])}" for start in range(0, len(said), 4))
        if unasked := [names[seat] for seat in dict(bids) if not asked[seat]]:
            yield f"          (the dealer's choice for {' and '.join(unasked)})"
        if state.taker is not None:
            yield f"  trumps  {SUIT_NAMES[SUITS[state.trump]]}, taken by {names[state.taker]}"

    def remark(self, state: Round, names: Sequence[str]) -> str:
        assert isinstance(state, BeloteRound)
        belote = f"; {names[state.belote[0]]} had belote (+{BELOTE})" if state.belote else ""
        return f"; {OUTCOMES[str(state.outcome()['outcome'])]}{belote}"

    def habit(self, decision: Decision) -> str:
        (played,), (preferred,) = decision.played, decision.preferred
        if decision.kind == "bid":
            if "pass" in (played, preferred):
                return "passing a strong hand" if played == "pass" else "taking with a weak hand"
            return "naming the wrong suit"
        trump = decision.arguments["trump"]
        if (played[1] == trump) != (preferred[1] == trump):
            return "playing a trump" if played[1] == trump else "keeping trumps back"
        strength, better = (strength_of(NUMBERS[card], SUITS.index(trump)) for card in (played, preferred))
        return "choosing a suit" if strength == better else f"playing too {'high' if strength > better else 'low'}"

    def events(self, state: Round, seat: int) -> dict[str, bool]:
        assert isinstance(state, BeloteRound)
        took, points = state.taker in (seat, seat ^ 2), state.points()
        behind = points[seat] < points[seat ^ 1]
        return {
            "contracts_taken": took,
            "contracts_failed": took and behind,
            "capots_allowed": behind and state.outcome()["outcome"] == "capot",
        }
