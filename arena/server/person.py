"""A person's session. Unlike a bot they look away, need asking before another game, and have friends who wait."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from arena.core.bots.advice import advised_word
from arena.core.bots.house import simple_bots
from arena.core.interface import Round
from arena.core.protocol import notices
from arena.core.protocol.requests import PeerError
from arena.server.net.peer import Peer
from arena.server.session import Goodbye, Session, State

if TYPE_CHECKING:
    from arena.server.table.table import Table

STAND_IN = "fox"
PATIENCE_SECONDS = 10.0
"""How long one who is connected must have kept the table waiting, before the host may hand their seat over."""


class PersonSession(Session):
    """The seat of a client that said `person=`.

    While it is covered, `STAND_IN` answers its turns on the spot. That lasts only while another person plays on, so
    that house bots never finish a game among themselves.
    """

    typed = ""
    """Their name as they gave it. `person` may add a number, to tell them from a namesake."""
    has_hints = False
    """Whether the host of their private table allows them."""
    hint: str | None = None
    """The answer to their `HINT`, for as long as the question is open."""
    _is_covered = False
    _was_late = False
    _missed_pass: Round | None = None
    """The round in whose pass their time ran out."""
    _played_by: str | None = None
    """The stand-in, if it took their last turn."""
    _told: str | None = None
    """The last `WAIT` that this connection was sent."""

    @property
    def can_sit(self) -> bool:
        """One who is away is dealt in, and has their seat when they return."""
        return self.state in (State.WAITING, State.DROPPED)

    def welcome(self, peer: Peer) -> None:
        self._is_covered, self._told = False, None
        super().welcome(peer)
        self.tell_hint()

    def sit_down(self, table: "Table") -> None:
        self.is_ready = self._is_covered = self._was_late = False
        self.hint = self._missed_pass = self._played_by = self._told = None
        self.can_time_out = True
        super().sit_down(table)

    def get_ready(self) -> None:
        """Act on `AGAIN`. One that is repeated after a drop may come when that game has begun."""
        if not self.table:
            self.is_ready = True
            self._change("ready")

    def take_turn(self, state: Round) -> str | None:
        self._is_covered = self._is_covered and self._has_company()
        self.can_time_out = not (self._is_covered or (state is self._missed_pass and state.optional_prompt))
        if not self.can_time_out:
            self.turn += 1
            return self._stand_in(state)
        self._note_player(None, self.turn + 1)
        return super().take_turn(state)

    def close_turn(self, seconds: float, overdue_ms: int) -> None:
        self.hint = None
        super().close_turn(seconds, overdue_ms)

    def answer_when_late(self, state: Round) -> str | None:
        """Among friends only the first time-out is a fault, so nobody forfeits by leaving their page open."""
        was_late, self._was_late = self._was_late, True
        if not (was_late and self._has_company()):
            return None
        self._cover()
        return self._stand_in(state)

    def note_fault(self, kind: str, state: Round) -> None:
        """A pass is one question to a person, so the stand-in does the rest of one that was missed."""
        if kind == "timeout" and state.optional_prompt == "PASS":
            self._missed_pass, self.can_time_out = state, False
        if self.peer is None and self._has_company():
            self._cover()
        else:
            super().note_fault(kind, state)

    def hand_over(self, words: Sequence[str]) -> None:
        """Act on `COVER`, or raise `PeerError` with its `ERROR`."""
        table, offered = self.table, {str(at): person for at, person in self._may_cover().items()}
        if not (table and (person := offered.get("".join(words)))):
            raise PeerError("cover", "only the host may hand a seat over, and only one that is away or waited for")
        if person.peer and table.waited() < PATIENCE_SECONDS:
            raise PeerError("cover", f"{person.person} is connected; give them {PATIENCE_SECONDS:.0f} seconds first")
        person._cover()
        if table.asked is person:
            table.answer(person._stand_in(table.round))
        table.wake_soon()

    def come_back(self) -> None:
        """Act on `BACK`."""
        self._is_covered = False
        if self.table:
            self.table.wake_soon()

    def tell_hint(self) -> None:
        if self.hint and self.peer:
            self.peer.send(self.hint)

    def flush(self) -> None:
        """Among friends, it also says who is waited for and who is away, if that has changed."""
        super().flush()
        table, peer = self.table, self.peer
        if not (self.hello.table and table and table.asked and peer) or peer.is_behind:
            return  # or others could grow its backlog
        persons = self._persons()
        line = notices.wait(
            table.round.turn,
            table.round.number,
            self.has_hints,
            away=[at for at, person in persons.items() if not person.peer],
            covered=[at for at, person in persons.items() if person._is_covered],
            cover=self._may_cover(),
        )
        if line != self._told:
            self._told = line
            peer.send(line)

    def _change(self, event: str, goodbye: Goodbye | None = None) -> None:
        super()._change(event, goodbye)
        if self.table:
            self.table.wake_soon()  # for the others' `WAIT`

    def _persons(self) -> dict[int, "PersonSession"]:
        """By seat, those at its table who have not forfeited."""
        seats = enumerate(self.table.seats if self.table else ())
        return {at: seat for at, seat in seats if isinstance(seat, PersonSession) and not seat.out}

    def _has_company(self) -> bool:
        return any(person is not self and not person._is_covered for person in self._persons().values())

    def _may_cover(self) -> dict[int, "PersonSession"]:
        """By seat. For each, the host is whoever came first of the others who are here."""
        playing = {at: person for at, person in self._persons().items() if not person._is_covered}
        here = sorted((person for person in playing.values() if person.peer), key=lambda person: person.arrived_at)
        return {
            at: person
            for at, person in playing.items()
            if (not person.peer or (self.table and self.table.asked is person))
            and next((other for other in here if other is not person), None) is self
        }

    def _cover(self) -> None:
        self._is_covered, self.can_time_out = True, False

    def _stand_in(self, state: Round) -> str:
        self._note_player(STAND_IN, self.turn)
        word = advised_word(simple_bots(self.rules)[STAND_IN], self.outbox, state.prompt(self.turn, 0, 0))
        return word or self.rules.words[state.duck()]

    def _note_player(self, by: str | None, turn: int) -> None:
        if self.table and by != self._played_by:
            self._played_by = by
            self.table.note_cover(turn, by)
