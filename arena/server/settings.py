"""What an organiser chooses about a server."""

from dataclasses import dataclass
from pathlib import Path

from arena.core.interface import Rules
from arena.core.protocol.lines import DEFAULT_PORT
from arena.core.protocol.requests import Hello
from arena.core.registry import USUAL_LOBBIES
from arena.results.records.game import USUAL_CLOCK, Clock

LONGEST_MS = 600_000
"""The most that `ms=` in `HELLO` can ask for."""


@dataclass(frozen=True)
class Settings:
    """The flags of `arena serve`."""

    db: Path
    host: str = "127.0.0.1"
    port: int = DEFAULT_PORT
    seed: str | None = None
    move_ms: int = USUAL_CLOCK.ms
    bank_ms: int = USUAL_CLOCK.bank
    fill_after: float = 3.0
    certificate: Path | None = None
    key: Path | None = None
    log_wire: bool = False
    guests: bool = False
    games_at_once: int = 1
    """How many rated games one name may sit in."""
    lobbies: tuple[Rules, ...] = USUAL_LOBBIES
    allow_plain: bool = False
    """Whether other machines may do without TLS, tokens and all."""

    def is_rated(self, hello: Hello) -> bool:
        return not (hello.table or hello.against or self.seed is not None)

    def clock(self, asked_ms: int | None = None) -> Clock:
        """The server's clock, or a longer one for a seat that asked. Asking for 0 is asking for the longest."""
        if asked_ms is None or not self.move_ms:
            return Clock(self.move_ms, self.bank_ms)
        return Clock(max(self.move_ms, min(asked_ms or LONGEST_MS, LONGEST_MS)), self.bank_ms)
