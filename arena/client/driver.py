"""From the server's lines to a player's methods, with no I/O. House bots are driven by this too."""

from __future__ import annotations

from arena.cards import CARDS, SUITS, Card, read_card
from arena.client.base import BasePlayer, seated
from arena.client.player import Player
from arena.errors import ArenaError, CheckError
from arena.games.hearts.duck import duck_pass
from arena.games.hearts.switches import CARDS_PASSED
from arena.games.tricks import Trick
from arena.protocol import notices
from arena.text import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    from arena.client.belote_player import BelotePlayer
    from arena.games.interface import Rules

    _T = TypeVar("_T")

_CO_VARARGS = 4
"""As in `inspect`, which would slow the start of every bot."""


class BotError(CheckError):
    """The bot's own code failed. The message holds its traceback and the position."""


class _Numbers(dict[str, list[int]]):
    """The values of some fields, by the text of a line's fields. Few texts come, and each comes often."""

    def __init__(self, *keys: str) -> None:
        self._keys = keys

    def __missing__(self, text: str) -> list[int]:
        if len(self) > 4096:
            self.clear()
        fields = notices.parse(f"_ {text}")[2]
        numbers = self[text] = [int(fields[key]) for key in self._keys]
        return numbers


_OUTCOMES, _CLOCKS = _Numbers("leader", "winner", "points"), _Numbers("ms", "bank")
_card = CARDS.__getitem__


def choose(player: BasePlayer, trick: list[Card], legal: list[Card]) -> Card:
    """Ask a player for its card. The card may be illegal: the dealer judges that."""
    answer: object = player.follow(trick, legal) if trick else player.lead(legal)
    if type(answer) is Card:
        return answer
    card = read_card(answer) if isinstance(answer, str) else None
    if card is None:
        method = "follow" if trick else "lead"
        raise TypeError(f"{type(player).__name__}.{method} returned {answer!r}; it must return one card from `legal`")
    return card


def answers_of(bot: type[BasePlayer]) -> tuple[str, ...]:
    """A `Player` answers `PASS` if it overrides `pass_cards`. One that cannot take a hand means something else."""
    if bot._arena_answers:
        return bot._arena_answers
    method: Any = getattr(bot, "pass_cards", None)
    if method is Player.pass_cards or not (code := getattr(method, "__code__", None)):
        return ()
    required = code.co_argcount - len(method.__defaults__ or ())
    return ("PASS",) if required <= 2 and (code.co_argcount >= 2 or code.co_flags & _CO_VARARGS) else ()


def choose_pass(player: Player, hand: list[Card]) -> list[Card]:
    """Ask a player for its three cards. It may not hold them: the dealer judges that."""
    answer: object = player.pass_cards(hand)
    words = answer.replace(",", " ").split() if isinstance(answer, str) else answer
    given = list(words) if hasattr(words, "__iter__") else []
    cards = [card for word in given if isinstance(word, str) and (card := read_card(word))]
    if not len(given) == len(set(cards)) == CARDS_PASSED:
        cure = "it must return three different cards of `hand`"
        raise TypeError(f"{type(player).__name__}.pass_cards returned {answer!r}; {cure}")
    return cards


def choose_bid(player: BelotePlayer, legal: list[str]) -> str:
    """Ask a player for its bid. The suit may not be on offer: the dealer judges that."""
    answer: object = player.bid(legal)
    if not (isinstance(answer, str) and answer.lower() in ("pass", *SUITS)):
        cure = 'it must return one word of `legal`: "pass", or a suit such as "h"'
        raise TypeError(f"{type(player).__name__}.bid returned {answer!r}; {cure}")
    return answer.lower()


def bots_traceback(error: BaseException) -> str:
    """A traceback without the client's frames that lead to the bot's."""
    import traceback

    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__", "").startswith(("arena.client", "runpy")):
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames))


class Driver:
    """One bot across the games of one connection."""

    def __init__(self, bot: type[BasePlayer]) -> None:
        self._bot = bot
        self.view = bot._arena_new_view(0, bot._arena_rules)
        self._player = seated(BasePlayer, self.view)
        self._to_pass: list[Card] | None = None

    @classmethod
    def tracker(cls, rules: Rules) -> Driver:
        """One that is there only for its `view`, on behalf of a process or a person."""
        from arena.client.belote_player import BelotePlayer

        return cls({"Hearts": Player, "Belote": BelotePlayer}[rules.game])

    def hear(self, line: str) -> str | None:
        """Take a line from the server. Returns the line that answers a prompt."""
        verb, _, rest = line.partition(" ")
        try:
            if verb == "TRICK":
                self._hear_trick(rest)
            elif verb in notices.PROMPTS:
                return self._hear_prompt(verb, rest)
            else:
                self._hear_notice(*notices.parse(line))
        except (LookupError, ValueError):
            raise ArenaError(f"cannot follow the line '{printable(line)}'; is this a Card Arena server?") from None
        return None

    def _hear_trick(self, rest: str) -> None:
        a, b, c, d, fields = rest.split(None, 4)
        leader, winner, points = _OUTCOMES[fields]
        trick = tuple.__new__(Trick, ((CARDS[a], CARDS[b], CARDS[c], CARDS[d]), leader, winner, points))
        self.view.finish_trick(trick)
        try:
            self._player.end_trick(trick)
        except Exception as error:
            raise self._failure(error) from error

    def _hear_prompt(self, verb: str, rest: str) -> str:
        head, _, tail = rest.partition(" legal=")
        turn, *played = head.split()
        listed, _, fields = tail.partition(" ")
        if "=" in head:  # fields may come in any order
            played, listed, fields = [word for word in played if "=" not in word], listed.strip(), f"{head} {fields}"
        view, player, offered = self.view, self._player, listed.split(",")
        trick = [*map(_card, played)]
        view.open_trick(tuple(trick), view.seat)
        ms, bank = _CLOCKS[fields]
        player._arena_time_left = (ms + bank) / 1000 if ms else None
        if verb == "BID":
            return f"PLAY {turn} {self._call(choose_bid, player, offered)}\n"
        legal = [*map(_card, offered)]
        if verb == "PASS":
            return f"PLAY {turn} {self._next_to_pass(legal)}\n"
        try:
            return "PLAY " + turn + " " + choose(player, trick, legal) + "\n"
        except Exception as error:
            raise self._failure(error) from error

    def _hear_notice(self, verb: str, words: list[str], fields: dict[str, str]) -> None:
        view, player = self.view, self._player
        if verb in ("DEAL", "CALL", "HAND"):
            view.hear(verb, words, fields)
            self._to_pass = None
            if verb == "HAND":
                self._call(player.take_hand, [CARDS[word] for word in words])
        elif verb == "ROUND":
            view.totals = [int(word) for word in words]
            self._call(player.end_round, [int(word) for word in fields["points"].split(",")], list(view.totals))
        elif verb == "GAME":
            self.view = self._bot._arena_new_view(range(4)[int(words[0])], fields.get("rules", "plain"))
            self._player = self._call(seated, self._bot, self.view, int(fields["seed"]), fields["players"].split(","))

    def _next_to_pass(self, legal: list[Card]) -> Card:
        """The player is asked once for all three. After a fault, the dealer may have passed one of them already."""
        if self._to_pass is None:
            self._to_pass = self._call(choose_pass, self._player, list(self.view.hand))
        card = next((card for card in self._to_pass if card in legal or card not in self.view.hand), None)
        if card and card not in legal:
            self._to_pass.remove(card)
        return card or duck_pass(legal)[0]

    def _call(self, method: Callable[..., _T], *arguments: object) -> _T:
        try:
            return method(*arguments)
        except Exception as error:
            raise self._failure(error) from error

    def _failure(self, error: Exception) -> BotError:
        position = f"\nThe position: {self.view.describe()}" if self.view.round else ""
        return BotError(bots_traceback(error).rstrip() + position)
