"""Holding a process tree to its limits on processes, memory, CPU and disk."""

import time
from contextlib import suppress

import psutil

from arena import system
from arena.launch import sandbox
from arena.launch.process import Process
from arena.launch.program import Limits

LOOK_SECONDS = 0.1
"""How often a process is looked at, to see whether it has ended or passed a limit."""
_CARRIED_SECONDS = 0.03
"""Unused time that is carried to the next look: enough for the kernel's coarse counting, too little to save up."""


class Watchdog:
    """Measures one process tree each time that it is asked."""

    def __init__(self, process: Process, limits: Limits) -> None:
        self._process, self._pid, self._limits = process, process.pid, limits
        self._count_files_at = 0.0
        self._not_its_own = sandbox.OWN_PROCESSES if process.sandboxed else 0
        self._cpu = self._allowed = self._credit = self._spare_used = 0.0

    def breach(self, own_seconds: float | None) -> str | None:
        """The limit that it has passed. `own_seconds` is how long its start-up and its own turns have lasted.

        With `None`, its CPU is not limited.
        """
        limits, pids = self._limits, [self._pid, *system.descendants(self._pid)]
        if len(pids) - self._not_its_own > limits.processes:
            return f"ran more than {limits.processes} processes"
        cpu, memory, threads = 0.0, 0, 0
        for pid in pids:
            with suppress(psutil.Error), (each := psutil.Process(pid)).oneshot():
                cpu += sum(each.cpu_times()[:4])
                memory += each.memory_info().rss
                threads += each.num_threads()
        if threads - self._not_its_own > limits.threads:
            return f"ran more than {limits.threads} threads"
        if memory > limits.memory_mb << 20:
            return f"used more than {limits.memory_mb} MB of memory"
        if own_seconds is not None and self._spare(cpu, own_seconds) > limits.spare_cpu_ms / 1000:
            return f"used more than {limits.spare_cpu_ms} ms of CPU out of turn, or on further cores"
        return self.overflow() if time.monotonic() >= self._count_files_at else None

    def _spare(self, cpu: float, own_seconds: float) -> float:
        """The seconds of CPU that it has used beyond its own time."""
        balance = self._credit + (own_seconds - self._allowed) - max(0.0, cpu - self._cpu)
        self._cpu, self._allowed = cpu, own_seconds
        self._credit = min(max(balance, 0.0), _CARRIED_SECONDS)
        self._spare_used += max(-balance, 0.0)
        return self._spare_used

    def overflow(self) -> str | None:
        """Whether it has written too much. A large folder is counted less often, to take a fiftieth of our time."""
        began, written = time.monotonic(), self._process.written()
        self._count_files_at = began + 50 * (time.monotonic() - began)
        return f"wrote more than {self._limits.scratch_mb} MB" if written > self._limits.scratch_mb << 20 else None
