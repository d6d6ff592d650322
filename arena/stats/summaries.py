"""The summaries of many games as one matrix, which every statistic is computed from."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from arena.records.game import Game
from arena.records.summary import GAME_FIELDS, RANGES, SEAT_FIELDS, pack
from arena.store import games
from arena.store.database import DamageError, Database

Array = NDArray[Any]
_WIDTH = len(GAME_FIELDS) + 4 * len(SEAT_FIELDS)


def _matrix(packed: bytes = b"") -> Array:
    return np.frombuffer(packed, "<i4").reshape(-1, _WIDTH)


@dataclass(frozen=True)
class Summaries:
    """A row for each game, in the order in which they were stored."""

    matrix: Array = field(default_factory=_matrix)
    names: dict[int, str] = field(default_factory=dict)
    """What the numbers in the `player` field stand for."""

    @classmethod
    def of(cls, records: Iterable[Game]) -> Self:
        numbers: dict[str, int] = {}
        packed = [pack(game, [numbers.setdefault(name, len(numbers)) for name in game.players]) for game in records]
        return cls(_matrix(b"".join(packed)), {number: name for name, number in numbers.items()})

    def updated(self, database: Database) -> Self:
        """These, which must be a database's first rows, and all that it has gained since."""
        packed, names = games.summaries(database, len(self))
        if not packed:
            return self
        new = type(self)(_matrix(packed), names)
        if (damaged := new._impossible()).any():
            number = new["id"][damaged][0]
            raise DamageError(f"the summary of {f'game {number}' if number > 0 else 'a game'}", database.path)
        return type(self)(np.concatenate([self.matrix, new.matrix]), names)

    def _impossible(self) -> Array:
        """Which rows hold a value that no game has."""
        fields = (*GAME_FIELDS, *SEAT_FIELDS * 4)
        least, most = np.array([RANGES.get(name, (0, 2**31 - 1)) for name in fields], np.int32).T
        outside = ((self.matrix < least) | (self.matrix > most)).any(axis=1)
        return np.asarray(outside | ~np.isin(self["player"], list(self.names)).all(axis=1))

    def __len__(self) -> int:
        return len(self.matrix)

    def __getitem__(self, name: str) -> Array:
        """One of `GAME_FIELDS`, with a value a game, or of `SEAT_FIELDS`, with four."""
        if name in GAME_FIELDS:
            return self.matrix[:, GAME_FIELDS.index(name)]
        return self.matrix[:, len(GAME_FIELDS) + SEAT_FIELDS.index(name) :: len(SEAT_FIELDS)]

    def where(self, rows: Array | slice) -> Self:
        return type(self)(self.matrix[rows], self.names)
