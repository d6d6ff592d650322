"""From the server's lines to a player's methods, with no I/O. House bots are driven by this too."""

from __future__ import annotations

from arena.core.bots.player import BasePlayer, seated
from arena.core.cards import CARDS, Card, read_card
from arena.core.errors import ArenaError, CheckError
from arena.core.protocol.lines import parse_notice
from arena.core.text import printable
from arena.core.tricks import Trick

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from arena.core.interface import Rules

    _T = TypeVar("_T")

_CLIENT_MODULES = r"runpy|arena\.(client|core|games\.\w+\.player)"


class BotError(CheckError):
    """The bot's own code failed. The message holds its traceback and the position."""


class _Numbers(dict[str, list[int]]):
    """The values of some fields, by the text of a line's fields. Few texts come, and each comes often."""

    def __init__(self, *keys: str) -> None:
        self._keys = keys

    def __missing__(self, text: str) -> list[int]:
        if len(self) > 4096:
            self.clear()
        fields = parse_notice(f"_ {text}")[2]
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
    return bot._arena_answers()


def bots_traceback(error: BaseException) -> str:
    """A traceback without the client's frames that lead to the bot's."""
    import re
    import traceback

    frames = error.__traceback__
    while frames and re.match(_CLIENT_MODULES, frames.tb_frame.f_globals.get("__name__", "")):
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames))


class Driver:
    """One bot across the games of one connection."""

    def __init__(self, bot: type[BasePlayer]) -> None:
        self._bot = bot
        self.view = bot._arena_new_view(0, bot._arena_rules)
        self._player = seated(BasePlayer, self.view)
        self._prompts = ("LEAD", "FOLLOW", *answers_of(bot))

    @classmethod
    def tracker(cls, rules: Rules) -> Driver:
        """One that is there only for its `view`, on behalf of a process or a person."""

        from arena.core.registry import game_of

        tracker = cls(game_of(rules).player())
        tracker._prompts = ("LEAD", "FOLLOW", *rules.optional_prompts)
        return tracker

    def hear(self, line: str) -> str | None:
        """Take a line from the server. Returns the line that answers a prompt."""
        verb, _, rest = line.partition(" ")
        try:
            if verb == "TRICK":
                self._hear_trick(rest)
            elif verb in self._prompts:
                return self._hear_prompt(verb, rest)
            else:
                self._hear_notice(*parse_notice(line))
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
        if verb != "FOLLOW" and verb != "LEAD":
            return f"PLAY {turn} {self._call(player._arena_answer, offered)}\n"
        legal = [*map(_card, offered)]
        try:
            return "PLAY " + turn + " " + choose(player, trick, legal) + "\n"
        except Exception as error:
            raise self._failure(error) from error

    def _hear_notice(self, verb: str, words: list[str], fields: dict[str, str]) -> None:
        view, player = self.view, self._player
        if verb == "ROUND":
            view.totals = [int(word) for word in words]
            self._call(player.end_round, [int(word) for word in fields["points"].split(",")], list(view.totals))
        elif verb == "GAME":
            self.view = self._bot._arena_new_view(range(4)[int(words[0])], fields.get("rules", "plain"))
            self._player = self._call(seated, self._bot, self.view, int(fields["seed"]), fields["players"].split(","))
        else:
            view.hear(verb, words, fields)
            if verb == "HAND":
                self._call(player.take_hand, [CARDS[word] for word in words])

    def _call(self, method: Callable[..., _T], *arguments: object) -> _T:
        try:
            return method(*arguments)
        except Exception as error:
            raise self._failure(error) from error

    def _failure(self, error: Exception) -> BotError:
        position = f"\nThe position: {self.view.describe()}" if self.view.round else ""
        return BotError(bots_traceback(error).rstrip() + position)
