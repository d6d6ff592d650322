"""Lists of games and a bot's own figures, as pure functions of the summaries."""

import numpy as np

from arena.records.summary import ms_per_move
from arena.stats.summaries import Array, Summaries
from arena.web.answers import Json, unless_plain

WORST_ROUNDS = 8
TIMED_GAMES = 60


def seats_of(games: Summaries, player: int) -> tuple[Array, Array]:
    """The rows in which a player sat, and its seat in each."""
    rows, seats = np.nonzero(games["player"] == player)
    return rows, seats


def newest(games: Summaries, rows: Array, before: int | None, size: int) -> tuple[Array, int | None]:
    """Those of `rows` with the highest ids below `before`, and the last of these ids if more follow."""
    if before is not None:
        rows = rows[games["id"][rows] < before]
    page = rows[_highest(games["id"][rows], size)]
    return page, int(games["id"][page[-1]]) if len(rows) > size else None


def listing(games: Summaries, withheld: Array) -> list[Json]:
    columns = {
        "id": games["id"].tolist(),
        "stage": games["stage"].tolist(),
        "rated": (games["rated"] == 1).tolist(),
        "withheld": withheld.tolist(),
        "players": [[games.names[player] for player in four] for four in games["player"].tolist()],
        "scores": games["score"].tolist(),
        "places": games["place"].tolist(),
        "faults": games["faults"].tolist(),
        "forfeits": (games["forfeits"] == 1).tolist(),
    }
    named = [unless_plain(games.rule_sets[number]) for number in games["rules"].tolist()]
    return [row | rules for row, rules in zip(_rows(columns), named, strict=True)]


def career(games: Summaries, player: int) -> Json:
    """Over every game in the database, rated or not."""
    rows, seats = seats_of(games, player)

    def own(field: str) -> Array:
        return np.asarray(games[field][rows, seats], np.int64)

    ids, moves, micros, worst = games["id"][rows], own("moves"), own("micros"), own("worst_points")
    costliest = _highest(worst << 32 | ids, WORST_ROUNDS)
    costliest = costliest[worst[costliest] > 0]
    latest = _highest(ids, TIMED_GAMES)[::-1]
    return {
        "games": len(rows),
        "points": round(float(own("charged").sum() / max(games["rounds"][rows].sum(), 1)), 3),
        "places": np.bincount(own("place"), minlength=5)[1:].tolist(),
        "moons": int(games.feat("moons")[rows, seats].sum()),
        **{field: int(own(field).sum()) for field in ("faults", "forfeits")},
        "ms_per_move": ms_per_move(micros.sum(), moves.sum()),
        "worst_rounds": _rows(
            {
                "game": ids[costliest].tolist(),
                "round": own("worst_round")[costliest].tolist(),
                "points": worst[costliest].tolist(),
            }
        ),
        "thinking": _rows(
            {
                "game": ids[latest].tolist(),
                "ms_per_move": list(map(ms_per_move, micros[latest], moves[latest])),
            }
        ),
    }


def _highest(values: Array, count: int) -> Array:
    """Where the highest values are, the highest first."""
    found = np.argpartition(-values, count)[:count] if len(values) > count else np.arange(len(values))
    return found[np.argsort(-values[found])]


def _rows(columns: dict[str, list[object]]) -> list[Json]:
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]
