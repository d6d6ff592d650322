"""One deal: who takes each trick, what each player has shown, and the score."""

from arena.belote import early, evidence
from arena.belote.errors import BeloteError
from arena.belote.trick import Trick
from arena.games.belote.duties import shown_lacking
from arena.games.belote.scoring import (
    LAST_TRICK,
    ROYALS,
    TRICKS,
    belote_holder,
    final_scores,
    outcome_of,
    plus_belote,
    points_of,
    winning_place,
)

_new = tuple.__new__  # builds a Trick in half the time that its own constructor takes


class _Standing(dict[int, tuple[int, int, int, bool, "_Standing"]]):
    """What the rules say of each card that may be added to an open trick. Each is asked once, and then looked up.

    That is its bit, its points, the cards that it shows its player to lack, whether it wins, and the next standing.
    """

    def __init__(self, trick: tuple[int, ...], trump: int, alike: dict[object, "_Standing"]) -> None:
        self._trick, self._trump, self._alike = trick, trump, alike

    def __missing__(self, card: int) -> tuple[int, int, int, bool, "_Standing"]:
        before, trick, trump = self._trick, (*self._trick, card), self._trump
        place = winning_place(trick, trump)
        key = trick[0] & 3, trick[place], len(trick) - place  # all that the duties and the winner hang on
        after = self._alike.setdefault(key, _Standing(trick, trump, self._alike))
        self[card] = 1 << card, points_of(card, trump), shown_lacking(card, before, trump), place == len(before), after
        return self[card]


_LEADS = [_Standing((), trump, {}) for trump in range(4)]


class Deal:
    """Suits, seats and teams count from 0. A trick that is refused leaves the deal as it was."""

    __slots__ = ("_early", "_played", "_ruled_out", "belote", "contract", "leader", "scores", "tricks", "trump")

    def __init__(self, trump: int, contract: int, *, early: bool = False) -> None:
        self.trump = trump
        self.contract = contract
        self.tricks: list[Trick] = []
        self.leader = 0
        self.scores = (0, 0)
        self.belote: int | None = None
        """The seat that has played both the king and the queen of trumps."""
        self._early = early
        self._played = 0
        self._ruled_out = [0, 0, 0, 0]

    def play(self, cards: tuple[int, ...]) -> None:
        """Take four cards of the deck, in the order played. Raises `BeloteError` when they prove a misplay."""
        trump, tricks, played = self.trump, self.tricks, self._played
        standing, lacking = _LEADS[trump], self._ruled_out.copy()
        leader = seat = winner = self.leader
        points, royals = LAST_TRICK * (len(tricks) == TRICKS - 1), ROYALS[trump]
        for card in cards:
            bit, worth, shown, wins, standing = standing[card]
            if bit & played:
                raise evidence.played_twice(tricks, cards, leader, seat)
            if bit & lacking[seat]:
                raise evidence.ruled_out(tricks, trump, seat, card)
            played |= bit
            points += worth
            if shown:
                lacking[seat] |= shown
            if wins:
                winner = seat
            seat = (seat + 1) & 3
        first, second = self.scores
        scores = (first, second + points) if winner & 1 else (first + points, second)
        trick = _new(Trick, (cards, leader, winner, lacking, scores))
        if self._early:
            early.check(tricks, trick, trump, played)
        if played & royals == royals != self._played & royals:
            trick = self._with_belote(trick)
        tricks.append(trick)
        self._played, self._ruled_out, self.leader, self.scores = played, lacking, winner, trick.scores

    def misplays(self, cards: tuple[int, ...]) -> list[BeloteError]:
        """Every card of a refused trick that proves its player at fault. `play` raises the first."""
        found, played = [], self._played
        for place, card in enumerate(cards):
            seat = (self.leader + place) & 3
            if played >> card & 1:
                found.append(evidence.played_twice(self.tricks, cards, self.leader, seat))
            elif self._ruled_out[seat] >> card & 1:
                found.append(evidence.ruled_out(self.tricks, self.trump, seat, card))
            played |= 1 << card
        return found

    def _with_belote(self, trick: Trick) -> Trick:
        """The trick in which the second of the king and queen of trumps falls, with the bonus if it is due."""
        royals, played = ROYALS[self.trump], [0, 0, 0, 0]
        for each in (*self.tricks, trick):
            for card in each.cards:
                if royals >> card & 1:
                    played[each.seat_of(card)] |= 1 << card
        self.belote = belote_holder(played, self.trump)
        return trick if self.belote is None else trick._replace(scores=plus_belote(*trick.scores, self.belote))

    @property
    def complete(self) -> bool:
        return len(self.tricks) == TRICKS

    def outcome(self) -> str:
        """Of a complete deal."""
        return outcome_of(self.scores, self.contract, (trick.winner & 1 for trick in self.tricks))

    def final(self) -> tuple[int, int]:
        """The final scores of a complete deal."""
        return final_scores(self.outcome(), self.scores, self.contract, self.leader & 1, self.belote)

    def lines(self) -> str:
        """The output that the latest trick earns: its score line, and after the eighth the final line."""
        first, second = self.scores
        line = f"{first} {second} {self.leader + 1}\n"
        if len(self.tricks) < TRICKS:
            return line
        first, second = self.final()
        return f"{line}{first} {second}\n"
