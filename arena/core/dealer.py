"""The course of a game: its rounds, its totals, and who is told what. The order of a game's lines is written here."""

from array import array
from collections.abc import Collection, Iterable, Mapping, Sequence
from operator import add
from typing import Any

from arena.core.interface import Notice, Round, RoundRecord, Rules
from arena.core.protocol import notices


class Dealer:
    """Deals one game under any rule set. Whoever drives it chooses each action, and it knows no clock and no fault.

    This tells seat 0 a game of four ducks:

        dealer = Dealer(rules, deals, {0: lines})
        dealer.begin(game_id, players, seeds)
        while dealer.round.legal:
            dealer.play(dealer.round.duck())
        dealer.finish()
    """

    __slots__ = (
        "_actions", "_deals", "_detailed", "_everyone", "_first_number", "_micros", "_outboxes", "records", "round",
        "rounds", "rules", "totals",
    )  # fmt: skip

    def __init__(
        self,
        rules: Rules,
        deals: Iterable[bytes],
        outboxes: Mapping[int, list[str]] | None = None,
        detailed: Collection[int] = (),
        first_number: int = 1,
    ) -> None:
        """Each seat of `outboxes` has its lines appended there, and those in `detailed` are told of every card.

        If the deals run out, the game stops short.
        """
        self.rules = rules
        self.totals = [0, 0, 0, 0]
        self.rounds: list[Round] = []
        """All that have begun. The last is also `round`."""
        self.records: list[RoundRecord] = []
        self._deals, self._outboxes = iter(deals), outboxes or {}
        self._everyone = tuple(self._outboxes.values())
        self._detailed, self._first_number = detailed, first_number
        self._deal()

    @property
    def is_over(self) -> bool:
        return self.rules.is_over(self.totals, len(self.records))

    @property
    def step(self) -> int:
        """Which of its round's actions the next will be, from 1."""
        return len(self._actions) + 1

    def begin(self, game_id: int, players: Sequence[str], seeds: Sequence[int], anonymous: bool = False) -> None:
        """Tell `GAME`, and the first deal. In an `anonymous` game, a bot is told no name but its own."""
        named = self.rules.to_field()
        for seat, seed in enumerate(seeds):
            own = players[seat]
            told = [name if name == own else f"seat:{at}" for at, name in enumerate(players)] if anonymous else players
            self._tell([(seat, notices.game(seat, game_id, told, seed, named))])
        self._tell(self.round.notices())

    def play(self, action: int, micros: int = 0) -> None:
        """Make a legal action for the seat in turn. After a round's last, score it and deal the next."""
        state = self.round
        self._actions.append(action)
        self._micros.append(micros)
        if self._detailed and not state.optional_prompt:
            self.tell_detail(notices.card(state.turn, action))
        if state.play(action):
            if self._outboxes:
                self._tell(state.notices())
            if not state.legal:
                self._score()

    def tell_detail(self, line: str) -> None:
        self._tell((seat, line) for seat in self._detailed)

    def finish(self, forfeits: Collection[int] = ()) -> None:
        """Tell `END`."""
        self._tell([(None, notices.end(self.totals, self.rules.places(self.totals, forfeits), forfeits))])

    def results(self) -> list[dict[str, Any]]:
        """Who won each trick of each round, and its score once it is over, as JSON that any spectator may see."""
        results, totals = [], [0, 0, 0, 0]
        for state in self.rounds:
            taken = zip(state.leaders[1:], state.trick_points, strict=True)
            tricks = [{"winner": winner, "points": points} for winner, points in taken]
            result = {"leader": state.first_leader, "tricks": tricks, **state.highlights()}
            if state.legal:
                result |= {"length": self.rules.tricks, "points": None, "totals": None, "places": None}
            else:
                totals = _added(totals, points := state.points())
                result |= {
                    "length": len(tricks),
                    "points": points,
                    "totals": totals,
                    "places": self.rules.places(totals),
                }
            results.append(result)
        return results

    def _deal(self) -> bool:
        if (deal := next(self._deals, None)) is None:
            return False
        self.round = self.rules.start(deal, len(self.rounds) + self._first_number)
        self.rounds.append(self.round)
        self._actions: list[int] = []
        self._micros: list[int] = []
        return True

    def _score(self) -> None:
        state = self.round
        points = state.points()
        self.records.append(RoundRecord(state.deal, bytes(self._actions), array("I", self._micros), tuple(points)))
        self.totals = _added(self.totals, points)
        dealt = not self.is_over and self._deal()
        if self._outboxes:
            self._tell([(None, notices.round_over(self.totals, points, state.outcome()))])
            self._tell(self.round.notices() if dealt else ())

    def _tell(self, told: Iterable[Notice]) -> None:
        for seat, line in told:
            if seat is None:
                for outbox in self._everyone:
                    outbox.append(line)
            elif seat in self._outboxes:
                self._outboxes[seat].append(line)


def _added(totals: Sequence[int], points: Sequence[int]) -> list[int]:
    return [*map(add, totals, points)]
