"""Rounds as the referee's input: those that were played here, and made-up ones for marking a score tracker."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, cycle, islice
from random import Random

from arena.belote import BeloteError, Referee
from arena.belote.scoring import standard_report
from arena.core.cards import SUITS, numbers_in
from arena.core.interface import Round, Rules
from arena.games.belote.bidding import FIRST_SUIT, PASS
from arena.games.belote.round import BeloteRound
from arena.games.belote.rules import Belote
from arena.games.belote.scoring import DECK, belote_holder, written

OUTCOMES = ("made", "failed", "capot", "made with belote", "failed with belote", "capot with belote")
RARE_OUTCOMES = ("tie", "capot by the defence")
MISPLAYS = {"revoke": "follow-suit", "no-trump": "must-trump", "overtrump": "must-overtrump", "duplicate": ""}
"""Each of the referee's kinds, with the dealer's rule that is broken to plant it."""
KINDS = (*OUTCOMES, *RARE_OUTCOMES, *MISPLAYS)


def deal_lines(state: BeloteRound) -> list[str]:
    """The header and the tricks of a round that was taken. Its first leader is player 1."""
    assert state.taker is not None
    tricks = [written(state.plays[start : start + 4]) for start in range(0, len(state.plays), 4)]
    return [f"{SUITS[state.trump]} {(state.taker - state.first) % 2 + 1}", *tricks]


def is_belote(rules: Rules) -> bool:
    return isinstance(rules, Belote)


def played_deals(rounds: Iterable[Round]) -> list[list[str]]:
    """A round in which nobody took has no deal for the referee."""
    return [deal_lines(state) for state in rounds if isinstance(state, BeloteRound) and state.plays]


def print_deals(deals: Iterable[list[str]]) -> None:
    """In the exact spelling, with LF on Windows too."""
    report = standard_report()
    for lines in deals:
        report.write("\n".join([*lines, ""]))
        report.flush()


def made_up_deals(number: int, seed: str) -> Iterator[list[str]]:
    """The `KINDS` in turn. A deal with a misplay ends at the trick that proves it."""
    for at, kind in enumerate(islice(cycle(KINDS), number)):
        random = Random(f"{seed}/{at}")
        attempts = (_with_misplay(kind, random) if kind in MISPLAYS else _with_outcome(kind, random) for _ in count())
        yield next(filter(None, attempts))


def _taken(random: Random) -> BeloteRound:
    """Only `Random.random` is sure to give the same numbers in every Python, so all is drawn from that."""
    state = BeloteRound(bytes(sorted(DECK.values(), key=lambda _: random.random())), 1)
    for _ in range(_any_of(range(4), random)):
        state.play(PASS)
    state.play(FIRST_SUIT + state.trump)
    return state


def _any_of(choices: Sequence[int], random: Random) -> int:
    return choices[int(random.random() * len(choices))]


def _with_outcome(kind: str, random: Random) -> list[str] | None:
    state = _taken(random)
    if (belote_holder(state.hands, state.trump) is not None) != kind.endswith("belote"):
        return None
    while state.legal:
        state.play(_any_of(numbers_in(state.legal), random))
    found, points = state.outcome()["outcome"], state.points()
    if points[0] == points[1]:
        found = "tie"
    elif found == "capot" and state.turn & 1 != (state.taker or 0) & 1:
        found = "capot by the defence"
    return deal_lines(state) if found == kind.removesuffix(" with belote") else None


def _with_misplay(kind: str, random: Random) -> list[str] | None:
    state, moment, is_planted = _taken(random), _any_of(range(1, 24), random), False
    while state.legal:
        choices = numbers_in(state.legal)
        if not is_planted and len(state.plays) >= moment:
            wrong = [card for card in numbers_in(state.hands[state.turn]) if state.broken_rule(card) == MISPLAYS[kind]]
            choices, is_planted = wrong or choices, bool(wrong)
        state.play(_any_of(choices, random))
    if kind == "duplicate":
        state.plays[moment] = state.plays[_any_of(range(moment), random)]
    lines = deal_lines(state)
    referee = Referee(lines[0][0], int(lines[0][-1]))
    for number, trick in enumerate(lines[1:], 1):
        try:
            referee.play(trick)
        except BeloteError as error:
            return lines[: number + 1] if error.kind == kind else None
    return None
