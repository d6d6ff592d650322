"""A database as an export. This alone decides when a secret may leave the database."""

from collections.abc import Callable, Iterator
from itertools import chain, pairwise
from typing import Any

from arena.results.records.export import to_line
from arena.results.records.run import Run
from arena.results.store.database import DamageError, Database, StoreError
from arena.results.store.games import sound_games
from arena.results.store.runs import contest_run


def manifest(contest: Run, all_sources: bool = False) -> dict[str, Any]:
    terms = contest.settings["terms"]
    revealed = {"secret": contest.secret.hex(), **contest.outcome} if contest.outcome else {}
    sources = {"sources": found} if (found := contest.public_sources(all_sources)) else {}
    return {"terms": terms, "commitment": contest.terms.commitment(contest.secret), **sources, **revealed}


def export_lines(database: Database, on_damage: Callable[[str], None], all_sources: bool = False) -> Iterator[str]:
    """A contest's manifest rides on the first and the last line, so that the loss of either is named as a lost game."""
    contest = None
    try:
        contest = contest_run(database)  # before the games: if it had ended by now, they are all there
    except (DamageError, StoreError):
        on_damage("the record of its runs, with any contest's terms")
    for at, (game, following) in enumerate(pairwise(chain(sound_games(database, on_damage), [None]))):
        assert game is not None
        is_at_an_end = not (at and following)
        yield to_line(game, contest=manifest(contest, all_sources)) if contest and is_at_an_end else to_line(game)
