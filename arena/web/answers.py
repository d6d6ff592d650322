"""What all answers of the JSON interface have in common."""

import json
from typing import Any

from arena.errors import ArenaError

Json = dict[str, Any]


class RefusalError(ArenaError):
    """A question with no answer, and the HTTP status that says why."""

    def __init__(self, http_status: int, message: str) -> None:
        super().__init__(message)
        self.http_status = http_status


def encode(answer: Json) -> bytes:
    return json.dumps(answer, separators=(",", ":")).encode()
