"""What `arena show` says of a round of Belote, around its tricks."""

from collections.abc import Iterator

from arena.belote.rules import BELOTE
from arena.cards import NAMES, SUIT_NAMES, SUITS
from arena.games.belote.bidding import WORDS
from arena.games.belote.round import BeloteRound
from arena.games.interface import Round
from arena.records.game import Game
from arena.workbench.wording import Show, seat_names

OUTCOMES = {
    "made": "the contract is made",
    "failed": "the contract fails",
    "capot": "capot: one side took every trick",
    "passed": "nobody took",
}


def opening_lines(game: Game, state: Round, show: Show) -> Iterator[str]:
    assert isinstance(state, BeloteRound)
    names, bidders = seat_names(game), [(state.first + at) % 4 for at in range(len(state.bids))]
    said = [
        f"{names[seat]} {SUIT_NAMES.get(WORDS[bid], 'pass')}" for seat, bid in zip(bidders, state.bids, strict=True)
    ]
    yield ""
    yield f"  turned  {show([NAMES[state.turned]])}"
    yield from (f"  bids    {', '.join(said[start : start + 4])}" for start in range(0, len(said), 4))
    if unasked := [names[seat] for seat in dict.fromkeys(bidders) if "BID" not in game.seats[seat].answers]:
        yield f"          (the dealer's choice for {' and '.join(unasked)})"
    if state.taker is not None:
        yield f"  trumps  {SUIT_NAMES[SUITS[state.trump]]}, taken by {names[state.taker]}"


def remark(game: Game, state: Round) -> str:
    assert isinstance(state, BeloteRound)
    belote = f"; {seat_names(game)[state.belote[0]]} had belote (+{BELOTE})" if state.belote else ""
    return f"; {OUTCOMES[str(state.outcome()['outcome'])]}{belote}"
