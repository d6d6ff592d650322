"""The server's lines: writing each in its one spelling, and reading them back."""

from collections.abc import Iterable, Sequence

from arena.cards import NAMES, SUIT_MASKS, spell
from arena.text import printable

GREETING = "ARENA 1\n"
PROMPTS = ("LEAD", "FOLLOW")
GAME_VERBS = ("GAME", "HAND", "TRICK", "ROUND", "END", "FAULT")
"""The lines that a resumption repeats."""
REPLAY_MARK = " replay=1"


def _listed(values: Iterable[object], separator: str = ",") -> str:
    return separator.join(map(str, values))


def welcome(name: str, key: str) -> str:
    return f"WELCOME {name} resume={key}\n"


def game(seat: int, game_id: int, players: Sequence[str], seed: int) -> str:
    return f"GAME {seat} id={game_id} players={_listed(players)} seed={seed}\n"


def hand(cards: Sequence[int], round_number: int) -> str:
    return f"HAND {' '.join(spell(cards))} round={round_number}\n"


class _Holdings(dict[int, str]):
    """The cards of one suit's mask, each after a comma. There are at most 4 * 8,192 of them."""

    def __missing__(self, mask: int) -> str:
        highest = mask.bit_length() - 1
        text = self[mask] = f"{self[mask ^ 1 << highest]},{NAMES[highest]}" if mask else ""
        return text


_HOLDINGS = _Holdings()
_CLUBS, _DIAMONDS, _HEARTS, _SPADES = SUIT_MASKS


def prompt(turn: int, trick: Sequence[int], legal: int, ms: int, bank: int) -> str:
    cards = _HOLDINGS.get(legal) or (
        _HOLDINGS[legal & _CLUBS]
        + _HOLDINGS[legal & _DIAMONDS]
        + _HOLDINGS[legal & _HEARTS]
        + _HOLDINGS[legal & _SPADES]
    )
    if not trick:
        return f"LEAD {turn} legal={cards[1:]} ms={ms} bank={bank}\n"
    played = ""
    for card in trick:
        played += NAMES[card] + " "
    return f"FOLLOW {turn} {played}legal={cards[1:]} ms={ms} bank={bank}\n"


def trick(cards: Sequence[int], leader: int, winner: int, points: int) -> str:
    a, b, c, d = cards
    return f"TRICK {NAMES[a]} {NAMES[b]} {NAMES[c]} {NAMES[d]} leader={leader} winner={winner} points={points}\n"


def round_over(totals: Sequence[int], points: Sequence[int], moon: int | None) -> str:
    return f"ROUND {_listed(totals, ' ')} points={_listed(points)}{'' if moon is None else f' moon={moon}'}\n"


def end(totals: Sequence[int], places: Sequence[int], forfeits: Sequence[int]) -> str:
    listed = f" forfeits={_listed(sorted(forfeits))}" if forfeits else ""
    return f"END {_listed(totals, ' ')} places={_listed(places)}{listed}\n"


def fault(turn: int, kind: str, played: str, rule: str | None, forfeit: bool) -> str:
    return f"FAULT {turn} {kind} played={played}{f' rule={rule}' if rule else ''}{' forfeit=1' if forfeit else ''}\n"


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
