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

TICK = 0.01
"""Seconds between two looks at the timers: the grain of every clock."""
LONG_SLICE, SHORT_SLICE = 0.004, 0.001
"""How long a busy reactor keeps other trio tasks waiting: briefly, if they last had over `IDLE_PASS` of work."""
IDLE_PASS = 0.0004


class Timer(Protocol):
    """Anything that the reactor wakes once the time `wake_at` has passed."""

    wake_at: float

    def wake(self, now: float) -> None: ...


def _raise(error: Exception) -> None:
    raise error


class Reactor:
    """Calls back readers and timers. This one watches each descriptor with a trio task, which works everywhere."""

    def __init__(self, nursery: trio.Nursery) -> None:
        self.now = perf_counter
        self.writes: list[Callable[[], None]] | None = None
        """While many links are being served, what waits for the last of them: writes, and the clocks they start."""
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


class _EpollReactor(Reactor):
    """Watches all descriptors with one epoll set, which is itself what trio waits on."""

    def __init__(self, nursery: trio.Nursery) -> None:
        super().__init__(nursery)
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
        poll, reader_of = self._epoll.poll, self._readers.get
        with self._epoll:
            while True:
                left = perf_counter()
                await trio.lowlevel.wait_readable(self._epoll.fileno())
                self._give_way, back = False, perf_counter()
                until = back + (LONG_SLICE if back - left < IDLE_PASS else SHORT_SLICE)
                # A quick bot answers within microseconds, so waiting here for a moment spares a pass through trio.
                while ready := poll(0.001, 128):
                    # Each write may hand the core to a bot. Kept together, they leave the tables' work a warm cache.
                    self.writes = [] if len(ready) > 2 else None
                    for descriptor, _ in ready:
                        if reader := reader_of(descriptor):
                            try:
                                reader()
                            except Exception as error:
                                self.on_error(error)
                    writes, self.writes = self.writes, None
                    for write in writes or ():
                        write()
                    if self._give_way or perf_counter() > until:
                        break


@asynccontextmanager
async def open_reactor() -> AsyncIterator[Reactor]:
    async with trio.open_nursery() as nursery:
        yield (_EpollReactor if hasattr(select, "epoll") else Reactor)(nursery)
        nursery.cancel_scope.cancel()
