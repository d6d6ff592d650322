"""Timing a program fairly on a machine that is busy, or that is paused."""

from contextlib import suppress
from math import inf

import psutil

from arena.core import system

SLOWEST_RATE = 1 / 20
"""While a program waits for a core, its time still runs this fast, so that it cannot hold a table for ever."""
_LATE_SECONDS = 0.02
"""A reading that comes this much after it was due shows that the reader was itself held up."""
_CPU_LAG_SECONDS = 0.01
"""How far behind the kernel's count of a running process's CPU time may be."""
_LISTED_SECONDS = 1.0
_BUSY_PERCENT = 90
_BUSY_SECONDS = 0.05
"""The shortest time over which the machine's load is taken. Windows counts it in steps of 16 ms."""


class Stopwatch:
    """Counts a process tree's own time: that in which it ran or slept, and not that in which it could not run.

    It is read often, and judges the time since the last reading by what the tree is doing now. If that is waiting for a
    core, only the CPU that it got counts. So its own threads and children earn it nothing by getting in its way. Time
    beyond `interval` between two readings is a pause of the whole machine, and again only CPU counts.
    """

    def __init__(self, pid: int, now: float) -> None:
        self._pid = pid
        self._activity = system.Activity(frozenset(), 0.0, False, False)
        self._pids, self._listed_at = [pid], -inf
        self._is_busy, self._load_taken_at = False, -inf
        self.restart(now)

    def restart(self, now: float) -> None:
        self.started_at = self._read_at = now
        self._seconds = self._carried = 0.0

    def read(self, now: float, interval: float) -> float:
        """Its own seconds since the start. They never fall, and never pass the real ones."""
        before, self._activity = self._activity, self._look(now)
        pids, cpu, runnable, stopped = self._activity
        passed = max(0.0, now - self._read_at)
        watched, worked = min(passed, interval + _LATE_SECONDS), max(0.0, cpu - before.cpu)
        if self._read_at == self.started_at:  # the rest of that CPU was used before the start
            worked = min(worked, watched)
        # A child that comes and goes can take its CPU time with it, so a tree that has changed is never excused.
        excused = (runnable or (stopped and passed > watched)) and pids == before.pids
        own = self._carried + max(worked, watched * SLOWEST_RATE if excused else watched)
        self._carried = min(max(0.0, own - passed), _CPU_LAG_SECONDS)
        self._seconds += min(own, passed)
        self._read_at += passed
        return self._seconds

    def _look(self, now: float) -> system.Activity:
        """Only Linux says whether a thread is waiting for a core. Elsewhere it is, if no core is idle."""
        if system.LINUX:
            return system.activity([self._pid, *system.descendants(self._pid)])
        if now > self._listed_at + _LISTED_SECONDS:  # this reads every process of the machine
            self._pids, self._listed_at = [self._pid, *system.descendants(self._pid)], now
        if now > self._load_taken_at + _BUSY_SECONDS:
            self._is_busy, self._load_taken_at = psutil.cpu_percent() > _BUSY_PERCENT, now
        cpu, stopped = 0.0, False
        for pid in self._pids:
            with suppress(psutil.Error):
                cpu += sum((process := psutil.Process(pid)).cpu_times()[:4])
                stopped |= system.POSIX and process.status() == psutil.STATUS_STOPPED
        return system.Activity(frozenset(self._pids), cpu, self._is_busy, stopped)
