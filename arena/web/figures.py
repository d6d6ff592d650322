"""Lists of games and a bot's own figures, as pure functions of the summaries."""

from collections.abc import Callable

import numpy as np

from arena.core.interface import Rules
from arena.results.records.game import Game
from arena.results.records.summary import ms_per_move
from arena.results.stats.summaries import Array, Summaries
from arena.web.answers import Json, unless_plain

WORST_ROUNDS = 8
TIMED_GAMES = 60


def seats_of(games: Summaries, player: int) -> tuple[Array, Array]:
    """The rows in which a player sat, and its seat in each. Of a pair's two seats, that is the first."""
    rows, seats = np.nonzero(games["player"] == player)
    is_first = games.where(rows).first_seats()[np.arange(len(rows)), seats]
    return rows[is_first], seats[is_first]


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


def career(games: Summaries, player: int, withheld: Array, read: Callable[[int], Game | None]) -> Json:
    """Over every game in the database, rated or not. Points are not alike in two games, so those are kept apart.

    The worst rounds all lie in the games whose own worst is highest, and only those are `read`.
    """
    rows, seats = seats_of(games, player)
    games, at = games.where(rows), np.arange(len(rows))
    held = (games["player"] == player) & ~games.first_seats()
    held[at, seats] = True

    def own(field: str) -> Array:
        return np.asarray(games[field][at, seats], np.int64)

    def of_its_seats(values: Array) -> Array:
        return np.asarray((values * held).sum(axis=1, dtype=np.int64))

    def figures_of(rules: Rules, played: Array) -> Json:
        points = rules.shown(float(own("charged")[played].sum() / games["rounds"][played].sum()))
        feats = {feat: int(of_its_seats(games.feat(feat)).sum()) for feat in rules.feats}
        places = [0] * rules.side_count
        for place, count in enumerate(np.bincount(own("place")[played], minlength=5)[1:].tolist(), 1):
            places[rules.place_of_side(place) - 1] += count
        counts = {"games": int(played.sum()), "places": places}
        return {"game": rules.game, **counts, "points": round(points, 3) + 0.0, **feats}

    kinds = _rows_of_each_game(games)
    by_game = [figures_of(*kind) for kind in kinds]
    ids, moves, micros = games["id"], of_its_seats(games["moves"]), of_its_seats(games["micros"])
    worst = np.where((kinds[0][1] if kinds else False) & ~withheld[rows], own("worst_points"), 0)
    costliest = _highest(worst << 32 | ids, WORST_ROUNDS)
    rounds = [
        found
        for row in costliest[worst[costliest] > 0]
        if (game := read(int(ids[row])))
        for found in _costly_rounds(game, int(seats[row]))
    ]
    latest = _highest(ids, TIMED_GAMES)[::-1]
    return {
        "games": len(rows),
        "points": by_game[0]["points"] if by_game else 0.0,
        "by_game": by_game,
        "places": np.bincount(own("place"), minlength=5)[1:].tolist(),
        "moons": int(of_its_seats(games.feat("moons")).sum()),
        "faults": int(of_its_seats(games["faults"]).sum()),
        "forfeits": int(own("forfeits").sum()),
        "ms_per_move": ms_per_move(micros.sum(), moves.sum()),
        "worst_rounds": sorted(rounds, key=lambda found: (-found["points"], -found["game"]))[:WORST_ROUNDS],
        "thinking": _rows(
            {
                "game": ids[latest].tolist(),
                "ms_per_move": list(map(ms_per_move, micros[latest], moves[latest])),
            }
        ),
    }


def _costly_rounds(game: Game, seat: int) -> list[Json]:
    def shooter(number: int) -> str | None:
        feats = game.rules.feats_in(game.rounds[number - 1], number)
        return next((game.shown[at] for at, feat in feats if feat == "moons"), None)

    charges = enumerate(game.charges(seat)[: game.rounds_finished(seat)], 1)
    rounds = ({"round": at, "points": cost, "moon_by": shooter(at)} for at, cost in charges if cost > 0)
    return [{"game": game.id, "seat": seat, **each} for each in rounds]


def _rows_of_each_game(games: Summaries) -> list[tuple[Rules, Array]]:
    """For each game that some are of: one of its rule sets, and which they are. The game of `plain` is first."""
    found = []
    for rules in {rules.game: rules for rules in games.rule_sets.values()}.values():
        numbers = [number for number, each in games.rule_sets.items() if each.game == rules.game]
        found.append((rules, np.isin(games["rules"], numbers)))
    return [(rules, rows) for rules, rows in found if rows.any()]


def _highest(values: Array, count: int) -> Array:
    """Where the highest values are, the highest first."""
    found = np.argpartition(-values, count)[:count] if len(values) > count else np.arange(len(values))
    return found[np.argsort(-values[found])]


def _rows(columns: dict[str, list[object]]) -> list[Json]:
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]
