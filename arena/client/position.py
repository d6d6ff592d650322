"""Testing a bot with no server, by handing it a position."""

from collections.abc import Iterable, Sequence

from arena.cards import NUMBERS, Card
from arena.client.driver import choose
from arena.client.player import Player, seated
from arena.games.hearts.rules import winning_place
from arena.games.hearts.view import View
from arena.games.interface import Trick


def ask(
    bot: type[Player],
    hand: str | Iterable[str],
    trick: str | Iterable[str] = "",
    *,
    played: str | Iterable[str] = "",
    seat: int = 0,
    totals: Sequence[int] = (0, 0, 0, 0),
    seed: int = 0,
) -> Card:
    """The card that `bot` plays when it holds `hand` and the open trick is `trick`.

    `played` is the round's finished tricks in the order played, of which the bot is told one by one. The position
    need not be a whole round. Raises `ValueError` for a position that cannot be, or for an illegal answer.
    """
    held, open_trick, history = _cards(hand), _cards(trick), _cards(played)
    everything = held + open_trick + history
    if twice := {card for card in everything if everything.count(card) > 1}:
        raise ValueError(f"{' '.join(sorted(twice))} appears twice; `hand` holds only the cards not yet played")
    if not held or len(open_trick) > 3 or len(history) % 4 or seat not in range(4):
        raise ValueError(
            "give a hand of at least one card, a trick of at most three, whole tricks and a seat of 0 to 3"
        )
    tricks = _tricks(history, last_winner=(seat - len(open_trick)) % 4)
    dealt = held + [finished.cards[seat] for finished in tricks]

    view = View(seat)
    view.totals = list(totals)
    player = seated(bot, view, seed)
    view.start_round(dealt, 1)
    player.take_hand(dealt)
    for finished in tricks:
        view.finish_trick(finished)
        player.end_trick(finished)
    view.trick = open_trick
    card = choose(player, list(open_trick), view.legal())
    if card not in view.legal():
        raise ValueError(f"{bot.__name__} played {card}, which is not legal for {view.describe()}")
    return card


def _cards(cards: str | Iterable[str]) -> list[Card]:
    return [Card(word) for word in (cards.replace(",", " ").split() if isinstance(cards, str) else cards)]


def _tricks(history: list[Card], last_winner: int) -> list[Trick]:
    """Work out who led each trick, backwards from who leads now."""
    tricks: list[Trick] = []
    winner = last_winner
    for first in reversed(range(0, len(history), 4)):
        cards = tuple(history[first : first + 4])
        leader = (winner - winning_place([NUMBERS[card] for card in cards])) % 4
        tricks.insert(0, Trick(cards[-leader:] + cards[:-leader], leader, winner, sum(card.points for card in cards)))
        winner = leader
    return tricks
