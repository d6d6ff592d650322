"""The one trio task that drives every link and every clock.

The cost of a card is set by how often it passes through trio's scheduler. So tables are state machines, and the reactor
calls them: a card is one `epoll_wait`, one `recv` and one `send`, with no task switch and no cancel scope.
"""

import select
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from math import inf
from time import perf_counter
from typing import Protocol

import trio

from arena.core.system import usable_cores

TICK = 0.01
"""Seconds between two looks at the timers: the grain of every clock."""
LONG_SLICE, SHORT_SLICE = 0.004, 0.001
"""How long a busy reactor keeps other trio tasks waiting: briefly, if they last had over `IDLE_PASS` of work."""
IDLE_PASS = 0.0004
QUICK_ANSWER = 0.0002
"""The seconds for which a reactor may poll without sleeping, and the mean gap between answers that earns this."""
MISS_COST, MOST_CREDIT = 8, 32
"""How many answers that it caught by polling make up for one that it did not, and how many of them count."""
LONGEST_BACKOFF = 256
"""The most slices for which it gives that up, after it has polled in vain."""

_Poll = Callable[[float, int], list[tuple[int, int]]]


class Timer(Protocol):
    """Anything that the reactor wakes once the time `wake_at` has passed."""

    wake_at: float

    def wake(self, now: float) -> None: ...


class Flushable(Protocol):
    """A link, as the reactor knows it."""

    def flush(self) -> None: ...


class Writes:
    """The writes that wait while many links are being served, and when they went out."""

    __slots__ = ("at", "links")

    def __init__(self, at: float) -> None:
        self.links: list[Flushable] = []
        self.at = at
        """Until they have, it is when the serving began. A prompt's clock starts from this."""

    def send(self, now: Callable[[], float]) -> None:
        for link in self.links:
            link.flush()
        self.at = now()


def _raise(error: Exception) -> None:
    raise error


class Reactor:
    """Calls back readers and timers. This one watches each descriptor with a trio task, which works everywhere."""

    def __init__(self, nursery: trio.Nursery, may_spin: bool = False) -> None:
        """`may_spin` is for a process that has the machine to itself, and lets it use a `BusyPoller`."""
        self._may_spin = may_spin
        self.now = perf_counter
        self.writes: Writes | None = None
        self.on_error: Callable[[Exception], None] = _raise
        """Gets what a reader, a timer or a task raises. If it returns, all the others go on."""
        self._nursery = nursery
        self._timers: dict[Timer, None] = {}
        self._has_timers = trio.Event()
        self._watchers: dict[int, trio.CancelScope] = {}
        self._give_way = False
        nursery.start_soon(self._tick)

    def spawn(self, task: Callable[[], Awaitable[None]]) -> None:
        async def contained() -> None:
            try:
                await task()
            except Exception as error:
                self.on_error(error)

        self._nursery.start_soon(contained)
        self.give_way()

    def give_way(self) -> None:
        """Let other trio tasks run as soon as the links that are ready have been served."""
        self._give_way = True

    def add_timer(self, timer: Timer) -> None:
        """Call `wake` at each tick that finds `wake_at` passed. The timer moves `wake_at` as it likes, for free."""
        self._timers[timer] = None
        self._has_timers.set()

    def remove_timer(self, timer: Timer) -> None:
        self._timers.pop(timer, None)

    def update_timer(self, timer: Timer) -> None:
        """For one that is often idle: keep it only while it has a time to wake at."""
        (self.add_timer if timer.wake_at < inf else self.remove_timer)(timer)

    def watch(self, descriptor: int, on_readable: Callable[[], object]) -> None:
        scope = self._watchers[descriptor] = trio.CancelScope()

        async def watcher() -> None:
            with scope:
                # Once unwatched, the descriptor may be closed, and trio would register it before seeing the cancel.
                while not scope.cancel_called:
                    await trio.lowlevel.wait_readable(descriptor)
                    if not scope.cancel_called:
                        try:
                            on_readable()
                        except Exception as error:
                            self.on_error(error)

        self._nursery.start_soon(watcher)

    def unwatch(self, descriptor: int) -> None:
        self._watchers.pop(descriptor).cancel()

    async def _tick(self) -> None:
        while True:
            if not self._timers:
                self._has_timers = trio.Event()
                await self._has_timers.wait()
            await trio.sleep(TICK)
            now = self.now()
            for timer in [timer for timer in self._timers if timer.wake_at <= now]:
                if timer.wake_at <= now and timer in self._timers:
                    try:
                        timer.wake(now)
                    except Exception as error:
                        self.remove_timer(timer)  # or it would raise again at every tick
                        self.on_error(error)


class BusyPoller:
    """Waits for a quick bot without sleeping, while that pays.

    To sleep and be woken costs more than the bot's answer does. But polling holds a core, so it is done only after a
    slice in which answers came quickly and one at a time. An answer that is late now and then is forgiven.
    Polling often in vain, as when the bot needs this very core or has begun to think, stops it for twice as many
    slices as last time.
    """

    def __init__(self, poll: _Poll, now: Callable[[], float] = perf_counter) -> None:
        self._poll, self._now = poll, now
        self._backoff = 1
        self._slices_off = self._credit = 0
        self._is_spinning = False

    def for_next_slice(self, seconds: float, polls: int, crowded_polls: int) -> _Poll:
        """How to wait, from what the last slice met. A crowded poll found several links ready."""
        if self._slices_off:
            self._slices_off, self._is_spinning = self._slices_off - 1, False
            return self._poll
        if self._is_spinning:  # and it paid for a whole slice
            self._backoff = max(1, self._backoff // 2)
        self._is_spinning = polls * QUICK_ANSWER > seconds >= SHORT_SLICE and crowded_polls * 8 < polls
        return self._spin if self._is_spinning else self._poll

    def _spin(self, timeout: float, most: int) -> list[tuple[int, int]]:
        poll, now = self._poll, self._now
        if not self._slices_off:
            until = now() + QUICK_ANSWER
            while now() < until:
                if ready := poll(0, most):
                    self._credit += 1
                    return ready
            if self._credit < MISS_COST:
                self._slices_off = self._backoff = min(2 * self._backoff, LONGEST_BACKOFF)
            self._credit = max(0, min(self._credit, MOST_CREDIT) - MISS_COST)
        return poll(timeout, most)


class _EpollReactor(Reactor):
    """Watches all descriptors with one epoll set, which is itself what trio waits on."""

    def __init__(self, nursery: trio.Nursery, may_spin: bool = False) -> None:
        super().__init__(nursery, may_spin)
        self._epoll = select.epoll()
        self._readers: dict[int, Callable[[], object]] = {}
        nursery.start_soon(self._pump)

    def watch(self, descriptor: int, on_readable: Callable[[], object]) -> None:
        self._epoll.register(descriptor, select.EPOLLIN)
        self._readers[descriptor] = on_readable

    def unwatch(self, descriptor: int) -> None:
        del self._readers[descriptor]
        if not self._epoll.closed:
            self._epoll.unregister(descriptor)

    async def _pump(self) -> None:
        poll: _Poll = self._epoll.poll
        reader_of = self._readers.get
        poller = BusyPoller(poll) if self._may_spin and usable_cores() > 1 else None
        is_busy = False
        with self._epoll:
            while True:
                left = perf_counter()
                await (trio.lowlevel.checkpoint() if is_busy else trio.lowlevel.wait_readable(self._epoll.fileno()))
                self._give_way, back = False, perf_counter()
                until = back + (LONG_SLICE if back - left < IDLE_PASS else SHORT_SLICE)
                polls = crowded_polls = 0
                # A quick bot answers within microseconds, so waiting here for a moment spares a pass through trio.
                while ready := poll(0.001, 128):
                    polls += 1
                    if len(ready) > 2:
                        # Each write may hand the core to a bot. Kept together, they leave the tables a warm cache.
                        self.writes, crowded_polls = Writes(perf_counter()), crowded_polls + 1
                    for descriptor, _ in ready:
                        if reader := reader_of(descriptor):
                            try:
                                reader()
                            except Exception as error:
                                self.on_error(error)
                    if (writes := self.writes) is not None:
                        self.writes = None
                        writes.send(perf_counter)
                    if self._give_way or perf_counter() > until:
                        break
                is_busy = bool(ready) and not self._give_way
                if poller:
                    poll = poller.for_next_slice(perf_counter() - back, polls, crowded_polls)


@asynccontextmanager
async def open_reactor(may_spin: bool = False) -> AsyncIterator[Reactor]:
    async with trio.open_nursery() as nursery:
        yield (_EpollReactor if hasattr(select, "epoll") else Reactor)(nursery, may_spin)
        nursery.cancel_scope.cancel()
