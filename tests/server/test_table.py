"""A table's clocks, faults and forfeits, to the millisecond. The times are exact in binary."""

import pytest

from arena.core import deals
from arena.core.dealer import Dealer
from arena.core.protocol.lines import parse_notice
from arena.results.records.checking import check_game
from arena.results.records.game import MOST_MICROS, Fault, Forfeit
from arena.results.store.games import stored_game
from arena.server.net.peer import BACKLOG_LIMIT
from arena.server.net.reactor import Writes
from tests.named import SIMPLE_BOTS
from tests.support import first_legal

clocked = pytest.mark.parametrize("world", [{"move_ms": 250, "bank_ms": 1000}], indirect=True, ids=[""])


class Four:
    """Four bots at one table. `first` holds the two of clubs, and `second` sits on its left."""

    def __init__(self, world):
        world.wait(64)  # so that no time is mistaken for a length of time
        self.world, self.all = world, [world.connect(f"{name} table=t") for name in "abcd"]
        self.seat = next(seat for seat, far in enumerate(self.all) if far.is_asked())
        self.first, self.second = self.all[self.seat], self.all[(self.seat + 1) % 4]
        self.table = world.tables.live[1]

    def answer(self, far):
        far.answer()
        self.world.reactor.read()

    def say(self, far, line):
        far.send(line)
        self.world.reactor.read()

    def until_asked(self, far):
        while not far.is_asked():
            self.answer(next(each for each in self.all if each.is_asked()))
        return parse_notice(far.lines[-1])[2]

    def resume(self, far):
        return self.world.connect(far.said("WELCOME")[0].removeprefix("WELCOME "))

    def record(self):
        self.world.play_out(self.all)
        check_game(game := stored_game(self.world.database, 1))
        return game


@pytest.fixture
def four(world):
    return Four(world)


@clocked
@pytest.mark.parametrize(("seconds", "drawn"), [(0.125, 0), (0.25, 0), (0.5, 250), (1.125, 875)])
def test_time_past_the_clock_comes_out_of_that_seats_bank(four, seconds, drawn):
    four.world.wait(seconds)
    four.answer(four.first)
    assert four.until_asked(four.second)["bank"] == "1000"
    assert four.until_asked(four.first)["bank"] == str(1000 - drawn)
    game = four.record()
    assert [list(seat.overtime) for seat in game.seats] == [
        [(1, drawn)] * (seat == four.seat and drawn > 0) for seat in range(4)
    ]
    assert list(game.rounds[0].micros) == [seconds * 1e6] + [0] * 51 and not game.faults
    assert four.until_asked(four.first)["bank"] == "1000"  # in the next game


@clocked
def test_overtime_adds_up_and_the_turn_runs_out_with_the_bank(four):
    for _ in range(2):
        four.world.wait(0.5)
        four.answer(four.first)
        four.until_asked(four.first)
    four.world.wait(0.75 - 2**-10)
    assert not four.first.said("FAULT") and four.table.seats[four.seat].spent == 1
    four.world.wait(2**-10)
    assert four.first.said("FAULT 3 timeout") and four.until_asked(four.first)["bank"] == "0"
    four.world.wait(0.25)
    game = four.record()
    assert list(game.seats[four.seat].overtime) == [(1, 250), (2, 250), (3, 500)]
    assert [(fault.turn, fault.trick, fault.rule, fault.sent) for fault in game.faults] == [
        (3, 3, None, None),
        (4, 4, None, None),
    ]
    assert [micros for micros in game.rounds[0].micros if micros] == [500_000, 500_000, 750_000, 250_000]


@clocked
def test_an_answer_that_arrived_while_the_server_stalled_costs_nothing(four):
    four.first.answer()
    four.world.reactor.advance(8)
    assert four.second.is_asked() and four.until_asked(four.first)["bank"] == "1000"
    assert not four.record().faults


@clocked
def test_time_that_was_not_the_seats_own_is_neither_charged_nor_recorded(four):
    seat = four.table.seats[four.seat]
    seat.time_used, seat.look_seconds = lambda asked_at, now: now - asked_at - 4, 0.125
    four.world.wait(4.0625)
    assert four.table.wake_at == 64 + 4.0625 + 0.125
    four.world.wait(0.125)
    assert four.table.wake_at == 64 + 4.25
    four.world.wait(0.3125)
    four.answer(four.first)
    four.world.wait(2**-8)
    game = four.record()
    assert list(game.seats[four.seat].overtime) == [(1, 250)] and list(game.rounds[0].micros[:2]) == [500_000, 3906]


@clocked
def test_the_overtime_of_a_seat_that_leaves_is_not_charged_to_the_next(four):
    four.world.wait(0.5)
    four.say(four.first, "QUIT")
    four.world.reactor.time += 0.125
    game = four.record()
    assert not any(seat.overtime for seat in game.seats) and list(game.rounds[0].micros[:3]) == [0, 125_000, 0]


@clocked
def test_an_answer_to_a_prompt_that_is_still_in_its_batch_takes_no_time(four):
    four.world.wait(0.125)
    four.world.reactor.writes = Writes(four.world.reactor.now())
    four.answer(four.first)
    four.say(four.second, first_legal(four.table.open_prompt()))
    writes, four.world.reactor.writes = four.world.reactor.writes, None
    writes.send(four.world.reactor.now)
    four.second.read().append("(answered)")
    assert list(four.record().rounds[0].micros[:2]) == [125_000, 0]


@pytest.mark.parametrize(("seconds", "micros"), [(2048, 2_048_000_000), (8192, MOST_MICROS)])
def test_with_no_clock_a_move_may_take_hours(four, seconds, micros):
    four.world.wait(seconds)
    game = four.record()
    assert game.rounds[0].micros[0] == micros and not (game.faults or game.seats[four.seat].overtime)


@clocked
@pytest.mark.parametrize(("seconds", "left"), [(0, (250, 1000)), (0.125, (125, 1000)), (0.75, (1, 500)), (8, (1, 0))])
def test_a_prompt_that_is_said_again_has_the_time_that_is_left(four, seconds, left):
    four.world.reactor.time += seconds
    assert four.resume(four.first).read()[-1] == "LEAD 1 legal=2c ms={} bank={}".format(*left)


def test_with_no_clock_it_is_said_again_as_it_was(four):
    four.world.wait(8)
    assert four.resume(four.first).read()[-1] == four.first.said("LEAD")[0] == "LEAD 1 legal=2c ms=0 bank=5000"
    assert not four.resume(four.second).said("LEAD", "FOLLOW")


def test_notices_wait_for_a_prompt_but_not_for_long(four):
    assert not four.second.said("HAND")
    four.world.wait(2**-8)
    assert not four.second.said("HAND")
    four.world.wait(2**-7)
    assert all(len(far.said("GAME", "HAND")) == 2 for far in four.all)


@pytest.mark.parametrize(("dropped", "asked"), [(8, 0), (0, 8)])
def test_with_no_clock_a_dropped_bot_has_a_minute_from_the_later_of_its_drop_and_its_prompt(four, dropped, asked):
    for at in (0, 8):
        four.world.wait(at)
        if at == asked:
            four.answer(four.first)
        if at == dropped:
            four.second.socket.close()
        four.world.wait(0)
    four.world.wait(59.5)
    assert not four.table.public_state().faults
    four.world.wait(0.5)
    four.all.remove(four.second)
    game = four.record()
    assert game.forfeits == [Forfeit((four.seat + 1) % 4, 1, 1, "dropped")] and len(game.faults) == 1


def test_each_illegal_card_is_recorded_and_the_third_forfeits(four):
    four.say(four.first, f"PLAY 1 {'x' * 30}")
    for turn in (1, 2):  # another seat's faults are its own
        four.until_asked(four.second)
        four.say(four.second, f"PLAY {turn} 2C")
    for _ in range(2):
        four.until_asked(four.first)
        four.say(four.first, f"PLAY {four.first.lines[-1].split()[1]} 2c")
    shown, told = four.table.public_state(), four.first.said("FAULT")
    assert told[0] == "FAULT 1 illegal played=2c rule=not-a-card"
    assert [line.endswith(" forfeit=1") for line in told] == [False, False, True]
    game = four.record()
    assert game.faults[0]._replace(sent=None) == Fault(four.seat, 1, 1, 1, "illegal", "2c", "not-a-card", None)
    assert game.faults[0].sent.startswith("x" * 15) and len(game.faults[0].sent) <= 23
    assert [fault.rule for fault in game.faults[1:]] == ["not-in-hand"] * 4
    assert game.forfeits == shown.forfeits == [Forfeit(four.seat, 1, game.faults[-1].trick, "faults")]
    assert shown.faults == [fault._replace(sent=None) for fault in game.faults]
    assert game.places[four.seat] == 4 and four.first.said("END")[0].endswith(f" forfeits={four.seat}")
    assert four.world.tables.counts["faults"] == 5


def test_a_bot_that_leaves_forfeits_at_its_next_card(four):
    four.answer(four.first)
    four.say(four.first, "QUIT")
    assert four.second.is_asked() and not four.table.public_state().forfeits
    assert four.record().forfeits == [Forfeit(four.seat, 1, 2, "quit")]


def test_a_bot_that_leaves_after_its_last_card_forfeits_nothing(four):
    while not four.table.is_over:
        four.answer(next(far for far in four.all if far.is_asked()))
    four.say(four.first, "QUIT")
    four.world.reactor.advance(1)
    assert four.second.read()[-1].startswith("ROUND")  # END waits until the game is stored
    assert not four.record().forfeits and four.second.said("END")


def test_a_spectator_sees_the_cards_played_and_the_score(four):
    four.answer(four.first)
    shown = four.table.public_state()
    assert (shown.info.id, shown.players, shown.rounds) == (1, list("abcd"), [{"leader": four.seat, "plays": ["2c"]}])
    assert shown.results[0]["points"] is None and four.table.score() == (1, [0, 0, 0, 0])
    while four.table.score()[0] == 1:
        four.answer(next(far for far in four.all if far.is_asked()))
    totals, results = four.table.score()[1], four.table.public_state().results
    first = four.record().rounds[0]
    assert totals == results[0]["totals"] == list(first.points) and len(results) == 2


@pytest.mark.parametrize(
    ("who", "line", "error"),
    [
        ("first", "PLAY 2 2c", "turn the open turn is 1;"),
        ("first", "PLAY 11 2c", "turn the open turn is 1;"),
        ("second", "PLAY 0 2c", "turn no turn is open for you;"),
        ("second", "PLAY 1 2c", "turn no turn is open for you;"),
        ("first", "HELLO again", "syntax HELLO comes too late"),
    ],
)
def test_a_line_that_answers_no_open_turn_plays_nothing(four, who, line, error):
    four.say(getattr(four, who), line)
    assert getattr(four, who).read()[-1].startswith(f"ERROR {error}")
    assert four.table.public_state().rounds == [{"leader": None, "plays": []}]


def test_the_end_of_a_longer_line_is_no_answer(four):
    four.first.socket.sendall(b"I will ")
    four.world.reactor.read()
    four.answer(four.first)
    assert four.first.said("ERROR syntax") and not four.second.is_asked()


@clocked
def test_a_line_with_no_end_is_shown_when_its_time_runs_out(four):
    four.first.socket.sendall(b"PLAY 1 2c \xff token=hush")
    four.world.wait(2)
    error, fault = four.first.read()[-2:]
    assert error.startswith("ERROR syntax 'PLAY 1 2c") and "has no end yet" in error and "hush" not in error
    assert fault == "FAULT 1 timeout played=2c"


def test_a_table_that_fails_is_abandoned_once_and_logs_its_first_error(four):
    four.table.fail(ZeroDivisionError("first"))
    four.table.fail(KeyError("second"))
    four.answer(four.first)
    four.world.wait(0)
    four.world.wait(1)
    assert all(far.read()[-1].startswith("BYE abandoned") and far.said("HAND") for far in four.all)
    (logged,) = (line for line in four.world.log if line.startswith("error"))
    assert logged.startswith("error in game 1: ZeroDivisionError")
    assert four.table not in four.world.reactor.timers and not four.second.said("FOLLOW")


def test_a_table_leaves_no_timer_behind_and_each_game_has_seeds_of_its_own(four):
    seeds = [seat.seed for seat in four.record().seats]
    assert four.table not in four.world.reactor.timers
    assert seeds == list(deals.seeds(four.world.run.secret, "1/1"))


def test_a_bot_that_does_not_read_is_sent_away_though_each_answer_is_right(four):
    four.table.seats[four.seat].peer.link.backlog = bytes(BACKLOG_LIMIT + 1)
    four.answer(four.first)
    assert four.table.seats[four.seat].out == "expelled"


@clocked
@pytest.mark.parametrize("during", ["an answer", "a time-out"])
def test_an_exception_in_play_abandons_the_table(four, monkeypatch, during):
    monkeypatch.setattr(Dealer, "play", lambda *_: 1 / 0)
    if during == "an answer":
        four.answer(four.first)
    four.world.wait(2)
    assert all(far.read()[-1].startswith("BYE abandoned") for far in four.all)
    assert any(line.startswith("error in game 1: ZeroDivisionError") for line in four.world.log)


@pytest.mark.parametrize("world", [{"move_ms": 0}, {"move_ms": 250}], indirect=True, ids=["no clock", "a clock"])
def test_a_house_bot_within_its_time_pays_nothing(world, monkeypatch):
    def think(*_):
        world.reactor.time += 0.125

    monkeypatch.setattr(SIMPLE_BOTS["duck"], "take_hand", think)
    world.wait(64)
    world.play_out([world.connect("a against=duck games=1")])
    game = stored_game(world.database, 1)
    assert not any(seat.overtime for seat in game.seats) and sum(game.rounds[0].micros) == 3 * 125_000
