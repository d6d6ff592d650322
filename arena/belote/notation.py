"""Headers and tricks as people type them, and what to say about a line that is neither."""

import re
from collections.abc import Sequence

from arena.belote.errors import BeloteError
from arena.core.cards import SUIT_SYMBOLS, SUITS, read_card
from arena.core.text import printable, suggestion
from arena.games.belote.scoring import DECK, SUIT_WORDS

TITLE_LIMIT = 10
HEADERS = {f"{suit} {team + 1}": (number, team) for number, suit in enumerate(SUITS) for team in range(2)}
"""The exact spelling of each header, with its trump suit and contracting team."""
HEADER_FORM = "a header is the trump suit (c, d, h or s), then the contracting team (1 or 2), as in 's 2'"

_SYMBOLS = {symbol: suit for suit, symbol in SUIT_SYMBOLS.items()} | dict(zip("♧♢♡♤", SUITS, strict=True))
_INVISIBLE = "\ufeff\ufe0e\ufe0f\u200b\u200e\u200f\u2060\x1a"  # marks of byte order, emoji style, direction, DOS's end
_FULL_WIDTH = {chr(code + 0xFEE0): chr(code) for code in range(ord("!"), ord("~") + 1)}
_PLAIN = str.maketrans(_SYMBOLS | _FULL_WIDTH | dict.fromkeys(_INVISIBLE, "") | dict.fromkeys('"“”', " "))
_CARDS = {form: card for name, card in DECK.items() for form in (name.lower(), name.replace("T", "10").lower())}
_TRUMPS = {form: number for number, word in enumerate(SUIT_WORDS) for form in (word[0], word[:-1], word)}

_FRENCH_RANKS = {"r": "K", "d": "Q", "v": "J", "1": "A"}
_FRENCH_SUITS = {"trèfle": "c", "trefle": "c", "carreau": "d", "cœur": "h", "coeur": "h", "pique": "s"}
_SUIT_ADVICE = "write c for clubs (trèfle), d for diamonds (carreau), h for hearts (cœur) and s for spades (pique)"
_TITLE_WORDS = ("belote", "board", "day", "deal", "donne", "game", "hand", "match", "partie", "round", "table", "week")
_EXCEL_HINT = "sep="
_LIKE_A_CARD = r"(?:(?:10|[1-9tjqkardv])[cdhspkt]|[cdhs](?:10|[7-9tjqka]))"


def words_of(line: str) -> list[str]:
    """A line's words, without its comment, its separators and what cannot be seen."""
    if not line.isascii() or '"' in line or "\x1a" in line:
        line = line.translate(_PLAIN)
    return line.partition("#")[0].replace(",", " ").replace(";", " ").split()


def quoted(text: str) -> str:
    return f"'{printable(text, 60)}'"


def header_in(words: Sequence[str]) -> tuple[int, int] | None:
    """The trump suit and the contracting team, if the words are a header."""
    if len(words) == 2 and words[1] in ("1", "2") and words[0].lower() in _TRUMPS:
        return _TRUMPS[words[0].lower()], int(words[1]) - 1
    return None


def trick_in(words: Sequence[str], leader: int, trick: int) -> tuple[int, ...]:
    """The four cards of trick number `trick`. Raises `BeloteError` if the words are anything else."""
    if len(words) != 4:
        raise BeloteError(
            "length",
            f"trick {trick} should have 4 cards, not {len(words)}!",
            "write one trick a line, in the order played, as in 'Qh 8h Ah 9h'",
            trick=trick,
        )
    try:
        return tuple([_CARDS[word.lower()] for word in words])
    except KeyError:
        place, word = next((place, word) for place, word in enumerate(words) if word.lower() not in _CARDS)
    player = (leader + place) % 4 + 1
    sentence = f"player {player} should not have {quoted(word)}, which is not in the deck!"
    raise BeloteError("card", sentence, _card_advice(word.lower()), player, printable(word, 60), trick)


def _card_advice(word: str) -> str:
    rank, suit = word[:-1], word[-1:]
    if rank == "1" and suit in _TRUMPS:
        return f"1 could be a French ace or a mistyped 10: write A{suit} for the ace or T{suit} for the ten"
    if rank in _FRENCH_RANKS and suit in _TRUMPS:
        return (
            f"{rank.upper()} looks like a French rank letter: write {_FRENCH_RANKS[rank]}{suit}, "
            "with K for the king (R), Q for the queen (D) and J for the jack (V)"
        )
    if read_card(word):
        return "Belote is played with 32 cards, 7 to A"
    if word[1:] + word[:1] in _CARDS:
        return f"the rank comes before the suit: write {read_card(word[1:] + word[:1])}"
    if suit in ("p", "k", "t") and (rank + "s" in _CARDS or rank in _FRENCH_RANKS):
        return f"{suit.upper()} looks like a French suit letter: {_SUIT_ADVICE}; the ranks are 7 8 9 T J Q K A"
    return "a card is a rank (7 8 9 T J Q K A), then a suit (c d h s), as in Td"


def bad_header(words: Sequence[str]) -> BeloteError:
    if resembles_trick(words):
        return BeloteError("header", "a deal should start with a header, not a trick!", HEADER_FORM)
    advice = HEADER_FORM
    if len(words) == 2:
        suit = words[0].lower()
        if suit in _TRUMPS:
            advice = "the contracting team is 1 (players 1 and 3) or 2 (players 2 and 4)"
        elif suit.rstrip("sx") in _FRENCH_SUITS or suit in ("p", "k", "t"):
            advice = f"{quoted(words[0])} looks like a French suit: {_SUIT_ADVICE}"
        elif len(suit) > 3 and (nearest := suggestion(suit, SUIT_WORDS)).endswith("?"):
            advice = f"{quoted(words[0])} is not a suit; {nearest}"
    return BeloteError("header", f"{quoted(' '.join(words))} is not a header!", advice)


def _pieces(words: Sequence[str]) -> list[str]:
    return re.findall(r"[^\W_]+", " ".join(words).lower())


def _names_suit(piece: str) -> bool:
    return piece in _TRUMPS or piece.rstrip("sx") in _FRENCH_SUITS


def resembles_trick(words: Sequence[str]) -> bool:
    """Whether the words are a trick, or could be a mistyped one."""
    if len(words) == 4 and words[0].lower() in _CARDS and words[1].lower() in _CARDS:
        return True
    pieces = _pieces(words)
    cards = sum(re.fullmatch(_LIKE_A_CARD, piece) is not None for piece in pieces)
    return (
        cards >= 2
        or (cards == 1 and len(pieces) <= 2 and pieces[-1] not in ("1", "2"))
        or sum(map(_names_suit, pieces)) >= 3
        or (len(words) >= 4 and max(map(len, words)) <= 3)
        or re.fullmatch(_LIKE_A_CARD + "{3,}", "".join(pieces)) is not None
    )


def resembles_header(words: Sequence[str]) -> bool:
    """Whether the words could be a mistyped header. They are known not to be a good one."""
    if resembles_trick(words):
        return False
    pieces = _pieces(words)
    numbers = [piece for piece in pieces if piece.isdigit() and len(piece) <= 2]
    if len(pieces) > 2:
        suits = [piece for piece in pieces if _names_suit(piece) and (len(piece) > 1 or piece in words)]
        return bool(suits and numbers)
    if any(piece in _TITLE_WORDS for piece in pieces) or list(words) == [_EXCEL_HINT]:
        return False
    short = 0 < len("".join(pieces)) <= 3
    return short or bool(numbers) or any(_names_suit(piece.rstrip("0123456789")) for piece in pieces)


class Titles:
    """Tells the title lines at the top of an input from what follows them."""

    def __init__(self) -> None:
        self.count = 0
        self.over = False

    def passes(self, words: Sequence[str]) -> bool:
        """Whether to pass over the next line that is not blank."""
        self.over = (
            self.over
            or self.count == TITLE_LIMIT
            or header_in(words) is not None
            or resembles_trick(words)
            or resembles_header(words)
        )
        self.count += not self.over
        return not self.over
