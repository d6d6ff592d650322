"""From the server's lines to a `Player`'s methods, with no I/O. House bots are driven by this too."""

from collections.abc import Callable
from typing import TypeVar

from arena.cards import CARDS, Card, read_card
from arena.client.player import Player, seated
from arena.errors import ArenaError, CheckError
from arena.games.hearts.view import View
from arena.games.interface import Trick
from arena.protocol import notices
from arena.text import printable

_T = TypeVar("_T")


class BotError(CheckError):
    """The bot's own code failed. The message holds its traceback and the position."""


def choose(player: Player, trick: list[Card], legal: list[Card]) -> Card:
    """Ask a player for its card. The card may be illegal: the dealer judges that."""
    answer: object = player.follow(trick, legal) if trick else player.lead(legal)
    card = read_card(answer) if isinstance(answer, str) else None
    if card is None:
        method = "follow" if trick else "lead"
        raise TypeError(f"{type(player).__name__}.{method} returned {answer!r}; it must return one card from `legal`")
    return card


def bots_traceback(error: BaseException) -> str:
    """A traceback without the client's frames that lead to the bot's."""
    import traceback

    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__", "").startswith(("arena.client", "runpy")):
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames))


class Driver:
    """One bot across the games of one connection."""

    def __init__(self, bot: type[Player]) -> None:
        self._bot = bot
        self.view = View(0)
        self._player = seated(Player, self.view)

    def hear(self, line: str) -> str | None:
        """Take a line from the server. Returns the line that answers a prompt."""
        try:
            return self._hear(*notices.parse(line))
        except (LookupError, ValueError):
            raise ArenaError(f"cannot follow the line '{printable(line)}'; is this a Card Arena server?") from None

    def _hear(self, verb: str, words: list[str], fields: dict[str, str]) -> str | None:
        view, player = self.view, self._player
        if verb == "TRICK":
            cards = (CARDS[words[0]], CARDS[words[1]], CARDS[words[2]], CARDS[words[3]])
            trick = Trick(cards, int(fields["leader"]), int(fields["winner"]), int(fields["points"]))
            view.finish_trick(trick)
            self._call(player.end_trick, trick)
        elif verb in notices.PROMPTS:
            turn, view.trick = words[0], [CARDS[word] for word in words[1:]]
            legal = [CARDS[word] for word in fields["legal"].split(",")]
            ms = int(fields["ms"])
            player._arena_time_left = (ms + int(fields["bank"])) / 1000 if ms else None
            return f"PLAY {turn} {self._call(choose, player, list(view.trick), legal)}\n"
        elif verb == "HAND":
            hand = [CARDS[word] for word in words]
            view.start_round(hand, int(fields["round"]))
            self._call(player.take_hand, hand)
        elif verb == "ROUND":
            view.totals = [int(word) for word in words]
            self._call(player.end_round, [int(word) for word in fields["points"].split(",")], list(view.totals))
        elif verb == "GAME":
            self.view = View(range(4)[int(words[0])])
            self._player = self._call(seated, self._bot, self.view, int(fields["seed"]), fields["players"].split(","))
        return None

    def _call(self, method: Callable[..., _T], *arguments: object) -> _T:
        try:
            return method(*arguments)
        except Exception as error:
            position = f"\nThe position: {self.view.describe()}" if self.view.round else ""
            raise BotError(bots_traceback(error).rstrip() + position) from error
