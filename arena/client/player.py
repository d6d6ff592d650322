"""The class that bots are written on."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from random import Random
from typing import Any, Generic, TypeVar

from arena.cards import Card
from arena.client.later_names import give_way
from arena.games.hearts.duck import duck_pass
from arena.games.hearts.view import View
from arena.games.interface import Trick

_T = TypeVar("_T")
_P = TypeVar("_P", bound="Player")


class _CopiedOnRead(Generic[_T]):
    """Bookkeeping that a bot cannot corrupt: each read gives a copy, and a bot that assigns the name has its own."""

    def __init__(self, read: Callable[["Player"], _T]) -> None:
        self._read = read
        self.__doc__ = read.__doc__

    def __get__(self, player: "Player", owner: type | None = None) -> _T:
        return self if player is None else self._read(player)


class Player:
    """A Hearts bot. One is made for each game. Override what you need; by default it plays its lowest legal card."""

    _arena_view: View
    _arena_seed = 0
    _arena_players: Sequence[str] = ()
    _arena_time_left: float | None = None

    def __init__(self, seat: int) -> None:
        if not hasattr(self, "_arena_view"):
            self._arena_view = View(seat)

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        give_way(cls, Player)

    def pass_cards(self, hand: list[Card]) -> Iterable[str]:
        """Return three cards of `hand` to pass to seat `gave_to`. By default they are those that `duck` passes."""
        return duck_pass(hand)

    def take_hand(self, hand: list[Card]) -> None:
        """A round is played with these 13 cards. They are in dealt order, and those that were passed to me are last."""

    def lead(self, legal: list[Card]) -> str:
        """Return the card to lead."""
        return min(legal)

    def follow(self, trick: list[Card], legal: list[Card]) -> str:
        """Return the card to add to `trick`, which is in the order played."""
        return min(legal)

    def end_trick(self, trick: Trick) -> None:
        """A trick is over."""

    def end_round(self, points: list[int], totals: list[int]) -> None:
        """A round is over, with this score and these running totals, in seat order."""

    @_CopiedOnRead
    def seat(self) -> int:
        """My seat, 0 to 3."""
        return self._arena_view.seat

    @_CopiedOnRead
    def players(self) -> list[str]:
        """The four names, in seat order."""
        return list(self._arena_players)

    @_CopiedOnRead
    def rules(self) -> set[str]:
        """This game's switches, such as "pass" and "jack". Under `plain` there are none."""
        return set(self._arena_view.switches.on)

    @_CopiedOnRead
    def gave(self) -> list[Card]:
        """The cards that I passed in this round."""
        return list(self._arena_view.gave)

    @_CopiedOnRead
    def gave_to(self) -> int | None:
        """The seat that I pass to in this round, or `None` if it has no pass."""
        return self._arena_view.gave_to()

    @_CopiedOnRead
    def got(self) -> list[Card]:
        """The cards that were passed to me in this round."""
        return list(self._arena_view.got)

    @_CopiedOnRead
    def got_from(self) -> int | None:
        """The seat that passes to me in this round, or `None` if it has no pass."""
        return self._arena_view.got_from()

    @_CopiedOnRead
    def hand(self) -> list[Card]:
        """The cards that I still hold, sorted by suit."""
        return list(self._arena_view.hand)

    @_CopiedOnRead
    def tricks(self) -> list[Trick]:
        """This round's finished tricks."""
        return list(self._arena_view.tricks)

    @_CopiedOnRead
    def played(self) -> list[Card]:
        """Every card played this round, in order, those of the open trick included."""
        return self._arena_view.played()

    @_CopiedOnRead
    def voids(self) -> list[set[str]]:
        """For each seat, the suits that it has shown it is out of."""
        return self._arena_view.voids()

    @_CopiedOnRead
    def hearts_broken(self) -> bool:
        """Whether a finished trick of this round has broken hearts. Under `free-hearts` it is always true."""
        return self._arena_view.hearts_broken()

    @_CopiedOnRead
    def points(self) -> list[int]:
        """The points that each seat has taken this round, with -10 for `Jd` under `jack`."""
        return list(self._arena_view.points)

    @_CopiedOnRead
    def totals(self) -> list[int]:
        """Each seat's total from the finished rounds."""
        return list(self._arena_view.totals)

    @_CopiedOnRead
    def time_left(self) -> float | None:
        """The seconds that this move may take from when it was asked, bank included. `None` with no clock."""
        return self._arena_time_left

    @cached_property
    def random(self) -> Random:
        """Randomness from this game's `seed=`, so that the game can be played again."""
        return Random(self._arena_seed)


def check_is_a_bot(bot: object, function: str) -> None:
    if not (isinstance(bot, type) and issubclass(bot, Player)):
        raise TypeError(f"pass {function}() the class itself, a subclass of Player, as in {function}(MyBot)")


def seated(bot: type[_P], view: View, seed: int = 0, players: Sequence[str] = ()) -> _P:
    """Make a bot whose bookkeeping works from the first line of its `__init__`, whether or not that calls ours."""
    player = bot.__new__(bot)
    player._arena_view, player._arena_seed, player._arena_players = view, seed, players
    bot.__init__(player, view.seat)
    return player
