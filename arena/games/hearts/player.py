"""The class that Hearts bots are written on."""

from __future__ import annotations

from arena.core.bots.player import BasePlayer, bookkeeping
from arena.core.cards import CARDS, Card, read_card
from arena.games.hearts.duck import duck_pass
from arena.games.hearts.switches import CARDS_PASSED, Switches
from arena.games.hearts.view import View

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

_CO_VARARGS = 4
"""As in `inspect`, which would slow the start of every bot."""


class Player(BasePlayer):
    """A Hearts bot. One is made for each game. Override what you need; by default it plays its lowest legal card."""

    _arena_rules = "plain"
    _arena_view: View

    @classmethod
    def _arena_new_view(cls, seat: int, rules: str) -> View:
        """Any rules will do, since a bot that chooses from `legal` can sit at any table."""
        return View(seat, Switches(rules.split(",")))

    @classmethod
    def _arena_answers(cls) -> tuple[str, ...]:
        """It answers `PASS` if it overrides `pass_cards`. One that cannot take a hand means something else."""
        method: Any = cls.pass_cards
        if method is Player.pass_cards or not (code := getattr(method, "__code__", None)):
            return ()
        required = code.co_argcount - len(method.__defaults__ or ())
        return ("PASS",) if required <= 2 and (code.co_argcount >= 2 or code.co_flags & _CO_VARARGS) else ()

    def _arena_answer(self, legal: list[str]) -> str:
        """The bot is asked once for all three. After a fault, the dealer may have passed one of them already."""
        view = self._arena_view
        if view.to_pass is None:
            view.to_pass = choose_pass(self, list(view.hand))
        card = next((card for card in view.to_pass if card in legal or card not in view.hand), None)
        if card and card not in legal:
            view.to_pass.remove(card)
        return card or duck_pass([CARDS[word] for word in legal])[0]

    def pass_cards(self, hand: list[Card]) -> Iterable[str]:
        """Return three cards of `hand` to pass to seat `gave_to`. By default they are those that `duck` passes."""
        return duck_pass(hand)

    @bookkeeping
    def rules(self) -> set[str]:
        """This game's switches, such as "pass" and "jack". Under `plain` there are none."""
        return set(self._arena_view.switches.on)

    @bookkeeping
    def gave(self) -> list[Card]:
        """The cards that I passed in this round."""
        return list(self._arena_view.gave)

    @bookkeeping
    def gave_to(self) -> int | None:
        """The seat that I pass to in this round, or `None` if it has no pass."""
        return self._arena_view.gave_to()

    @bookkeeping
    def got(self) -> list[Card]:
        """The cards that were passed to me in this round."""
        return list(self._arena_view.got)

    @bookkeeping
    def got_from(self) -> int | None:
        """The seat that passes to me in this round, or `None` if it has no pass."""
        return self._arena_view.got_from()

    @bookkeeping
    def voids(self) -> list[set[str]]:
        """For each seat, the suits that it has shown it is out of."""
        return self._arena_view.voids()

    @bookkeeping
    def hearts_broken(self) -> bool:
        """Whether a finished trick of this round has broken hearts. Under `free-hearts` it is always true."""
        return self._arena_view.hearts_broken()

    @bookkeeping
    def points(self) -> list[int]:
        """The points that each seat has taken this round, with -10 for `Jd` under `jack`."""
        return list(self._arena_view.points)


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
