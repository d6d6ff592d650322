"""Holding a process tree to its limits on processes, memory and CPU."""

from contextlib import suppress

import psutil

from arena.launch import sandbox, system
from arena.launch.process import Process
from arena.launch.program import Limits

_CARRIED_SECONDS = 0.03
"""Unused time that is carried to the next look: enough for the kernel's coarse counting, too little to save up."""


class Watchdog:
    def __init__(self, process: Process, limits: Limits) -> None:
        self._pid, self._limits = process.pid, limits
        self._not_its_own = sandbox.OWN_PROCESSES if process.sandboxed else 0
        self._cpu = self._allowed = self._credit = self._spare_used = 0.0

    def breach(self, own_seconds: float) -> str | None:
        """The limit that it has passed. `own_seconds` is how long its start-up and its own turns have lasted."""
        limits, pids = self._limits, [self._pid, *system.descendants(self._pid)]
        if len(pids) - self._not_its_own > limits.processes:
            return f"ran more than {limits.processes} processes"
        cpu, memory, threads = 0.0, 0, 0
        for pid in pids:
            with suppress(psutil.Error), (each := psutil.Process(pid)).oneshot():
                cpu += sum(each.cpu_times()[:4])
                memory += each.memory_info().rss
                threads += each.num_threads()
        balance = self._credit + (own_seconds - self._allowed) - max(0.0, cpu - self._cpu)
        self._cpu, self._allowed = cpu, own_seconds
        self._credit = min(max(balance, 0.0), _CARRIED_SECONDS)
        self._spare_used += max(-balance, 0.0)
        if threads > limits.threads:
            return f"ran more than {limits.threads} threads"
        if memory > limits.memory_mb << 20:
            return f"used more than {limits.memory_mb} MB of memory"
        if self._spare_used > limits.spare_cpu_ms / 1000:
            return f"used more than {limits.spare_cpu_ms} ms of CPU out of turn, or on further cores"
        return None
