"""A contest's games. They follow from the terms, the secret and the earlier stages, so anyone can list them again."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from arena.contest.design import design, sets_each
from arena.core.deals import draw
from arena.core.protocol.house import FILLERS, distinct
from arena.results.records.game import GameInfo
from arena.results.records.run import Terms
from arena.results.stats.standings import Scope, standings
from arena.results.stats.summaries import Summaries

RUN = 1
"""A contest is the only run of its database."""

_T = TypeVar("_T")


class Fixture(NamedTuple):
    """A scheduled game, with its players in seat order."""

    info: GameInfo
    players: list[str]

    @property
    def seeds_label(self) -> str:
        """Each game's own, so that `seed=` does not say which deal it is."""
        return f"contest/{self.info.id}"


class StageSize(NamedTuple):
    """How many play in a stage, and how much."""

    entrants: int
    games_each: int
    games: int


def sizes(terms: Terms) -> list[StageSize]:
    found, entrants, sides = [], len(terms.entrants), terms.rules.side_count
    for stage in terms.stages:
        entrants = min(entrants, stage.top or entrants)
        sets = sets_each(max(entrants, sides), stage.games, sides)
        found.append(StageSize(entrants, sides * sets, max(entrants, sides) * sets))
    return found


def fillers(terms: Terms) -> dict[str, str]:
    """The house bots that fill a table, each by the name that it plays under."""
    return dict(zip(distinct(FILLERS, terms.entries), FILLERS, strict=True))


def scope(terms: Terms) -> Scope:
    return Scope("contest", RUN, terms.entrants, rules=terms.rules)


def stages(terms: Terms, secret: bytes, results: Callable[[], Summaries]) -> Iterator[list[Fixture]]:
    """Each stage's games. `results` is asked between stages, when all earlier games must be among them."""
    names, next_id, rules, sides = terms.entrants, 1, terms.rules, terms.rules.side_count
    for number, size in enumerate(sizes(terms), 1):
        if number > 1:
            played = results()
            names = [row.name for row in standings(played.where(played["stage"] < number), scope(terms))]
        seated = [*names[: size.entrants], *fillers(terms)][: max(size.entrants, sides)]
        players = _shuffled(sorted(seated), secret, f"players/{number}")
        fixtures = []
        for table in _shuffled(design(len(players), size.games_each // sides, sides), secret, f"sets/{number}"):
            for rotation in range(sides):
                label = f"contest/{next_id}"
                info = GameInfo(next_id + rotation, RUN, label, next_id, True, number, rules, terms.anonymous)
                fixtures.append(Fixture(info, [players[table[side - rotation]] for side in rules.sides]))
            next_id += sides
        yield fixtures


def _shuffled(items: Sequence[_T], secret: bytes, purpose: str) -> list[_T]:
    return [items[at] for at in sorted(range(len(items)), key=lambda at: draw(secret, f"{purpose}/{at}", 16))]
