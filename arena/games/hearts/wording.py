"""Hearts in words."""

from collections.abc import Iterator, Sequence

from arena.core.bots.decisions import Decision
from arena.core.cards import SUIT_NAMES, Card, spell
from arena.core.interface import Round
from arena.core.wording import Show, Wording
from arena.games.hearts.passing import PassingRound, passes_by_seat
from arena.games.hearts.round import HeartsRound
from arena.games.hearts.switches import QUEEN, moon_shooter, receiver


class HeartsWording(Wording):
    """It speaks of the pass, the queen and the moon."""

    does, did = "passes", "the pass: gave"
    mistake = "illegal card: it passed"
    cure = "pass cards that you still hold, which on the wire is one card for each PASS, from its legal="

    def opening_lines(self, state: Round, names: Sequence[str], asked: Sequence[bool], show: Show) -> Iterator[str]:
        if isinstance(state, PassingRound):
            yield ""
            for seat, given in enumerate(passes_by_seat(state.passes)):
                to, by_dealer = names[receiver(seat, state.seats_on)], " (the dealer's choice)" * (not asked[seat])
                yield f"  {names[seat]:<{max(map(len, names))}}  passes {show(spell(given))} to {to}{by_dealer}"

    def remark(self, state: Round, names: Sequence[str]) -> str:
        shooter = state.outcome()["moon"]
        return f"; {names[shooter]} shot the moon" if isinstance(shooter, int) else ""

    def habit(self, decision: Decision) -> str:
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

    def events(self, state: Round, seat: int) -> dict[str, bool]:
        assert isinstance(state, HeartsRound)
        shooter = moon_shooter(state.taken)
        return {
            "queens_taken": bool(state.taken[seat] & QUEEN) and shooter != seat,
            "moons_allowed": shooter not in (None, seat),
            "moons_shot": shooter == seat,
        }
