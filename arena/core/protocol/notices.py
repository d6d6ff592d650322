"""The server's lines: writing each in its one spelling, and reading them back. Every game has these lines."""

from __future__ import annotations

from operator import itemgetter

from arena.core.cards import NAMES, SUIT_MASKS
from arena.core.text import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Mapping, Sequence
    from typing import Protocol

    class _CardToPlay(Protocol):
        """What a prompt shows of a round."""

        legal: int
        trick: list[int]


GREETING = "ARENA 1\n"
REPLAY_MARK = " replay=1"
_SEAT_ORDER = [itemgetter(*((seat - leader) % 4 - 4 for seat in range(4))) for leader in range(4)]


def _listed(values: Iterable[object], separator: str = ",") -> str:
    return separator.join(map(str, values))


def _fields(fields: Mapping[str, object]) -> str:
    return "".join([f" {key}={value}" for key, value in fields.items() if value is not None])


def welcome(name: str, key: str) -> str:
    return f"WELCOME {name} resume={key}\n"


def game(seat: int, game_id: int, players: Sequence[str], seed: int, more: Mapping[str, object]) -> str:
    return f"GAME {seat} id={game_id} players={_listed(players)} seed={seed}{_fields(more)}\n"


def hand(cards: Sequence[int], round_number: int, **more: object) -> str:
    return f"HAND {' '.join(itemgetter(*cards)(NAMES))} round={round_number}{_fields(more) if more else ''}\n"


class _Holdings(dict[int, str]):
    """The cards of one suit's mask, each after a comma. There are at most 4 * 8,192 of them."""

    def __missing__(self, mask: int) -> str:
        highest = mask.bit_length() - 1
        text = self[mask] = f"{self[mask ^ 1 << highest]},{NAMES[highest]}" if mask else ""
        return text


class _Endings(dict[tuple[int, ...], str]):
    """The ends of one kind of line, by their numbers. To look one up costs far less than to spell it."""

    def __init__(self, template: str) -> None:
        self._template = template

    def __missing__(self, numbers: tuple[int, ...]) -> str:
        if len(self) > 4096:
            self.clear()
        text = self[numbers] = self._template.format(*numbers)
        return text


_HOLDINGS = _Holdings()
_CLOCKS, _OUTCOMES = _Endings(" ms={} bank={}\n"), _Endings("leader={} winner={} points={}")
_SPACED = tuple([f" {name}" for name in NAMES])
_CLUBS, _DIAMONDS, _HEARTS, _SPADES = SUIT_MASKS


def lead_or_follow(state: _CardToPlay, turn: int, ms: int, bank: int) -> str:
    legal, trick = state.legal, state.trick
    cards = _HOLDINGS.get(legal) or (
        _HOLDINGS[legal & _CLUBS]
        + _HOLDINGS[legal & _DIAMONDS]
        + _HOLDINGS[legal & _HEARTS]
        + _HOLDINGS[legal & _SPADES]
    )
    played = ""
    for card in trick:
        played += _SPACED[card]
    return f"{'FOLLOW' if trick else 'LEAD'} {turn!s}{played} legal={cards[1:]}{_CLOCKS[ms, bank]}"


def trick(played: Sequence[int], leader: int, winner: int, points: int, more: str = "") -> str:
    """`played` ends with its cards in the order played, and the line has them in seat order."""
    a, b, c, d = _SEAT_ORDER[leader](played)
    return f"TRICK {NAMES[a]} {NAMES[b]} {NAMES[c]} {NAMES[d]} {_OUTCOMES[leader, winner, points]}{more}\n"


def round_over(totals: Sequence[int], points: Sequence[int], more: Mapping[str, object]) -> str:
    return f"ROUND {_listed(totals, ' ')} points={_listed(points)}{_fields(more)}\n"


def end(totals: Sequence[int], places: Sequence[int], forfeits: Collection[int]) -> str:
    listed = _listed(sorted(forfeits)) or None
    return f"END {_listed(totals, ' ')} places={_listed(places)}{_fields({'forfeits': listed})}\n"


def fault(turn: int, kind: str, played: str, rule: str | None, forfeit: bool) -> str:
    return f"FAULT {turn} {kind} played={played}{_fields({'rule': rule, 'forfeit': 1 if forfeit else None})}\n"


def overruled(turn: int, played: str) -> str:
    """From `arena rerun`, in the one line by which any bot learns that its answer was not the one played."""
    return f"FAULT {turn} timeout played={played} rerun=1\n"


def card(seat: int, played: int) -> str:
    return f"CARD {seat} {NAMES[played]}\n"


def incident(seat: int, kind: str, reason: str) -> str:
    return f"INCIDENT {seat} {kind} reason={reason}\n"


def table(place: int, members: Sequence[str], host: int) -> str:
    return f"TABLE {place} members={_listed(members)} host={host}\n"


def with_barred(prompt: str, barred: Mapping[int, str]) -> str:
    listed = _listed(f"{NAMES[card]}:{rule}" for card, rule in barred.items())
    return f"{prompt[:-1]}{_fields({'barred': listed or None})}\n"


def error(code: str, text: str) -> str:
    return f"ERROR {code} {printable(text, 600)}\n"


def bye(code: str, text: str = "") -> str:
    return f"BYE {code} {printable(text, 600)}".rstrip() + "\n"


def replayed(line: str) -> str:
    return f"{line[:-1]}{REPLAY_MARK}\n"


def parse(line: str) -> tuple[str, list[str], dict[str, str]]:
    """A server's line as its verb, positional words and fields. `ERROR` and `BYE` give a code and a text as words."""
    verb, *rest = line.split() or [""]
    if verb in ("ERROR", "BYE"):
        return verb, ["".join(rest[:1]), " ".join(rest[1:])], {}
    words, fields = [], {}
    for word in rest:
        if "=" in word:
            key, _, value = word.partition("=")
            fields[key] = value
        else:
            words.append(word)
    return verb, words, fields
