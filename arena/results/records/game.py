"""The record of a finished game: enough to check it, to score it, and to say again what each seat was told.

Rounds and tricks count from 1, seats from 0.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import NamedTuple, Self

from arena.core.cards import NUMBERS
from arena.core.errors import ArenaError
from arena.core.interface import RoundRecord, Rules
from arena.core.registry import PLAIN, explain
from arena.core.text import printable

FAULTS_ALLOWED = 3
MOST_STAGES = 8
MOST_MS = 3_600_000
"""The longest that any clock, bank or allowance may be."""
MOST_MICROS = 2**32 - 1
"""What is recorded for a move of 4,000 seconds or more."""
FORFEIT_REASONS = {
    "faults": "made a third fault",
    "quit": "left the game",
    "dropped": "lost its connection",
    "expelled": "was disconnected by the organiser, or for flooding or not reading",
    "crash": "crashed or ended",
    "limit": "passed a limit on memory, processes or CPU",
}
BY_A_FAULT = ("faults", "dropped")
"""The reasons for which a forfeit comes with a fault, at the same turn."""


def timestamp(later: timedelta = timedelta()) -> str:
    """Now, or so much later, in UTC, as 2026-01-31T20:15:00Z."""
    return (datetime.now(UTC) + later).strftime("%Y-%m-%dT%H:%M:%SZ")


def moment_of(text: str) -> datetime | None:
    """The time that a `timestamp` gives, in any ISO 8601 spelling that has a zone."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return moment if moment.tzinfo else None


def when(round_number: int, trick: int) -> str:
    """A place in a game, in words. Trick 0 is all that comes before the first, such as a pass."""
    return f"round {round_number}, {f'trick {trick}' if trick else 'before trick 1'}"


class Clock(NamedTuple):
    """The milliseconds allowed for each move, and those in reserve for a whole game."""

    ms: int
    """0 for no clock."""
    bank: int


USUAL_CLOCK = Clock(2000, 5000)
"""The default everywhere but in a contest."""


class GameInfo(NamedTuple):
    """Where a game belongs. All of it is known before the first card."""

    id: int
    run: int
    """The server start, match or contest whose secret dealt it."""
    deal: str
    """The label that its deals were drawn under."""
    set: int
    """The id of the first game that had these deals. The games of a set are one sample."""
    rated: bool = False
    stage: int = 1
    rules: Rules = PLAIN
    anonymous: bool = False
    """Whether the bots are told no name but their own."""

    @classmethod
    def on_server(cls, number: int, run: int, rated: bool = False, rules: Rules = PLAIN) -> Self:
        """A server's game has deals of its own, and its seeds are drawn under the same label."""
        return cls(number, run, f"{run}/{number}", number, rated, rules=rules)

    def to_json(self) -> dict[str, object]:
        keys = "id", "run", "deal", "set", "rated", "stage", *["anonymous"] * self.anonymous
        return {key: getattr(self, key) for key in keys} | self.rules.to_field()


class SeatRecord(NamedTuple):
    """Who sat in a seat, and its clock and turns."""

    name: str
    seed: int
    ms: int
    bank: int
    first_turn: int
    turns: int
    """How many prompts it was sent, with any that a stand-in answered for it."""
    overtime: Sequence[tuple[int, int]] = ()
    """Each turn that drew on the bank, with the milliseconds drawn."""
    answers: Sequence[str] = ()
    """The optional prompts that it asked to be sent."""
    person: str | None = None
    """Of a person's seat, their name as it is shown."""


class Fault(NamedTuple):
    """A late or illegal answer, and what the dealer played in its place."""

    seat: int
    round: int
    trick: int
    turn: int
    kind: str
    played: str
    rule: str | None = None
    sent: str | None = None
    """The word that was refused. It may name a card that the seat still holds."""

    @property
    def reason(self) -> str:
        if self.rule is None:
            return "no answer in time"
        return str(explain(self.rule)) if self.sent is None else f"sent '{self.sent}', but {explain(self.rule)}"

    @property
    def consequence(self) -> str:
        did = "played" if self.trick else "passed" if self.played in NUMBERS else "chose"
        return f"the dealer {did} {self.played or 'for it'}"

    def __str__(self) -> str:
        return f"{when(self.round, self.trick)}: {self.reason}; {self.consequence}"


class Forfeit(NamedTuple):
    """`round` and `trick` are those of the first card that the seat did not get to choose, or of its last fault."""

    seat: int
    round: int
    trick: int
    reason: str

    def __str__(self) -> str:
        return f"{when(self.round, self.trick)}: {FORFEIT_REASONS[self.reason]}, and forfeited"


class Cover(NamedTuple):
    """From this turn on a house bot plays a person's seat or, if it is `by` nobody, the person does again."""

    seat: int
    round: int
    trick: int
    step: int
    """Which of the round's actions that turn is, from 1."""
    turn: int
    by: str | None

    def __str__(self) -> str:
        return f"{when(self.round, self.trick)}: {f'{self.by} stands in' if self.by else 'plays again'}"


@dataclass(frozen=True, slots=True)
class Game:
    """A finished game, as it is stored and exported."""

    info: GameInfo
    seats: Sequence[SeatRecord]
    rounds: Sequence[RoundRecord]
    faults: Sequence[Fault]
    forfeits: Sequence[Forfeit]
    scores: Sequence[int]
    places: Sequence[int]
    finished: str
    covers: Sequence[Cover] = ()

    @property
    def id(self) -> int:
        return self.info.id

    @property
    def rules(self) -> Rules:
        return self.info.rules

    @property
    def players(self) -> list[str]:
        return [seat.name for seat in self.seats]

    @property
    def shown(self) -> list[str]:
        """The players, with people's names as they typed them."""
        return [seat.person or seat.name for seat in self.seats]

    def stand_in_at(self, seat: int, turn: int) -> str | None:
        """The house bot that answered this turn of a person's, if any did."""
        return next((each.by for each in reversed(self.covers) if each.seat == seat and each.turn <= turn), None)

    def seats_named(self, text: str) -> list[int]:
        """A seat from its number, its player's name, or both, as in fox/2. A pair's name gives both of its seats."""
        names = [name.lower() for name in self.players]
        for choices in (["0", "1", "2", "3"], names, [f"{name}/{seat}" for seat, name in enumerate(names)]):
            found = [seat for seat, choice in enumerate(choices) if choice == text.lower()]
            if found and set(found) <= set(self.seats_of_entry(found[0])):
                return found
        seats = ", ".join(f"{seat} is {name}" for seat, name in enumerate(self.players))
        raise ArenaError(f"'{printable(text, 40)}' is not one seat of game {self.id}; choose by number: {seats}")

    @property
    def forfeiters(self) -> list[int]:
        return [forfeit.seat for forfeit in self.forfeits]

    def ends_seat(self, fault: Fault) -> bool:
        """Whether this fault forfeited the game."""
        is_last = not any(other.seat == fault.seat and other.turn > fault.turn for other in self.faults)
        return is_last and any(each[:3] == fault[:3] and each.reason in BY_A_FAULT for each in self.forfeits)

    def seats_of_entry(self, seat: int) -> list[int]:
        """This seat, and its partner's too if one entry plays both."""
        sides, name = self.rules.sides, self.seats[seat].name
        return [at for at in range(4) if sides[at] == sides[seat] and self.seats[at].name == name]

    def rounds_finished(self, seat: int) -> int:
        """An entry with two seats has finished only the rounds that both have."""
        left = [forfeit.round - 1 for forfeit in self.forfeits if forfeit.seat in self.seats_of_entry(seat)]
        return min(left, default=len(self.rounds))

    def charges(self, seat: int) -> list[int]:
        """What each round counts against a seat: its cost, or the forfeit charge if the seat did not finish it."""
        rules, finished = self.rules, self.rounds_finished(seat)
        costs = [rules.costs(record.points)[seat] for record in self.rounds[:finished]]
        return costs + [rules.forfeit_charge] * (len(self.rounds) - finished)
