"""Testing a bot with no server, by handing it a position."""

from collections.abc import Iterable, Sequence

from arena.cards import NUMBERS, Card
from arena.client.driver import answers_of, choose, choose_pass
from arena.client.player import Player, check_is_a_bot, seated
from arena.errors import ArenaError
from arena.games.hearts.switches import CARDS_PASSED, Switches, winning_place
from arena.games.hearts.view import View
from arena.games.interface import Trick
from arena.games.rule_sets import read_rules


def ask(
    bot: type[Player],
    hand: str | Iterable[str],
    trick: str | Iterable[str] = "",
    *,
    played: str | Iterable[str] = "",
    seat: int = 0,
    totals: Sequence[int] = (0, 0, 0, 0),
    seed: int = 0,
    rules: str | Iterable[str] = "plain",
    round: int = 1,
    gave: str | Iterable[str] = "",
    got: str | Iterable[str] = "",
) -> Card:
    """The card that `bot` plays when it holds `hand` and the open trick is `trick`.

    `played` is the round's finished tricks in the order played, of which the bot is told one by one. The position
    need not be a whole round. `gave` and `got` are the cards of its pass, whose direction follows from `round`.
    Raises `ValueError` for a position that cannot be, or for an illegal answer.
    """
    check_is_a_bot(bot, "ask")
    held, open_trick, history = _cards(hand), _cards(trick), _cards(played)
    everything = held + open_trick + history
    if twice := {card for card in everything if everything.count(card) > 1}:
        raise ValueError(f"{' '.join(sorted(twice))} appears twice; `hand` holds only the cards not yet played")
    if not held or len(open_trick) > 3 or len(history) % 4:
        raise ValueError("give a hand of at least one card, a trick of at most three, and whole tricks")
    view = _view(seat, totals, rules, round)
    tricks = _tricks(history, (seat - len(open_trick)) % 4, view.switches)
    dealt = held + [finished.cards[seat] for finished in tricks]

    player = seated(bot, view, seed)
    view.start_round(dealt, round, _cards(gave), _cards(got))
    _check_pass(view)
    player.take_hand(dealt)
    for finished in tricks:
        view.finish_trick(finished)
        player.end_trick(finished)
    view.trick = open_trick
    card = choose(player, list(open_trick), view.legal())
    if card not in view.legal():
        raise ValueError(f"{bot.__name__} played {card}, which is not legal for {view.describe()}")
    return card


def ask_pass(
    bot: type[Player],
    hand: str | Iterable[str],
    *,
    seat: int = 0,
    totals: Sequence[int] = (0, 0, 0, 0),
    seed: int = 0,
    rules: str | Iterable[str] = "standard",
    round: int = 1,
) -> list[Card]:
    """The three cards that `bot` passes when it is dealt `hand`. Raises `ValueError` as `ask` does."""
    check_is_a_bot(bot, "ask_pass")
    if not answers_of(bot):
        raise ValueError(f"{bot.__name__} does not pass for itself; give it a method pass_cards(self, hand)")
    view, dealt = _view(seat, totals, rules, round), _cards(hand)
    if not len(dealt) == len(set(dealt)) == 13:
        raise ValueError("give a hand of 13 different cards")
    _check_has_pass(view.switches, round)
    player = seated(bot, view, seed)
    view.start_pass(dealt, round)
    cards = choose_pass(player, list(view.hand))
    if not set(cards) <= set(dealt):
        raise ValueError(f"{bot.__name__} passed {' '.join(cards)}, but does not hold them all in {view.describe()}")
    return cards


def _view(seat: int, totals: Sequence[int], rules: str | Iterable[str], round_number: int) -> View:
    if seat not in range(4) or round_number < 1:
        raise ValueError("give a seat of 0 to 3, and a round from 1")
    words = rules if isinstance(rules, str) else ",".join(rules) or "plain"
    try:
        view = View(seat, Switches(read_rules(words).name.split(",")))
    except ArenaError as error:
        raise ValueError(str(error)) from None
    view.totals = list(totals)
    return view


def _check_has_pass(switches: Switches, round_number: int) -> None:
    if not switches.seats_on(round_number):
        raise ValueError('this round has no pass; give rules that have one, such as "standard", and a round of 1 to 3')


def _check_pass(view: View) -> None:
    if view.gave or view.got:
        _check_has_pass(view.switches, view.round)
    if any(cards and not len(cards) == len(set(cards)) == CARDS_PASSED for cards in (view.gave, view.got)):
        raise ValueError("`gave` and `got` are three different cards each, or are left out")
    if set(view.gave) & {*view.hand, *view.got} or (len(view.hand) == 13 and not set(view.got) <= set(view.hand)):
        raise ValueError("the bot holds or has played each card of `got`, and none of `gave`; check both")


def _cards(cards: str | Iterable[str]) -> list[Card]:
    return [Card(word) for word in (cards.replace(",", " ").split() if isinstance(cards, str) else cards)]


def _tricks(history: list[Card], last_winner: int, switches: Switches) -> list[Trick]:
    """Work out who led each trick, backwards from who leads now."""
    tricks: list[Trick] = []
    winner = last_winner
    for first in reversed(range(0, len(history), 4)):
        cards = tuple(history[first : first + 4])
        numbers = [NUMBERS[card] for card in cards]
        leader, points = (winner - winning_place(numbers)) % 4, sum(switches.points[number] for number in numbers)
        tricks.insert(0, Trick(cards[-leader:] + cards[:-leader], leader, winner, points))
        winner = leader
    return tricks
