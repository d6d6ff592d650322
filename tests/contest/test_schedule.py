import hashlib
from collections import Counter
from itertools import permutations

import pytest

from arena.contest import schedule
from arena.contest.design import design
from arena.results.records.run import Stage, Terms


def fixtures(entrants, games, secret=b"s"):
    terms = Terms({f"bot{number}": "" for number in range(entrants)}, [], [Stage("only", games)], {})
    return next(schedule.stages(terms, secret, None))


def spread(counts, players):
    return max(counts.values()) - (min(counts.values()) if len(counts) == players * (players - 1) else 0)


@pytest.mark.parametrize(
    ("entrants", "games"), [(1, 1), (3, 24), (4, 24), (5, 10), (6, 30), (7, 100), (12, 20), (23, 40), (40, 100)]
)
def test_the_schedule_is_fair(entrants, games):
    listed, players = fixtures(entrants, games), max(entrants, 4)
    seats = Counter((name, seat) for fixture in listed for seat, name in enumerate(fixture.players))
    assert len(seats) == 4 * players and len(set(seats.values())) == 1
    assert games <= 4 * seats["bot0", 0] < games + 16
    assert [fixture.info.id for fixture in listed] == list(range(1, len(listed) + 1))
    tables = [fixture.players for fixture in listed[::4]]
    assert spread(Counter(pair for table in tables for pair in permutations(table, 2)), players) <= 1
    assert spread(Counter((table[seat - 1], table[seat]) for table in tables for seat in range(4)), players) <= 1


def test_a_set_is_one_deal_with_the_seats_rotated_and_seeds_of_its_own():
    listed = fixtures(5, 4)
    assert [len({fixture.info.deal for fixture in part}) for part in (listed[:4], listed)] == [1, 5]
    assert [fixture.players[turn:] + fixture.players[:turn] for turn, fixture in enumerate(listed[:4])] == [
        listed[0].players
    ] * 4
    assert len({fixture.seeds_label for fixture in listed}) == len(listed)
    assert listed != fixtures(5, 4, b"another")


def test_designs_never_change():
    designs = [design(players, sets) for players, sets in [(4, 7), (6, 10), (8, 2), (13, 4), (40, 25)]]
    assert hashlib.sha256(repr(designs).encode()).hexdigest()[:16] == "d7476ccd0f96e63d"
