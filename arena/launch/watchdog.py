"""Holding a process tree to its limits on processes, memory, CPU and disk."""

import time
from collections.abc import Sequence
from contextlib import suppress

import psutil

from arena.core import system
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
        self._not_its_own = process.sandbox.own_processes if process.sandbox else 0
        self._cpu = self._allowed = self._credit = self._spare_used = 0.0

    def breach(self, own_seconds: float | None) -> str | None:
        """The limit that it has passed. `own_seconds` is how long its start-up and its own turns have lasted.

        With `None`, its CPU is not limited.
        """
        limits, pids = self._limits, [self._pid, *system.descendants(self._pid)]
        if len(pids) - self._not_its_own > limits.processes:
            return f"ran more than {limits.processes} processes"
        cpu, threads, resident = 0.0, 0, {}
        for position, pid in enumerate(pids):
            with suppress(psutil.Error), (each := psutil.Process(pid)).oneshot():
                cpu += sum(each.cpu_times()[:4])
                if position >= self._not_its_own:
                    resident[pid] = each.memory_info().rss
                    threads += each.num_threads()
        if threads > limits.threads:
            return f"ran more than {limits.threads} threads"
        if self._has_too_much_memory(pids, resident):
            return f"used more than {limits.memory_mb} MB of memory"
        if own_seconds is not None and self._spare(cpu, own_seconds) > limits.spare_cpu_ms / 1000:
            return f"used more than {limits.spare_cpu_ms} ms of CPU out of turn, or on further cores"
        return self.overflow(pids) if time.monotonic() >= self._count_files_at else None

    def _has_too_much_memory(self, pids: list[int], resident: dict[int, int]) -> bool:
        """A page that its processes share counts once. That is slow to find out, so the plain sum is tried first."""
        most, sandbox = self._limits.memory_mb << 20, self._process.sandbox
        in_files = sandbox.shared_memory(pids) + system.nameless_files(list(resident)).in_memory if sandbox else 0
        if sum(resident.values()) + in_files <= most:
            return False
        shares = [system.share_of_memory(pid) or (size, 0) for pid, size in resident.items()]
        in_all, shared = sum(share[0] for share in shares), sum(share[1] for share in shares)
        return max(in_all + max(0, in_files - shared), *resident.values(), 0) > most

    def _spare(self, cpu: float, own_seconds: float) -> float:
        """The seconds of CPU that it has used beyond its own time."""
        balance = self._credit + (own_seconds - self._allowed) - max(0.0, cpu - self._cpu)
        self._cpu, self._allowed = cpu, own_seconds
        self._credit = min(max(balance, 0.0), _CARRIED_SECONDS)
        self._spare_used += max(-balance, 0.0)
        return self._spare_used

    def overflow(self, pids: Sequence[int] = ()) -> str | None:
        """Whether it has written too much. A large folder is counted less often, to take a fiftieth of our time."""
        began, written = time.monotonic(), self._process.written(pids)
        self._count_files_at = began + 50 * (time.monotonic() - began)
        return f"wrote more than {self._limits.scratch_mb} MB" if written > self._limits.scratch_mb << 20 else None
