"""Hearts as a rule set: when a game ends, the bounds of its scores, and its rounds in an export."""

from collections.abc import Collection, Sequence
from itertools import combinations
from typing import Any, TypeVar

from arena.core.cards import spell
from arena.core.interface import Round, RoundReader, RoundRecord, Rules
from arena.games.hearts.passing import PassingRound, passes_by_seat
from arena.games.hearts.round import HeartsRound, dealt_hands
from arena.games.hearts.switches import (
    ALL_POINTS,
    CARDS_PASSED,
    JACK_POINTS,
    NO_TRICK_POINTS,
    REASONS,
    SHORT_NAMES,
    SWITCHES,
    Switches,
    passer,
    receiver,
)

_Points = TypeVar("_Points")
_HOLDERS = bytes(place // 13 for place in range(52))
_GIVERS = bytes(map(passer, range(4 * CARDS_PASSED)))
GAME_OVER_AT = 100


class Hearts(Rules):
    """Hearts with some of the switches on. With none, it is `plain`."""

    game = "Hearts"
    reasons = REASONS
    opening_verbs = ("DEAL", "HAND")
    feats = ("moons",)
    tricks = 13
    ending = f"anyone reached {GAME_OVER_AT}"
    cost_variance = 80.0
    forfeit_charge = ALL_POINTS
    unasked_note = (
        "does not pass for itself, so the dealer passes for it as duck would. To choose its own cards, "
        "override pass_cards(self, hand) in Python, or say answers=PASS in HELLO and answer each PASS"
    )

    def __init__(self, words: Collection[str] = ()) -> None:
        self.switches = Switches(words)
        on = self.switches.on
        self.name, self.switch_bits = self.switches.name, self.switches.bits
        self.optional_prompts = ("PASS",) if "pass" in on else ()
        self.most_turns = self.tricks + CARDS_PASSED * ("pass" in on)
        jack, no_trick = JACK_POINTS * ("jack" in on), NO_TRICK_POINTS * ("no-tricks" in on)
        least_sum = ALL_POINTS + jack + 2 * no_trick  # if three seats take no trick, that is a moon
        self.most_rounds = 4 * (GAME_OVER_AT - 1) // least_sum + 1
        self.costs_range = (min(jack, no_trick), ALL_POINTS)
        self.totals_range = (self.most_rounds * min(jack, no_trick), GAME_OVER_AT + ALL_POINTS)

    @property
    def title(self) -> str:
        standard, on = SHORT_NAMES["standard"], self.switches.on
        return ",".join(["standard", *on[len(standard) :]]) if on[: len(standard)] == standard else self.name

    @property
    def explanation(self) -> Sequence[str]:
        return [SWITCHES[switch] for switch in self.switches.on]

    def start(self, deal: bytes, number: int) -> Round:
        return (PassingRound if self.switches.seats_on(number) else HeartsRound)(self.switches, deal, number)

    def is_over(self, totals: Sequence[int], rounds: int) -> bool:
        return max(totals) >= GAME_OVER_AT

    def costs(self, points: Sequence[_Points]) -> Sequence[_Points]:
        return points

    def dealt_hands(self, record: RoundRecord, number: int) -> list[bytes]:
        return dealt_hands(record.deal)

    def actors(self, record: RoundRecord, number: int) -> bytes:
        """Each card is played by the seat that holds it, so a server need not play the round again to store it."""
        passes, seats_on = record.actions[:-52], self.switches.seats_on(number)
        givers = _GIVERS[: len(passes)]
        receivers = bytes([receiver(giver, seats_on) for giver in givers])
        holders = bytes.maketrans(record.deal + passes, _HOLDERS + receivers)
        return givers + record.actions[-52:].translate(holders)

    def feats_in(self, record: RoundRecord, number: int) -> Sequence[tuple[int, str]]:
        return [(record.points.index(min(record.points)), "moons")] if sum(record.points) > ALL_POINTS else []

    def round_to_json(self, record: RoundRecord, number: int) -> dict[str, Any]:
        passes = record.actions[:-52]
        return {
            "hands": [spell(hand) for hand in dealt_hands(record.deal)],
            **({"passes": [spell(cards) for cards in passes_by_seat(passes)]} if passes else {}),
            "plays": spell(record.actions[-52:]),
            "points": list(record.points),
            "micros": list(record.micros[-52:]),
            **({"pass_micros": list(record.micros[:-52])} if passes else {}),
        }

    def round_from_json(self, read: RoundReader, number: int) -> RoundRecord:
        givers = 4 if self.switches.seats_on(number) else 0
        deal, actions = read.cards("hands", 4, 13), read.cards("passes", givers, CARDS_PASSED) + read.cards("plays", 52)
        micros = read.micros("pass_micros", givers * CARDS_PASSED) + read.micros("micros", 52)
        return RoundRecord(deal, actions, micros, read.points())


VARIANTS = [Hearts(on) for count in range(len(SWITCHES) + 1) for on in combinations(SWITCHES, count)]
"""All 256, with `plain` first."""
