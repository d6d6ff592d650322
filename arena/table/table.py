"""The one table loop. A lobby game, a match and a contest differ only in the seats and in where the record goes.

Invariants:
- At most one prompt is open, that of `asked`. Only `answer`, `leave` and `wake` close it, and each then plays on
  until another prompt has to be waited for or the game is over.
- A seat's notices go out with its next prompt, or after `HOLD` if the table is waiting on someone else.
- A seat is charged only for time in which the table has seen it silent: `wake` reads the time, then looks at the
  link. So no delay of ours, however long, is ever held against a bot. Of that time, the seat says how much is its own.
- An exception in play stops this table alone. It is handed to `on_error` from `wake`, with nothing else under way.
"""

from array import array
from collections.abc import Callable, Sequence
from math import inf
from typing import NamedTuple

from arena.cards import NAMES
from arena.games import deals
from arena.games.hearts import rules
from arena.house.simple import duck_plays
from arena.net.reactor import Reactor
from arena.protocol import notices
from arena.records.game import (
    FAULTS_ALLOWED,
    MOST_MICROS,
    Clock,
    Fault,
    Forfeit,
    Game,
    GameInfo,
    RoundRecord,
    SeatRecord,
    timestamp,
)
from arena.text import printable

HOLD = 0.008
DROPPED_SECONDS = 60.0
"""How long a dropped bot is waited for where there is no clock."""


class Seat:
    """Whoever sits at a table, as the table sees it. One object may play many games, one after another."""

    dropped_at: float | None = None
    can_time_out = True
    look_seconds = inf
    """How often `time_used` must be called while its clock runs."""

    def __init__(self, name: str, clock: Clock) -> None:
        self.name = name
        self.ms, self.full_bank = clock
        self.turn = 0
        self.table: Table | None = None
        self.outbox: list[str] = []
        """This game's lines, less the prompts."""
        self.delivered = 0
        self.bank = 0
        self.spent = 0.0
        """The seconds that its turns have lasted."""
        self.out: str | None = None
        """Why it plays no more cards in this game: a key of `FORFEIT_REASONS`."""

    def take_pending(self) -> list[str]:
        """The waiting notices, which then count as delivered."""
        news, self.delivered = self.outbox[self.delivered :], len(self.outbox)
        return news

    def ask(self, prompt: str) -> int | None:
        """Deliver the waiting notices and a prompt. Return a card now, or call `Table.answer` later."""
        raise NotImplementedError

    def flush(self) -> None:
        """Deliver the waiting notices."""

    def poll(self) -> None:
        """Look for an answer that has arrived."""

    def time_used(self, asked_at: float, now: float) -> float:
        """The seconds of the open turn that count against its clock."""
        return now - asked_at

    def faulted(self) -> None:
        """Its `FAULT` is about to be sent."""


class PublicState(NamedTuple):
    """What everyone at a table has seen so far, and nothing else."""

    info: GameInfo
    players: list[str]
    rounds: list[tuple[int | None, bytes]]
    """The first leader, once it has played, and the cards played, for each round that has begun."""
    faults: list[Fault]
    forfeits: list[Forfeit]
    totals: list[int]


class Table:
    def __init__(
        self,
        reactor: Reactor,
        info: GameInfo,
        secret: bytes,
        seats: Sequence[Seat],
        on_over: Callable[["Table", Game], None],
        on_error: Callable[["Table", Exception], None],
        on_fault: Callable[["Table", Fault], None] | None = None,
        seeds_label: str | None = None,
    ) -> None:
        """`on_over` gets the record, and calls `announce` once it is safe. `on_error` calls `close`."""
        self.info, self.seats = info, seats
        self.asked: Seat | None = None
        self.wake_at = inf
        self.faults: list[Fault] = []
        self.forfeits: list[Forfeit] = []
        self._reactor, self._now, self._secret = reactor, reactor.now, secret
        self._on_over, self._on_error, self._on_fault = on_over, on_error, on_fault
        self._error: Exception | None = None
        self._seeds = deals.seeds(secret, seeds_label or f"{info.run}/{info.id}")
        self._first_turns = [seat.turn + 1 for seat in seats]
        self._overtime: list[list[tuple[int, int]]] = [[], [], [], []]
        self._rounds: list[RoundRecord] = []
        self._totals = [0, 0, 0, 0]
        self._asked_at = 0.0
        self._overdue = 0
        """Milliseconds past `ms` for which the asked seat has been seen silent."""
        self._excused = 0.0
        """Seconds of the open turn that were not the asked seat's own."""
        players = [seat.name for seat in seats]
        for index, seat in enumerate(seats):
            seat.table, seat.bank, seat.out, seat.delivered = self, seat.full_bank, None, 0
            seat.outbox = [notices.game(index, info.id, players, self._seeds[index])]
        self._deal()

    @property
    def is_over(self) -> bool:
        """Whether its last card has been played."""
        return not self._round.legal

    def start(self) -> None:
        self._reactor.add_timer(self)
        self._play_on()

    def answer(self, card: int | None, word: str = "", thought: float = 0.0) -> None:
        """The asked seat's final answer. One that is never timed out says how many seconds it `thought`."""
        try:
            if thought:
                self._draw_on_bank(thought)
            self._judge(card, word, self._now() - self._asked_at)
        except Exception as error:
            self.fail(error)
        else:
            self._play_on()

    def leave(self, seat: Seat, reason: str) -> None:
        """The seat will play no more. It forfeits if it turns out to have a card to play."""
        seat.out = seat.out or reason
        if seat is self.asked:
            self.asked, self._overdue, self._excused = None, 0, 0.0
            self._play_on()

    def fail(self, error: Exception) -> None:
        """Stop the game, which will leave no record."""
        self.asked, self.wake_at, self._error = None, 0, self._error or error

    def wake(self, now: float) -> None:
        try:
            self._check_clock(now)
        except Exception as error:
            self.fail(error)
        if self._error:
            self._reactor.remove_timer(self)
            self._on_error(self, self._error)

    def _check_clock(self, now: float) -> None:
        for each in self.seats:
            each.flush()
        seat, asked_at = self.asked, self._asked_at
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
                self._play(self._fault("timeout", None, None), now - asked_at)
                self._play_on()

    def _draw_on_bank(self, seconds: float) -> None:
        """Note what a turn of this length takes from the asked seat's bank. It is taken when the card is played."""
        seat = self.seats[self._round.turn]
        self._overdue = max(0, min(seat.bank, int(seconds * 1000) - seat.ms)) if seat.ms else 0

    def waited(self) -> float:
        """The seconds since the open prompt went out."""
        return self._now() - self._asked_at

    def open_prompt(self) -> str:
        """The open prompt again, with the time that is left."""
        seat, state = self.asked, self._round
        assert seat is not None
        left = seat.ms - int(self.waited() * 1000)
        ms, bank = (max(1, left), max(0, seat.bank + min(0, left))) if seat.ms else (0, seat.bank)
        return notices.prompt(seat.turn, state.trick, state.legal, ms, bank)

    def announce(self, game: Game) -> None:
        self._tell(notices.end(game.scores, game.places, [forfeit.seat for forfeit in game.forfeits]))
        self.close()

    def close(self) -> None:
        """Stop the clock for good, send what has been held back, and free the seats."""
        self._reactor.remove_timer(self)
        self.asked = None
        for seat in self.seats:
            seat.table = None
            seat.flush()

    def public_state(self) -> PublicState:
        rounds = [(record.deal, record.plays) for record in self._rounds]
        if self._round.legal:
            rounds.append((self._dealt, bytes(self._round.plays)))
        return PublicState(
            self.info,
            [seat.name for seat in self.seats],
            [(deal.index(plays[0]) // 13 if plays else None, plays) for deal, plays in rounds],
            [fault._replace(sent=None) for fault in self.faults],
            list(self.forfeits),
            list(self._totals),
        )

    def _play_on(self) -> None:
        try:
            self._play_until_asking()
        except Exception as error:
            self.fail(error)

    def _play_until_asking(self) -> None:
        while self._round.legal or self._next_round():
            state = self._round
            seat = self.seats[state.turn]
            if seat.out:
                self._stand_in(seat.out)
                continue
            seat.turn = turn = seat.turn + 1
            self.asked = seat
            prompt = notices.prompt(turn, state.trick, state.legal, seat.ms, seat.bank)
            if seat.can_time_out:
                seat.ask(prompt)
                self._start_clock()
                if (
                    writes := self._reactor.writes
                ) is not None:  # the prompt is not written yet, so start it again then
                    writes.append(self._start_clock)
                return
            self._asked_at = self._now()
            card = seat.ask(prompt)
            if card is None:
                self.wake_at = self._asked_at + HOLD
                return
            taken = self._now() - self._asked_at
            self._draw_on_bank(taken)
            self._judge(card, NAMES[card], taken)

    def _start_clock(self) -> None:
        self._asked_at = now = self._now()
        self.wake_at = now + HOLD

    def _judge(self, card: int | None, word: str, seconds: float) -> None:
        state = self._round
        if card is None or not state.legal >> card & 1:
            card = self._fault("illegal", state.broken_rule(card), printable(word, 20))
        self._play(card, seconds)

    def _play(self, card: int, seconds: float) -> None:
        if seat := self.asked:
            self.asked = None
            seat.spent += seconds
            if self._overdue:
                seat.bank -= self._overdue
                self._overtime[self._round.turn].append((seat.turn, self._overdue))
                self._overdue = 0
            if self._excused:
                seconds, self._excused = max(0.0, seconds - self._excused), 0.0
        self._micros.append(int(seconds * 1e6) if seconds < 4000 else MOST_MICROS)
        if trick := self._round.play(card):
            self._tell(notices.trick(*trick))

    def _position(self) -> tuple[int, int, int]:
        return self._round.turn, len(self._rounds) + 1, len(self._round.plays) // 4 + 1

    def _fault(self, kind: str, rule: str | None, sent: str | None) -> int:
        """Record a fault of the asked seat, and return the card that the dealer plays for it."""
        seat, card = self.seats[self._round.turn], rules.lowest(self._round.legal)
        fault = Fault(*self._position(), seat.turn, kind, NAMES[card], rule, sent)
        self.faults.append(fault)
        if sum(other.seat == fault.seat for other in self.faults) >= FAULTS_ALLOWED:
            seat.out = "faults"
        elif seat.dropped_at is not None:
            seat.out = "dropped"
        if seat.out:
            self.forfeits.append(Forfeit(*self._position(), seat.out))
        seat.faulted()
        seat.outbox.append(notices.fault(seat.turn, kind, fault.played, rule, seat.out is not None))
        seat.flush()
        if self._on_fault:
            self._on_fault(self, fault)
        return card

    def _stand_in(self, reason: str) -> None:
        state = self._round
        if not any(forfeit.seat == state.turn for forfeit in self.forfeits):
            self.forfeits.append(Forfeit(*self._position(), reason))
        self._play(duck_plays(state), 0)

    def _tell(self, line: str) -> None:
        for seat in self.seats:
            seat.outbox.append(line)

    def _deal(self) -> None:
        number = len(self._rounds) + 1
        self._dealt = deals.deal(self._secret, self.info.deal, number)
        self._round = rules.Round(self._dealt)
        self._micros = array("I")
        for index, seat in enumerate(self.seats):
            seat.outbox.append(notices.hand(self._dealt[13 * index : 13 * index + 13], number))

    def _next_round(self) -> bool:
        """Score the round that has ended. Deal another, or hand over the record and return false."""
        taken = self._round.taken
        points = rules.round_score(taken)
        self._rounds.append(RoundRecord(self._dealt, bytes(self._round.plays), self._micros, tuple(points)))
        self._totals = totals = [total + more for total, more in zip(self._totals, points, strict=True)]
        self._tell(notices.round_over(totals, points, rules.moon_shooter(taken)))
        if not rules.game_is_over(totals):
            self._deal()
            return True
        seats = [
            SeatRecord(seat.name, seed, seat.ms, seat.full_bank, first, seat.turn + 1 - first, overtime)
            for seat, seed, first, overtime in zip(
                self.seats, self._seeds, self._first_turns, self._overtime, strict=True
            )
        ]
        places = rules.places(totals, [forfeit.seat for forfeit in self.forfeits])
        self.wake_at = self._now() + HOLD
        self._reactor.give_way()
        game = Game(
            self.info, seats, self._rounds, self.faults, self.forfeits, tuple(totals), tuple(places), timestamp()
        )
        self._on_over(self, game)
        return False
