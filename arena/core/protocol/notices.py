"""The server's lines, each in its one spelling. Every game has these lines."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Protocol

from arena.core.cards import NAMES, SUIT_MASKS, spell
from arena.core.text import printable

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
    return f"HAND {' '.join(spell(cards))} round={round_number}{_fields(more) if more else ''}\n"


class _CardToPlay(Protocol):
    """What a prompt shows of a round."""

    legal: int
    trick: list[int]


class _Holdings(dict[int, str]):
    """The cards of one suit's mask, each after a comma. There are at most 4 * 8,192 of them."""

    def __missing__(self, mask: int) -> str:
        highest = mask.bit_length() - 1
        text = self[mask] = f"{self[mask ^ 1 << highest]},{NAMES[highest]}" if mask else ""
        _LEGAL[mask] = text.replace(",", " legal=", 1)
        return text


_HOLDINGS = _Holdings()
_LEGAL: dict[int, str] = {}
"""The same, as a field. To look text up costs far less than to spell it, and least in a plain dictionary."""
_CLOCKS: dict[int, dict[int, str]] = {}
"""By `ms`, and then by `bank`."""
_TAKEN = [[f" leader={leader} winner={winner} points=" for winner in range(4)] for leader in range(4)]
_SPACED = tuple([f" {name}" for name in NAMES])
_CLUBS, _DIAMONDS, _HEARTS, _SPADES = SUIT_MASKS


def _legal(mask: int) -> str:
    known = _HOLDINGS
    cards = f"{known[mask & _CLUBS]}{known[mask & _DIAMONDS]}{known[mask & _HEARTS]}{known[mask & _SPADES]}"
    return cards.replace(",", " legal=", 1)


def _clock(ms: int, bank: int) -> str:
    if len(_CLOCKS) > 64 or len(_CLOCKS.get(ms, ())) > 1024:
        _CLOCKS.clear()
    return _CLOCKS.setdefault(ms, {}).setdefault(bank, f" ms={ms} bank={bank}\n")


def lead_or_follow(state: _CardToPlay, turn: int, ms: int, bank: int) -> str:
    legal = _LEGAL.get(state.legal) or _legal(state.legal)
    try:
        clock = _CLOCKS[ms][bank]
    except KeyError:
        clock = _clock(ms, bank)
    played = ""
    for card in state.trick:
        played += _SPACED[card]
    return f"{'FOLLOW ' if played else 'LEAD '}{turn!s}{played}{legal}{clock}"


def trick(played: Sequence[int], leader: int, winner: int, points: int, more: str = "") -> str:
    """`played` ends with its cards in the order played, and the line has them in seat order."""
    a, b, c, d = _SEAT_ORDER[leader](played)
    return f"TRICK{_SPACED[a]}{_SPACED[b]}{_SPACED[c]}{_SPACED[d]}{_TAKEN[leader][winner]}{points!s}{more}\n"


def round_over(totals: Sequence[int], points: Sequence[int], more: Mapping[str, object]) -> str:
    return "ROUND {} {} {} {} points={},{},{},{}{}\n".format(*totals, *points, _fields(more))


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


def _in_any_script(names: Iterable[str]) -> str:
    from urllib.parse import quote  # not at the top, since every bot loads this module

    return _listed(quote(name, safe="") for name in names)


def _lists(lists: Mapping[str, Iterable[int]]) -> str:
    """Fields, less those that are empty."""
    return _fields({key: _listed(values) or None for key, values in lists.items()})


def table(
    place: int, members: Sequence[str], host: int, shown: Sequence[str], hints: bool, **lists: Iterable[int]
) -> str:
    more = {"shown": None if shown == members else _in_any_script(shown), "hints": 1 if hints else None}
    return f"TABLE {place} members={_listed(members)} host={host}{_fields(more)}{_lists(lists)}\n"


def names(shown: Sequence[str]) -> str:
    return f"NAMES shown={_in_any_script(shown)}\n"


def wait(seat: int, round_number: int, hints: bool, **lists: Iterable[int]) -> str:
    return f"WAIT {seat} round={round_number}{' hints=1' * hints}{_lists(lists)}\n"


def cover(seat: int, by: str | None) -> str:
    return f"COVER {seat} by={by}\n" if by else f"BACK {seat}\n"


def hint(words: Sequence[str], by: str, round_number: int, turn: int | None) -> str:
    return f"HINT {_listed(words, ' ')} by={by} round={round_number}{_fields({'turn': turn})}\n"


def with_barred(prompt: str, barred: Mapping[int, str]) -> str:
    listed = _listed(f"{NAMES[card]}:{rule}" for card, rule in barred.items())
    return f"{prompt[:-1]}{_fields({'barred': listed or None})}\n"


def error(code: str, text: str) -> str:
    return f"ERROR {code} {printable(text, 600)}\n"


def bye(code: str, text: str = "") -> str:
    return f"BYE {code} {printable(text, 600)}".rstrip() + "\n"


def replayed(line: str) -> str:
    return f"{line[:-1]}{REPLAY_MARK}\n"
