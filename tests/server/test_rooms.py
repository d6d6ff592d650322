from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.server.lobby import full_tables
from tests.support import exported, meanwhile, until


def test_a_fifth_gets_full_and_the_rest_get_table_when_one_leaves(server):
    clients = [server.connect(f"p{seat} table=Five games={1 + bool(seat)}") for seat in range(4)]
    fifth = server.connect()
    fifth.send("HELLO p4 table=five")
    assert fifth.read().startswith("BYE full")
    goodbyes = [each.result() for each in [meanwhile(client.play_to, "BYE") for client in clients]]
    assert [line.split()[1] for line in goodbyes] == ["done", "table", "table", "table"]
    assert all(client.lines[-2].startswith("END") for client in clients)


def test_a_place_at_a_table_that_has_not_started_is_freed_by_a_drop(server):
    server.connect("early-bird table=freed").close()
    until(lambda: "early-bird dropped" in server.log)
    clients = [server.connect(f"p{seat} table=freed") for seat in range(4)]
    assert "players=p0,p1,p2,p3" in clients[0].wait_for("GAME")


def test_house_bots_fill_the_lobby_and_one_name_never_has_two_seats(serve):
    server = serve("--fill-after", 0.2)
    clients = [server.connect(f"{name} games=1") for name in ("twin", "TWIN")]
    assert [each.result() for each in [meanwhile(client.play_to, "BYE") for client in clients]] == ["BYE done"] * 2
    games = exported(server.db)
    assert [sorted(map(str.lower, game["players"])) for game in games] == [["duck", "fox", "random", "twin"]] * 2
    assert all(game["rated"] for game in games)


def test_with_a_seed_nothing_is_rated(serve):
    server = serve("--seed", 1, "--fill-after", 0)
    server.connect("a games=1").play_to("BYE")
    assert [game["rated"] for game in exported(server.db)] == [False]


def test_the_lobby_mixes_those_who_arrive_together(serve):
    server = serve("--fill-after", 60)
    clients = [server.connect(f"p{number} games=4") for number in range(8)]
    for client in clients:
        meanwhile(client.play_to, "BYE")
    until(lambda: server.log.count(" is over") >= 7)
    assert len({frozenset(game["players"]) for game in exported(server.db)}) > 2


class Waiter:
    def __init__(self, name):
        self.name = name


@given(st.lists(st.sampled_from("aAbcdefg"), max_size=30), st.integers(0, 9))
def test_a_draw_seats_all_that_it_can_with_four_names_a_table(names, seed):
    queue = list(map(Waiter, names))
    tables = full_tables(queue, Random(seed))
    seated = Counter(waiter for table in tables for waiter in table)
    assert all(len({waiter.name.lower() for waiter in table}) == len(table) == 4 for table in tables)
    assert set(seated.values()) <= {1}
    assert len({waiter.name.lower() for waiter in queue if waiter not in seated}) < 4
    assert not tables or queue[0] in seated


@pytest.mark.slow
def test_shark_plays_on_a_server(server):
    client = server.connect("bait against=shark:easy,duck,shark:easy")
    assert "players=bait,shark:easy,duck,shark:easy:2" in client.wait_for("GAME")
    assert client.play_to("ROUND")
    client.send("QUIT")
