"""`arena show`: a recorded game, trick by trick, or one seat's costliest decisions."""

from dataclasses import replace
from typing import Annotated

import typer

from arena.cli import display, options
from arena.results.records.game import Game
from arena.results.records.replay import transcript
from arena.results.store.games import find_game
from arena.workbench import narration

DECISIONS_SHOWN = 10


def command(
    reference: options.Game,
    db: options.Db = options.DEFAULT_DB,
    only: Annotated[int | None, typer.Option("--round", metavar="N", help="Show this round alone.")] = None,
    review: Annotated[
        str | None,
        typer.Option(metavar="SEAT", help="Ask shark for the costliest decisions of a seat: 0 to 3, or a name."),
    ] = None,
) -> None:
    """Print a recorded game, trick by trick."""
    game = find_game(reference, db)
    options.check_round(game, only)
    if review is not None:
        for seat in game.seats_named(review):
            _review(game, seat, only)
        return
    print("\n".join(narration.heading_lines(game)))
    for number in [only] if only else range(1, len(game.rounds) + 1):
        print("\n".join(narration.round_lines(game, number, display.cards)))
    if not only:
        print("\n".join(narration.result_lines(game)))


def _review(game: Game, seat: int, only: int | None) -> None:
    from arena.core.bots.house import costliest_decisions

    display.tell(f"shark is reviewing the moves of {game.players[seat]}, from what it could know")
    so_far = replace(game, rounds=game.rounds[:only])  # earlier rounds show the opponents' habits
    decisions = costliest_decisions((line for line, _ in transcript(so_far, seat)), game.rules, display.tell)
    found = [each for each in decisions if only in (None, each.round)]
    print(f"Game {game.id}, seat {seat}, {game.players[seat]}: shark would have played otherwise {len(found)} times.")
    for decision in found[:DECISIONS_SHOWN]:
        print(f"\nRound {decision.round}, {narration.decision_text(decision, game.rules, display.cards)}")
    if found:
        print("\nEach cost is what the choice is expected to lose in its round, with a 95% interval for the sampling.")
