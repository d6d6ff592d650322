"""What a table needs of whoever sits at it."""

from collections.abc import Sequence
from math import inf
from typing import TYPE_CHECKING

from arena.core.interface import Round
from arena.core.protocol import notices
from arena.results.records.game import Clock, SeatRecord

if TYPE_CHECKING:
    from arena.server.table.table import Table


class Seat:
    """One player's lines, turns and bank. One object may play many games, one after another.

    Each kind of seat says how the lines get to its player, in `take_turn` or `ask`, and in `flush`.
    """

    person: str | None = None
    """If it is a person's, their name as it is shown."""
    can_time_out = True
    look_seconds = inf
    """How often `time_used` must be called while its clock runs."""

    def __init__(self, name: str, clock: Clock) -> None:
        """A field that is first set later would slow every lookup on a seat in CPython 3.11."""
        self.name = name
        self.answers: Sequence[str] = ()
        """The optional prompts that it has asked for."""
        self.detailed = False
        """It has asked for each card as it is played, and for why a card is barred."""
        self.ms, self._full_bank = clock
        self.turn = self.bank = self._first_turn = 0
        self._overtime: list[tuple[int, int]] = []
        self.dropped_at: float | None = None
        self.table: Table | None = None
        self.outbox: list[str] = []
        """Its latest game's lines, less the prompts. They are kept once delivered, for a resumption."""
        self._delivered = 0
        self.spent = 0.0
        """The seconds that its turns have lasted."""
        self.out: str | None = None
        """Why it plays no more cards in this game: a key of `FORFEIT_REASONS`."""

    def sit_down(self, table: "Table") -> None:
        self.table, self.bank, self.out = table, self._full_bank, None
        self.outbox, self._delivered = [], 0
        self._first_turn, self._overtime = self.turn + 1, []

    def stand_up(self) -> None:
        self.table = None

    def take_turn(self, state: Round) -> str | None:
        """Deliver the waiting notices and a prompt. Return the answer's word now, or call `Table.answer` later."""
        self.turn += 1
        return self.ask(self.prompt(state, self.ms, self.bank))

    def prompt(self, state: Round, ms: int, bank: int) -> str:
        """For its open turn."""
        line = state.prompt(self.turn, ms, bank)
        return notices.with_barred(line, state.barred()) if self.detailed else line

    def close_turn(self, seconds: float, overdue_ms: int) -> None:
        self.spent += seconds
        if overdue_ms:
            self.bank -= overdue_ms
            self._overtime.append((self.turn, overdue_ms))

    def answer_when_late(self, state: Round) -> str | None:
        """An answer that spares it a fault, now that its time has run out."""
        return None

    def note_fault(self, kind: str, state: Round) -> None:
        """Of its open turn. One that has dropped plays no more."""
        if self.dropped_at is not None:
            self.retire("dropped")

    def retire(self, reason: str) -> None:
        """It is asked no more in this game. The first reason stands."""
        self.out = self.out or reason

    def record(self, seed: int, answers: Sequence[str]) -> SeatRecord:
        turns = self.turn + 1 - self._first_turn
        clock = self.ms, self._full_bank
        return SeatRecord(self.name, seed, *clock, self._first_turn, turns, self._overtime, answers, self.person)

    def take_pending(self) -> list[str]:
        """The waiting notices, which then count as delivered."""
        pending, self._delivered = self.outbox[self._delivered :], len(self.outbox)
        return pending

    def tell_fault(self, line: str) -> None:
        self.outbox.append(line)
        self.flush()

    def ask(self, prompt: str) -> str | None:
        """`take_turn`, for a seat that needs only the prompt."""
        raise NotImplementedError

    def flush(self) -> None:
        """Deliver the waiting notices."""

    def poll(self) -> None:
        """Look for an answer that has arrived."""

    def time_used(self, asked_at: float, now: float) -> float:
        """The seconds of the open turn that count against its clock."""
        return now - asked_at
