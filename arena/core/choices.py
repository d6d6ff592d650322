"""Priced decisions: what a game's pricing gives the search for collusion.

A decision has a row for each legal action. Its `COSTS` are what the round is then expected to cost each of the four
seats, from what the seat that chooses has seen. Its `TRAITS` are what a bot might choose by, such as the card's rank.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Choices: TypeAlias = NDArray[np.float32]

ROUND, STEP, TRICK, SEAT, KIND, ACTION, CHOSEN, COSTS = range(8)
"""`STEP` is the action's place in its round. A `KIND` is such as a lead or a discard, and has habits of its own."""
TRAITS = COSTS + 4
FIELDS = TRAITS + 20
