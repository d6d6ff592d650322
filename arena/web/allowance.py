"""A budget that refills at a steady rate, so that spectators cannot take the tables' time."""

import trio


class Allowance:
    def __init__(self, per_second: float, burst: float) -> None:
        self._per_second, self._burst_seconds = per_second, burst / per_second
        self._full_at = trio.current_time()

    def spend(self, amount: float) -> None:
        self._full_at = max(self._full_at, trio.current_time()) + amount / self._per_second

    async def wait(self) -> None:
        """Until what has been spent so far is covered."""
        await trio.sleep_until(self._full_at - self._burst_seconds)
