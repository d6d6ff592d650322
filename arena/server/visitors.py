"""The visitors' share of a server's places. Their share of its time is in `net/websocket.py`."""

from collections import Counter

from arena.server.net.sockets import is_loopback
from arena.server.session import Caller, Goodbye

MOST_VISITORS = 200
VISITORS_PER_ADDRESS = 100
"""Enough for a class behind one router."""


class VisitorCount:
    """Counts the connections, or the sessions, that came through the WebSocket. Other callers pass uncounted."""

    def __init__(self, capacity: int) -> None:
        """`capacity` is the whole server's, of which visitors may have a quarter."""
        self._most = min(MOST_VISITORS, capacity // 4)
        self._total = 0
        self._by_host: Counter[str] = Counter()

    def add(self, caller: Caller, change: int) -> None:
        if caller.is_visitor:
            self._total += change
            self._by_host[caller.host] += change
            if not self._by_host[caller.host]:
                del self._by_host[caller.host]

    def refusal(self, caller: Caller, spare: int = 0) -> Goodbye | None:
        """The `BYE` for one more, if there is no room for it even with `spare` further places."""
        if not caller.is_visitor:
            return None
        if self._total >= self._most + spare:
            return "busy", f"this server seats {self._most} visitors at most; try again in a few minutes"
        if self._by_host[caller.host] >= VISITORS_PER_ADDRESS + spare and not is_loopback(caller.host):
            return "busy", f"one address may seat {VISITORS_PER_ADDRESS} visitors at most; try again in a few minutes"
        return None
