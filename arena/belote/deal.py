"""One deal: who takes each trick, what each player has shown, and the score."""

from arena.belote import early, evidence
from arena.belote.errors import BeloteError
from arena.belote.rules import LAST_TRICK, ROYALS, TRICKS, VALUES, Trick, final_scores, outcome_of, plus_belote
from arena.cards import SUIT_MASKS

_new = tuple.__new__  # builds a Trick in half the time that its own constructor takes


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
        values = VALUES[trump]
        ruled_out = self._ruled_out.copy()
        leader = seat = winner = self.leader
        led = cards[0] & 3
        best, stronger, points = -1, 0, 0
        for card in cards:
            bit, suit, worth, strength, above = values[card]
            if bit & played:
                raise evidence.played_twice(tricks, cards, leader, seat)
            if bit & ruled_out[seat]:
                raise evidence.ruled_out(tricks, trump, seat, card)
            played |= bit
            points += worth
            if suit == led:
                if strength > best:
                    best, stronger, winner = strength, above, seat
                elif suit == trump:
                    ruled_out[seat] |= stronger
            else:
                ruled_out[seat] |= SUIT_MASKS[led]
                if suit == trump and strength > best:
                    best, stronger, winner = strength, above, seat
                elif (winner ^ seat) & 1:  # an opponent is winning
                    ruled_out[seat] |= stronger if suit == trump else SUIT_MASKS[trump]
            seat = (seat + 1) & 3

        if len(tricks) == TRICKS - 1:
            points += LAST_TRICK
        first, second = self.scores
        scores = (first, second + points) if winner & 1 else (first + points, second)
        trick = _new(Trick, (cards, leader, winner, ruled_out, scores))
        if self._early:
            early.check(tricks, trick, trump, played)
        royals = ROYALS[trump]
        if played & royals == royals and self._played & royals != royals:
            trick = self._with_belote(trick)
        tricks.append(trick)
        self._played, self._ruled_out, self.leader, self.scores = played, ruled_out, winner, trick.scores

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
        royals = ROYALS[self.trump]
        seat, other = [t.seat_of(card) for t in (*self.tricks, trick) for card in t.cards if royals >> card & 1]
        if seat != other:
            return trick
        self.belote = seat
        return trick._replace(scores=plus_belote(*trick.scores, seat))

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
