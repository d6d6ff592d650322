"""Who meets whom. Two sides play a round robin. At tables of four, all sit equally often, and meet and follow each
other as evenly as can be found.

Players are numbers on a circle, and most tables are a few base tables turned through every position, which keeps the
search small. What is left uneven is then mended by swaps. A contest is verified by building its design again, so this
uses integers and `Random.random` alone, whose results Python never changes, and must itself never change.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import combinations
from random import Random

Four = tuple[int, ...]
_STEPS = 60_000
_MEETING_WEIGHT = 2


def sets_each(players: int, games: int, sides: int = 4) -> int:
    """How many sets each plays: enough for `games`, and so many that every table is full or every round robin whole."""
    sets = -(-games // sides)
    while sets % (players - 1) if sides == 2 else players * sets % 4:
        sets += 1
    return sets


def design(players: int, sets: int, sides: int = 4) -> Sequence[tuple[int, ...]]:
    """Each table, with a player for each side. There are at least that many players, and `sets` is from `sets_each`."""
    if sides == 2:
        return list(combinations(range(players), 2)) * (sets // (players - 1))
    random = Random(players)

    def below(limit: int) -> int:
        return int(random.random() * limit)

    tables = [
        tuple((player + turn) % players for player in base)
        for base, share in _base_tables(players, sets, below)
        for turn in range(players * share // 4)
    ]
    _mend(tables, players, below)
    return tables


class _Unevenness:
    """The sum of squares of how often each pair meets and each player follows another. Even counts make it least."""

    def __init__(self, pair: Callable[[int, int], int]) -> None:
        self.cost = 0
        self._pair = pair
        self._meetings: Counter[int] = Counter()
        self._neighbours: Counter[int] = Counter()

    def add(self, table: Four, weight: int) -> None:
        meetings, neighbours, pair = self._meetings, self._neighbours, self._pair
        for seat, player in enumerate(table):
            for step in (1, 2, 3):
                key = pair(player, table[seat - step])
                self.cost += _MEETING_WEIGHT * weight * (2 * meetings[key] + weight)
                meetings[key] += weight
            self.cost += weight * (2 * neighbours[key] + weight)
            neighbours[key] += weight

    def try_change(self, old: Sequence[Four], new: Sequence[Four], weight: int, slack: int) -> bool:
        """Make the change, and keep it unless it costs more than `slack`."""
        before = self.cost
        self._change(old, new, weight)
        if self.cost <= before + slack:
            return True
        self._change(new, old, weight)
        return False

    def _change(self, old: Sequence[Four], new: Sequence[Four], weight: int) -> None:
        for gone, come in zip(old, new, strict=True):
            self.add(gone, -weight)
            self.add(come, weight)


def _least_cost(tables: int, pairs: int) -> int:
    def squares(total: int) -> int:
        each, over = divmod(total, pairs)
        return over * (each + 1) ** 2 + (pairs - over) * each**2

    return _MEETING_WEIGHT * squares(12 * tables) + squares(4 * tables)


def _base_tables(players: int, sets: int, below: Callable[[int], int]) -> list[tuple[Four, int]]:
    """Each with the sets that it gives a player: four, or fewer if a half or quarter turn makes it itself."""
    half, quarter = players // 2, players // 4
    shares = [4] * (sets // 4) + [2] * (sets // 2 % 2) + [1] * (sets % 2)
    bases: list[Four] = [
        {4: (0, 1, 2, 3), 2: (0, 1, half, half + 1), 1: (0, quarter, half, half + quarter)}[share] for share in shares
    ]
    tally = _Unevenness(lambda one, other: (one - other) % players)
    for base, share in zip(bases, shares, strict=True):
        tally.add(base, share)
    least = 16 * _least_cost(players * sets // 4, players * (players - 1)) // players
    best, best_cost = list(bases), tally.cost
    for step in range(min(_STEPS, 100 * players * len(bases))):
        if best_cost <= least:
            break
        at = below(len(bases))
        base, player = bases[at], below(players)
        if shares[at] == 4:
            base = _swapped(base, base[below(4)], player)
        else:
            base = (0, player, half, (player + half) % players) if shares[at] == 2 and player % half else base[::-1]
        slack = 16 * 4 * _MEETING_WEIGHT if step % 200 == 0 else 0  # a step uphill now and then escapes a hollow
        if tally.try_change([bases[at]], [base], shares[at], slack):
            bases[at] = base
            if tally.cost < best_cost:
                best, best_cost = list(bases), tally.cost
    return list(zip(best, shares, strict=True))


def _mend(tables: list[Four], players: int, below: Callable[[int], int]) -> None:
    tally = _Unevenness(lambda one, other: one * players + other)
    for table in tables:
        tally.add(table, 1)
    least = _least_cost(len(tables), players * (players - 1))
    for _ in range(min(_STEPS // 2, 400 * len(tables))):
        if tally.cost <= least:
            return
        first = below(len(tables))
        places = sorted({first, below(len(tables)) if below(3) else first})
        old = [tables[place] for place in places]
        one, other = old[0][below(4)], old[-1][below(4)]
        new = [_swapped(table, one, other) for table in old]
        if (one in old[-1]) == (other in old[0]) and tally.try_change(old, new, 1, 0):
            for place, table in zip(places, new, strict=True):
                tables[place] = table


def _swapped(table: Four, one: int, other: int) -> Four:
    return tuple(other if player == one else one if player == other else player for player in table)
