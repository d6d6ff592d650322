"""What `arena show` says of a round of Hearts, around its tricks."""

from collections.abc import Iterator

from arena.cards import spell
from arena.games.hearts.passing import PassingRound, passes_by_seat
from arena.games.interface import Round
from arena.records.game import Game
from arena.workbench.wording import Show


def opening_lines(game: Game, state: Round, show: Show) -> Iterator[str]:
    if isinstance(state, PassingRound):
        names = game.players
        yield ""
        for seat, given in enumerate(passes_by_seat(state.passes)):
            receiver = names[(seat + state.seats_on) % 4]
            by_dealer = " (the dealer's choice)" * ("PASS" not in game.seats[seat].answers)
            yield f"  {names[seat]:<{max(map(len, names))}}  passes {show(spell(given))} to {receiver}{by_dealer}"


def remark(game: Game, state: Round) -> str:
    shooter = state.outcome()["moon"]
    return f"; {game.players[shooter]} shot the moon" if isinstance(shooter, int) else ""
