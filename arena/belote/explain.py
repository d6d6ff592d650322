"""Why a score line is what it is, told by the rule that another program's line seems to break."""

from collections.abc import Sequence

from arena.belote.deal import Deal
from arena.belote.trick import Trick
from arena.core.cards import NAMES
from arena.games.belote.scoring import (
    ALL_POINTS,
    BELOTE,
    CAPOT,
    LAST_TRICK,
    PLAIN_POINTS,
    ROYALS,
    SUIT_WORDS,
    TRUMP_POINTS,
    points_of,
    suit_of,
    trick_points,
)


def score_line(deal: Deal, theirs: Sequence[int]) -> str:
    """The rule behind the line of the latest trick. `theirs` is the other program's three numbers."""
    trick = deal.tricks[-1]
    before = deal.tricks[-2].scores if len(deal.tricks) > 1 else (0, 0)
    points = trick_points(trick.cards, deal.trump, len(deal.tricks))
    belote = sum(trick.scores) - sum(before) > points
    royal = any(ROYALS[deal.trump] >> card & 1 for card in trick.cards)
    gaps = {abs(ours - their) for ours, their in zip(trick.scores, theirs, strict=False)} - {0}
    if theirs[2] != trick.winner + 1:
        return _winner(trick, deal.trump)
    if gaps == {BELOTE} and (belote or royal):
        return _belote(deal, belote)
    if gaps == {LAST_TRICK} and deal.complete:
        return f"the last trick is worth {LAST_TRICK} more, shown in its own line. {_points(deal, points)}"
    if deal.complete and tuple(theirs[:2]) == deal.final():
        return f"the eighth line holds running scores, and the final scores come after it. {_points(deal, points)}"
    if sum(theirs[:2]) == sum(trick.scores):
        rule = "a trick's points go to the team that takes it; players 1 and 3 are team 1, which is written first"
    else:
        rule = f"the scores are running totals, and {SUIT_WORDS[deal.trump]} are trumps, in which J is 20 and 9 is 14"
    return f"{rule}. {_points(deal, points)}" + (f" Also, {_belote(deal, True)}" if belote else "")


def final_line(deal: Deal) -> str:
    """The rule behind the final scores."""
    outcome, taker = deal.outcome(), deal.contract + 1
    own, other = deal.scores[deal.contract], deal.scores[1 - deal.contract]
    standing = f"team {taker} holds the contract and has {own} against {other}, belote counted"
    if outcome == "capot":
        rule = (
            f"team {deal.leader % 2 + 1} took all eight tricks (capot), so it scores {CAPOT} and the other team 0, "
            "whichever held the contract."
        )
    elif outcome == "failed":
        rule = f"{standing}. The contract fails, so it scores 0 and the other team {ALL_POINTS}."
    elif own == other:
        rule = f"{standing}. In a tie each team keeps its points."
    else:
        rule = f"{standing}. The contract is made and each team took a trick, so each keeps its points."
    if deal.belote is not None:
        rule += f" Team {deal.belote % 2 + 1} keeps its {BELOTE} for belote whatever happens."
    return rule


def _winner(trick: Trick, trump: int) -> str:
    card = trick.card_of(trick.winner)
    if suit_of(card) == trump:
        rule, order = f"the highest trump takes the trick, and {SUIT_WORDS[trump]}", TRUMP_POINTS
    else:
        rule, order = "without a trump the highest card of the led suit takes the trick, and plain suits", PLAIN_POINTS
    return (
        f"{rule} rank {' '.join(reversed(order))}. Player {trick.leader + 1} led, "
        f"so player {trick.winner + 1} wins with {NAMES[card]} and leads next."
    )


def _points(deal: Deal, points: int) -> str:
    trick = deal.tricks[-1]
    parts = [f"{NAMES[card]} {points_of(card, deal.trump)}" for card in trick.cards]
    parts += [f"last trick {LAST_TRICK}"] * deal.complete
    return f"Player {trick.winner + 1} takes {' + '.join(parts)} = {points} for team {trick.winner % 2 + 1}."


def _belote(deal: Deal, now: bool) -> str:
    rule = (
        f"belote is {BELOTE} for the team of one player who plays both the king and the queen of trumps, "
        "in the line where the second falls, whoever takes the trick."
    )
    if now and deal.belote is not None:
        return f"{rule} Player {deal.belote + 1} plays the second here, so team {deal.belote % 2 + 1} gains it."
    return f"{rule} No player has played both."
