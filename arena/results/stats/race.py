"""Finding the best of several variants that play the same deals, without being fooled by the luckiest.

There is a `RunningDifference` for each variant and for each pair, and they share the 5%. So all of their intervals
hold at once and at every look, and still do for a variant that was picked because it led.
"""

from collections.abc import Mapping, Sequence
from itertools import combinations

from arena.core.interface import Rules
from arena.results.stats.intervals import Estimate, RunningDifference


class Race:
    """Variants, by their indexes. One is dropped as soon as another that is still in the race is clearly ahead."""

    def __init__(self, count: int, rules: Rules) -> None:
        pairs = list(combinations(range(count), 2))
        self._own = [RunningDifference(rules, count + len(pairs)) for _ in range(count)]
        self._leads = {pair: RunningDifference(rules, count + len(pairs)) for pair in pairs}
        self.live = set(range(count))
        self.alike = set(pairs)
        """The pairs whose rounds have all ended the same."""

    def add(self, margins: Mapping[int, Sequence[float]], most_rounds: int) -> list[int]:
        """Take what each live variant gained in each round of one set of deals. Returns those that it drops.

        Games differ in length, so only the rounds that all have played count, and at most `most_rounds` of them.
        """
        rounds = min(most_rounds, *map(len, margins.values()))
        for index in self.live:
            self._own[index].add(margins[index][:rounds])
        behind = set()
        for pair in combinations(sorted(self.live), 2):
            differences = [margins[pair[0]][at] - margins[pair[1]][at] for at in range(rounds)]
            if any(differences):
                self.alike.discard(pair)
            self._leads[pair].add(differences)
            _, low, high = self._leads[pair].estimate()
            if low > 0 or high < 0:
                behind.add(pair[1] if low > 0 else pair[0])
        self.live -= behind
        return sorted(behind)

    def ranking(self) -> list[int]:
        """The best first: by how long they lasted, and then by what they gained."""
        lasted = [(index in self.live, own.rounds, own.estimate().value) for index, own in enumerate(self._own)]
        return sorted(range(len(lasted)), key=lasted.__getitem__, reverse=True)

    def rounds(self, index: int) -> int:
        return self._own[index].rounds

    def gain(self, index: int) -> Estimate:
        """Over the opponents, in points a round."""
        return self._own[index].estimate()

    def lead(self, index: int, other: int) -> Estimate:
        """Over another variant, in the rounds that both played."""
        value, low, high = self._leads[min(index, other), max(index, other)].estimate()
        return Estimate(value, low, high) if index < other else Estimate(0.0 - value, -high, -low)
