"""When the server polls without sleeping, on a clock and a poll of the test's own."""

from arena.server.net.reactor import LONGEST_BACKOFF, MISS_COST, MOST_CREDIT, QUICK_ANSWER, SHORT_SLICE, BusyPoller

QUICK = {"seconds": SHORT_SLICE, "polls": 20, "crowded_polls": 0}


class Bot:
    """It answers this long after each wait begins. A poll that does not sleep takes a tenth of `QUICK_ANSWER`."""

    def __init__(self, seconds):
        self.seconds, self.now, self.spun, self._due = seconds, 0.0, 0, None
        self.poller = BusyPoller(self.poll, lambda: self.now)

    def poll(self, timeout, most):
        self.spun += not timeout
        self.now = self._due if timeout else self.now + QUICK_ANSWER / 10
        return [(1, 1)] if self.now >= self._due else []

    def is_spun_for(self, **last_slice):
        self._due, before = self.now + self.seconds, self.spun
        assert self.poller.for_next_slice(**last_slice)(0.001, 128) == [(1, 1)]
        return self.spun > before


def test_it_spins_only_after_a_whole_slice_of_quick_answers_that_came_one_at_a_time():
    bot = Bot(QUICK_ANSWER / 2)
    assert all(bot.is_spun_for(**QUICK) for _ in range(100))
    assert not bot.is_spun_for(**QUICK | {"polls": 0})
    assert not bot.is_spun_for(**QUICK | {"polls": 2})
    assert not bot.is_spun_for(**QUICK | {"seconds": SHORT_SLICE / 10})
    assert not bot.is_spun_for(**QUICK | {"crowded_polls": 10})


def test_it_tries_less_and_less_while_spinning_is_in_vain_and_comes_back_when_it_pays():
    bot = Bot(2 * QUICK_ANSWER)
    tries = [number for number in range(1000) if bot.is_spun_for(**QUICK)]
    assert tries[:5] == [0, 3, 8, 17, 34] and tries[-1] - tries[-2] == LONGEST_BACKOFF + 1
    bot.seconds = QUICK_ANSWER / 2
    assert [bot.is_spun_for(**QUICK) for _ in range(LONGEST_BACKOFF + 10)][-10:] == [True] * 10


def test_an_answer_that_is_late_now_and_then_does_not_stop_it_and_a_run_of_them_does():
    bot = Bot(QUICK_ANSWER / 2)
    for number in range(1, 500):
        bot.seconds = QUICK_ANSWER / 2 if number % (2 * MISS_COST) else 2 * QUICK_ANSWER
        assert bot.is_spun_for(**QUICK)
    bot.seconds = 2 * QUICK_ANSWER
    assert not all(bot.is_spun_for(**QUICK) for _ in range(MOST_CREDIT // MISS_COST + 2))
