"""The one table loop. A lobby game, a match and a contest differ only in the seats and in where the record goes.

Invariants:
- At most one prompt is open, that of `asked`. Only `answer`, `leave` and `wake` close it, and each then plays on
  until another prompt has to be waited for or the game is over.
- A seat's notices go out with its next prompt, or after `HOLD` if the table is waiting on someone else.
- A seat is charged only for time in which the table has seen it silent: `wake` reads the time, then looks at the
  link. So no delay of ours, however long, is ever held against a bot. Of that time, the seat says how much is its own.
- An exception in play stops this table alone. The host is told of it from `wake`, with nothing else under way.
"""

from collections.abc import Sequence
from math import floor, inf
from typing import Any, NamedTuple, Protocol

from arena.core import deals
from arena.core.cards import NAMES, NUMBERS
from arena.core.dealer import Dealer
from arena.core.interface import Round
from arena.core.protocol import notices
from arena.core.text import printable
from arena.results.records.game import FAULTS_ALLOWED, MOST_MICROS, Cover, Fault, Forfeit, Game, GameInfo, timestamp
from arena.server.net.reactor import Reactor, Writes
from arena.server.table.seat import Seat

HOLD = 0.008
DROPPED_SECONDS = 60.0
"""How long a dropped bot is waited for where there is no clock."""


class DesertedError(Exception):
    """What stops a game that its host does not want played out."""


class Host(Protocol):
    """Whoever started a table. When the game has ended either way, it also has each seat stand up."""

    def game_over(self, game: Game) -> None:
        """Keep the record, and call `announce` once it is safe."""

    def table_failed(self, table: "Table", error: Exception) -> None:
        """Call `close`."""

    def fault_made(self, table: "Table", fault: Fault) -> None: ...

    def is_deserted(self, table: "Table") -> bool:
        """Asked before each move that is made for a seat that has left."""


class PublicState(NamedTuple):
    """What everyone at a table has seen so far, and nothing else."""

    info: GameInfo
    players: list[str]
    rounds: list[dict[str, Any]]
    """A spectator's view of each that has begun."""
    results: list[dict[str, Any]]
    faults: list[Fault]
    """Without the word that was sent or, before the tricks, the one that the dealer chose."""
    forfeits: list[Forfeit]
    covers: list[Cover]
    shown: list[str]


class Table:
    """One game in play. It asks the seats for the dealer's actions, keeps their clocks, and rules on their faults."""

    __slots__ = (
        "_at_once", "_covers", "_dealer", "_error", "_excused", "_faults", "_forfeits", "_host", "_now", "_overdue",
        "_prompted", "_reactor", "_seeds", "asked", "info", "players", "seats", "shown", "wake_at",
    )  # fmt: skip

    def __init__(
        self, reactor: Reactor, info: GameInfo, secret: bytes, seeds_label: str, seats: Sequence[Seat], host: Host
    ) -> None:
        self.info, self.seats = info, seats
        self.players = [seat.name for seat in seats]
        self.shown = [seat.person or seat.name for seat in seats]
        self.asked: Seat | None = None
        self.wake_at = inf
        self._reactor, self._now, self._host = reactor, reactor.now, host
        self._faults: list[Fault] = []
        self._forfeits: list[Forfeit] = []
        self._covers: list[Cover] = []
        self._error: Exception | None = None
        self._seeds = deals.seeds(secret, seeds_label)
        self._prompted = self._at_once = Writes(0.0)
        """The writes that took the open prompt. The table's own stand for one that did not have to wait."""
        self._overdue = 0
        """Milliseconds past `ms` for which the asked seat has been seen silent."""
        self._excused = 0.0
        """Seconds of the open turn that were not the asked seat's own."""
        for seat in seats:
            seat.sit_down(self)
        outboxes = {index: seat.outbox for index, seat in enumerate(seats)}
        detailed = [index for index, seat in enumerate(seats) if seat.detailed]
        self._dealer = Dealer(info.rules, deals.each_deal(secret, info.deal, info.rules.deck), outboxes, detailed)
        self._dealer.begin(info.id, self.players, self._seeds, info.anonymous)
        if self.shown != self.players:
            self._dealer.tell_detail(notices.names(self.shown))

    @property
    def round(self) -> Round:
        return self._dealer.round

    @property
    def is_over(self) -> bool:
        """Whether its last card has been played."""
        return not self._dealer.round.legal

    def start(self) -> None:
        self._reactor.add_timer(self)
        self._play_on()

    def answer(self, word: str, thought: float = 0.0) -> None:
        """The asked seat's final answer. One that is never timed out says how many seconds it `thought`."""
        try:
            if thought:
                self._draw_on_bank(thought)
            self._judge(word, self.waited())
        except Exception as error:
            self.fail(error)
        else:
            self._play_on()

    def answer_card(self, seat: Seat, card: int) -> None:
        """As `answer`, but quicker for nearly every turn: one in which a legal card comes in good time."""
        dealer, now = self._dealer, self._now
        seconds = now() - self._prompted.at
        if seconds > 1.0 or self._overdue or self._excused or not dealer.round.legal >> card & 1:
            self.answer(NAMES[card])
            return
        self.asked = None
        seat.spent += seconds
        try:
            dealer.play(card, floor(seconds * 1e6))
        except Exception as error:
            self.fail(error)
        else:
            self._play_on()

    def leave(self, seat: Seat, reason: str) -> None:
        """The seat will play no more. It forfeits if it turns out to have a card to play."""
        seat.retire(reason)
        if seat is self.asked:
            self.asked, self._overdue, self._excused = None, 0, 0.0
            self._play_on()

    def note_cover(self, turn: int, by: str | None) -> None:
        """From this turn on, a house bot plays for the person in turn, or with `None` they do again."""
        self._covers.append(cover := Cover(*self._position(), self._dealer.step, turn, by))
        self._dealer.tell_detail(notices.cover(cover.seat, by))

    def fail(self, error: Exception) -> None:
        """Stop the game, which will leave no record."""
        self.asked, self._error = None, self._error or error
        self.wake_soon()

    def wake_soon(self) -> None:
        self.wake_at = 0

    def wake(self, now: float) -> None:
        try:
            self._check_clock(now)
        except Exception as error:
            self.fail(error)
        if self._error:
            self._reactor.remove_timer(self)
            self._host.table_failed(self, self._error)

    def waited(self) -> float:
        """The seconds since the open prompt went out."""
        return self._now() - self._prompted.at

    def open_prompt(self) -> str:
        """The open prompt again, with the time that is left."""
        seat = self.asked
        assert seat is not None
        left = seat.ms - int(self.waited() * 1000)
        ms, bank = (max(1, left), max(0, seat.bank + min(0, left))) if seat.ms else (0, seat.bank)
        return seat.prompt(self._dealer.round, ms, bank)

    def announce(self) -> None:
        self._dealer.finish([forfeit.seat for forfeit in self._forfeits])
        self.close()

    def close(self) -> None:
        """Stop the clock for good, and send what has been held back."""
        self._reactor.remove_timer(self)
        self.asked = None
        for seat in self.seats:
            seat.flush()

    def score(self) -> tuple[int, list[int]]:
        """The round that it is in, and the totals."""
        return self._dealer.round.number, self._dealer.totals

    def public_state(self) -> PublicState:
        views = [state.view(None) for state in self._dealer.rounds]
        faults = [fault._replace(sent=None, played=fault.played if fault.trick else "") for fault in self._faults]
        events = faults, list(self._forfeits), list(self._covers)
        return PublicState(self.info, self.players, views, self._dealer.results(), *events, self.shown)

    def _play_on(self) -> None:
        """Until a seat has to be waited for, or the game is over."""
        try:
            while (state := self._dealer.round).legal:
                seat = self.seats[state.turn]
                if seat.out or (state.optional_prompt and not state.is_asked_of(seat.answers)):
                    self._stand_in(seat)
                    continue
                self.asked = seat
                if seat.can_time_out:
                    seat.take_turn(state)
                    if (writes := self._reactor.writes) is None:
                        writes = self._at_once
                        writes.at = self._now()
                    self._prompted, self.wake_at = writes, writes.at + HOLD
                    return
                self._prompted = self._at_once
                self._at_once.at = self._now()
                self.wake_at = self._at_once.at + HOLD
                if (word := seat.take_turn(state)) is None:
                    return
                taken = self.waited()
                self._draw_on_bank(taken)
                self._judge(word, taken)
            self._hand_over()
        except Exception as error:
            self.fail(error)

    def _check_clock(self, now: float) -> None:
        if self.wake_at and now < self._prompted.at + HOLD:  # its prompt went out later than was reckoned
            return
        for each in self.seats:
            each.flush()
        seat, asked_at = self.asked, self._prompted.at
        if seat is None or not seat.can_time_out:
            self.wake_at = inf
            return
        turn, used = seat.turn, 0.0
        if seat.ms:
            used = seat.time_used(asked_at, now)
            self._excused = now - asked_at - used
            due = asked_at + self._excused + seat.ms / 1000
        else:
            due = inf if seat.dropped_at is None else max(asked_at, seat.dropped_at) + DROPPED_SECONDS
        self.wake_at = min(due, now + seat.look_seconds)
        if now < due:
            return
        seat.poll()
        if self.asked is seat and seat.turn == turn:
            self._draw_on_bank(used)
            if not seat.ms or self._overdue >= seat.bank:
                if word := seat.answer_when_late(self._dealer.round):
                    self._judge(word, now - asked_at)
                else:
                    self._close_turn(self._fault("timeout", None, None), now - asked_at)
                self._play_on()

    def _draw_on_bank(self, seconds: float) -> None:
        """Note what a turn of this length takes from the asked seat's bank. It is taken when the turn closes."""
        seat = self.seats[self._dealer.round.turn]
        self._overdue = max(0, min(seat.bank, int(seconds * 1000) - seat.ms)) if seat.ms else 0

    def _judge(self, word: str, seconds: float) -> None:
        state, action = self._dealer.round, NUMBERS.get(word)
        if action is None:
            action = self.info.rules.read_action(word)
        if action is None or not state.legal >> action & 1:
            action = self._fault("illegal", state.broken_rule(action), printable(word, 20))
        self._close_turn(action, seconds)

    def _close_turn(self, action: int, seconds: float) -> None:
        seat, self.asked = self.asked, None
        assert seat is not None
        seat.close_turn(seconds, self._overdue)
        if self._overdue or self._excused:
            seconds, self._overdue, self._excused = max(0.0, seconds - self._excused), 0, 0.0
        self._dealer.play(action, int(seconds * 1e6) if seconds < 4000 else MOST_MICROS)

    def _position(self) -> tuple[int, int, int]:
        state = self._dealer.round
        return state.turn, state.number, state.trick_number

    def _fault(self, kind: str, rule: str | None, sent: str | None) -> int:
        """Record a fault of the asked seat, and return the action that the dealer makes for it."""
        state = self._dealer.round
        seat, action = self.seats[state.turn], state.forced_action()
        fault = Fault(*self._position(), seat.turn, kind, self.info.rules.words[action], rule, sent)
        self._faults.append(fault)
        self._dealer.tell_detail(notices.incident(fault.seat, "fault", kind))
        if sum(other.seat == fault.seat for other in self._faults) >= FAULTS_ALLOWED:
            seat.retire("faults")
        else:
            seat.note_fault(kind, state)
        if seat.out:
            self._forfeit(seat.out)
        seat.tell_fault(notices.fault(seat.turn, kind, fault.played, rule, seat.out is not None))
        self._host.fault_made(self, fault)
        return action

    def _stand_in(self, seat: Seat) -> None:
        """`duck` acts for a seat that has left, or that does not answer this kind of prompt."""
        state = self._dealer.round
        if seat.out and self._host.is_deserted(self):
            raise DesertedError
        if seat.out and state.is_asked_of(seat.answers) and all(each.seat != state.turn for each in self._forfeits):
            self._forfeit(seat.out)
        self._dealer.play(state.duck())

    def _forfeit(self, reason: str) -> None:
        self._forfeits.append(forfeit := Forfeit(*self._position(), reason))
        self._dealer.tell_detail(notices.incident(forfeit.seat, "forfeit", reason))

    def _hand_over(self) -> None:
        rules, rounds, totals = self.info.rules, self._dealer.records, tuple(self._dealer.totals)
        seats = [
            seat.record(seed, rules.prompts_among(seat.answers))
            for seat, seed in zip(self.seats, self._seeds, strict=True)
        ]
        places = tuple(rules.places(totals, [forfeit.seat for forfeit in self._forfeits]))
        self.wake_at = self._now() + HOLD
        self._reactor.give_way()
        faults, forfeits, covers = self._faults, self._forfeits, tuple(self._covers)
        self._host.game_over(Game(self.info, seats, rounds, faults, forfeits, totals, places, timestamp(), covers))
