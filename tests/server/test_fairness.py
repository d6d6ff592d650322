"""No bot can hold the server up, and no table can bring it down."""

import time
from contextlib import closing

import pytest
import trio

from arena.client import Player
from arena.core.bots.driver import BotError
from arena.results.records.checking import check_game
from arena.results.records.game import Clock, GameInfo
from arena.results.store.database import Database
from arena.results.store.games import add_games, game_ids
from arena.server import recorder
from arena.server.net.reactor import Writes, open_reactor
from arena.server.server import open_server
from arena.server.settings import Settings
from arena.server.table.house_seat import HouseSeat, ThinkingSeat
from arena.server.table.local import play_game
from tests import rosters
from tests.fake_time import World
from tests.games import SECRET, house_game, seated_game
from tests.named import SIMPLE_BOTS
from tests.support import Client, first_legal


class Broken(Player):
    def take_hand(self, hand):
        raise ZeroDivisionError("on purpose")


@pytest.mark.parametrize(("world", "most"), [({}, 1), ({"games_at_once": 3}, 3)], indirect=["world"])
def test_a_names_connections_take_turns_at_rated_games(world, most):
    twins = [world.connect(name) for name in ["twin", "TWIN"] * 3]
    for turn in range(1, 1 + 6 // most):
        world.wait(4)
        world.wait(0.01)
        assert [len(far.said("GAME")) for far in twins] == [1] * (turn * most) + [0] * (6 - turn * most)
        world.play_out(twins)


@pytest.mark.parametrize("world", [{"fill_after": 999}], indirect=True)
def test_a_draw_waits_for_a_brisk_table_and_not_for_a_slow_one(world):
    for name in "abcd":
        world.connect(name)
    world.wait(0.2)
    quick = [world.connect(name) for name in "efgh"]
    world.wait(0.2)
    assert list(world.tables.live) == [1]
    world.wait(0.9)
    for game in (2, 3, 4):
        assert list(world.tables.live) == [1, game]
        world.play_out(quick)
        world.wait(0.01)


def test_quit_after_game_counts_towards_the_flood_limit(world):
    far = world.connect("a against=duck")
    for _ in range(1000):
        far.send("QUIT after=game")
        world.reactor.read()
    assert far.said("BYE flood")


@pytest.mark.parametrize("how", ["resumes", "waits", "waits its turn"])
def test_a_revoked_bot_gets_no_new_rated_game(world, how):
    tokens = {}
    tokens.update(rosters.issue(world.database, ["red"]))
    seated = [world.connect(f"red token={tokens['red']}")] if how == "waits its turn" else []
    world.wait(4)
    far = world.connect(f"red token={tokens['red']}")
    if how == "resumes":
        far.read()
        far.socket.close()
        world.wait(0)
    rosters.revoke(world.database, ["red"])
    if how == "resumes":
        far = world.connect(far.said("WELCOME")[0].removeprefix("WELCOME "))
    world.play_out(seated)
    world.wait(4)
    assert far.said("BYE token") and not far.said("GAME")


@pytest.mark.parametrize("leaving", ["QUIT", "drop", "drop, and forfeit"])
def test_tables_against_shark_that_everyone_has_left_lock_nobody_out(world, leaving):
    world.tables.house["Hearts"]["shark"] = SIMPLE_BOTS["duck"] if leaving == "drop, and forfeit" else Broken  # unasked
    for _ in range(64):
        far = world.connect("gone against=shark")
        far.send("QUIT") if leaving == "QUIT" else far.socket.close()
        world.reactor.read()
    if leaving != "drop":
        world.wait(61)
        world.wait(1)
        assert not world.tables.live
    assert world.connect("honest against=shark").said("GAME")


def talk(port, hello):
    with closing(Client(port)) as client:
        client.send(f"HELLO {hello} games=1 ms=60000")
        client.play_to("BYE")
        return client.lines


@pytest.mark.parametrize("where", ["on a thread", "on the spot", "in the table", "in a session", "in the store"])
async def test_an_exception_ends_one_table_at_most(tmp_path, monkeypatch, where):
    log = []

    def once(owner, name):
        def fail(*_, **__):
            monkeypatch.undo()
            raise ZeroDivisionError("on purpose")

        monkeypatch.setattr(f"arena.{owner}.{name}", fail)

    async with open_server(Settings(tmp_path / "a.db", port=0), log.append) as server:
        bystander = await trio.to_thread.run_sync(Client, server.endpoint.port)
        bystander.send("HELLO bystander against=duck games=1 ms=60000")
        prompt = await trio.to_thread.run_sync(bystander.prompt)
        if where.startswith("on"):
            server.tables.house["Hearts"]["fox"] = Broken
            monkeypatch.setattr(Broken, "_arena_searches", where != "on the spot")
        else:
            places = {
                "in the table": ("server.table.table.Table", "_hand_over"),
                "in a session": ("server.session.Session", "goodbye_after"),
                "in the store": ("results.store.games", "encode"),
            }
            once(*places[where])
        lines = await trio.to_thread.run_sync(talk, server.endpoint.port, "unlucky against=fox")
        bystander.send(first_legal(prompt))
        assert await trio.to_thread.run_sync(bystander.play_to, "BYE") == "BYE done"
        bystander.close()
    assert lines[-1].startswith("BYE abandoned game 2")
    assert sum("ZeroDivisionError: on purpose" in line for line in log) == 1


async def test_an_exception_in_one_connection_leaves_the_server_running(tmp_path, monkeypatch):
    log = []
    async with open_server(Settings(tmp_path / "a.db", port=0), log.append) as server:
        monkeypatch.setattr(server.sessions, "admit", lambda *_: 1 / 0)
        with closing(Client(server.endpoint.port)) as first:
            first.send("HELLO first")
            while not any("ZeroDivisionError" in line for line in log):
                await trio.sleep(0.01)
        monkeypatch.undo()
        assert (await trio.to_thread.run_sync(talk, server.endpoint.port, "second against=duck"))[-1] == "BYE done"


async def test_a_clash_is_logged_and_its_game_is_not_announced(tmp_path):
    log, theirs = [], await trio.to_thread.run_sync(house_game, 1)
    async with open_server(Settings(tmp_path / "a.db", port=0), log.append) as server:
        with Database(tmp_path / "a.db", "write") as other:
            add_games(other, [theirs])
        lines = await trio.to_thread.run_sync(talk, server.endpoint.port, "a against=duck")
    assert lines[-1].startswith("BYE abandoned") and not any(line.startswith("END") for line in lines)
    assert any("already has a different game 1" in line for line in log)


async def test_more_games_start_at_once_than_there_are_ids_reserved(tmp_path, monkeypatch):
    monkeypatch.setattr(recorder, "IDS_AHEAD", 2)
    settings = Settings(tmp_path / "a.db", port=0, fill_after=0.3, games_at_once=9)
    async with open_server(settings, len) as server, trio.open_nursery() as nursery:
        for _ in range(7):
            nursery.start_soon(trio.to_thread.run_sync, talk, server.endpoint.port, "a")
    with Database(settings.db) as database:
        assert game_ids(database) == set(range(1, 8))


async def local_game(bot, clock):
    async with open_reactor() as reactor:
        seats = [ThinkingSeat("thinker", clock, bot, reactor, trio.CapacityLimiter(1))]
        seats += [HouseSeat(f"duck:{seat}", clock, SIMPLE_BOTS["duck"]) for seat in (1, 2, 3)]
        return await play_game(reactor, GameInfo(1, 1, "1", 1), SECRET, seats, "1")


async def test_a_house_bot_on_a_thread_pays_its_bank():
    offered = []

    class Slow(SIMPLE_BOTS["duck"]):
        def take_hand(self, hand):
            time.sleep(0.02)

        def follow(self, trick, legal):
            offered.append(self.time_left)
            return super().follow(trick, legal)

    game = await local_game(Slow, Clock(1, 50))
    assert sum(ms for _, ms in game.seats[0].overtime) == 50 and offered[-1] <= 0.001 and not game.faults
    check_game(game)


def test_a_house_bot_that_answers_on_the_spot_pays_its_bank():
    class Slow(SIMPLE_BOTS["duck"]):
        def take_hand(self, hand):
            time.sleep(0.02)

    game = seated_game([HouseSeat(name, Clock(1, 50), Slow) for name in "abcd"])
    assert [sum(ms for _, ms in seat.overtime) for seat in game.seats] == [50] * 4 and not game.faults
    check_game(game)


def test_a_clock_starts_when_the_prompt_is_written_and_not_when_it_joins_a_batch(tmp_path):
    with closing(World(tmp_path / "a.db", move_ms=100, bank_ms=0)) as world:
        far = world.connect("a against=duck")
        far.send(first_legal(far.read()[-1]))
        world.reactor.writes = Writes(world.reactor.now())
        world.reactor.read()
        assert len(far.said("LEAD", "FOLLOW")) == 1
        world.reactor.time += 5  # the other tables of the batch are slow
        writes, world.reactor.writes = world.reactor.writes, None
        writes.send(world.reactor.now)
        world.wait(0.09)
        assert len(far.said("LEAD", "FOLLOW")) == 2 and not far.said("FAULT")
        world.wait(0.02)
        assert far.said("FAULT 2 timeout")


async def test_a_house_bots_exception_ends_a_local_game():
    with pytest.RaisesGroup(BotError):
        await local_game(Broken, Clock(0, 0))
