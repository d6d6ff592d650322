"""A ladder's ranks: entrants share one, unless their ratings differ by more than chance explains among so many.

A group is cut at its widest gap for as long as some member strays from the rest of it, after Tukey's gap and straggler
tests (1949). To compare a bot with a whole group, and not with each of its members, is what lets one better bot stand
out from thirty equal ones.
"""

from collections.abc import Mapping
from statistics import NormalDist

import numpy as np

from arena.results.stats.intervals import ALPHA, Estimate
from arena.results.stats.summaries import Array

CHANCE = 0.002
"""That equal entrants are parted at any one look. It is well below 5%, since a ladder is looked at again and again."""
_LEAST_ERROR = 1e-3


def shared_ranks(ratings: Mapping[str, Estimate]) -> dict[str, int]:
    """Those who are rated as one, having the same code, are one piece of evidence."""
    if not (ordered := sorted(set(ratings.values()), reverse=True)):
        return {}
    values, lows, highs = np.array(ordered).T
    errors = np.maximum(highs - values, values - lows).clip(_LEAST_ERROR) / NormalDist().inv_cdf(1 - ALPHA / 2)
    bar = NormalDist().inv_cdf(1 - CHANCE / 2 / len(ordered))
    starts, groups = {0}, [(0, len(ordered))]
    while groups:
        start, end = groups.pop()
        if cut := _cut(values[start:end], errors[start:end], bar):
            starts.add(start + cut)
            groups += [(start, start + cut), (start + cut, end)]
    first_of_group = np.maximum.accumulate([at * (at in starts) for at in range(len(ordered))])
    group_of = dict(zip(ordered, first_of_group.tolist(), strict=True))
    places = sorted(group_of[each] for each in ratings.values())
    return {name: int(np.searchsorted(places, group_of[each])) + 1 for name, each in ratings.items()}


def _cut(values: Array, errors: Array, bar: float) -> int:
    """How many stay above the cut, or 0 if the group is to stay whole. The values fall."""
    if len(values) < 2:
        return 0
    weights = errors**-2.0
    total, whole = (weights * values).sum(), weights.sum()

    def apart(sums: Array, weight: Array) -> Array:
        """For each part, whether its mean lies beyond the bar from that of the rest."""
        rest = whole - weight
        return np.asarray(np.abs(sums / weight - (total - sums) / rest) / np.sqrt(1 / weight + 1 / rest) > bar)

    is_real = apart(np.cumsum(weights * values)[:-1], np.cumsum(weights)[:-1])
    if not (apart(weights * values, weights).any() and is_real.any()):
        return 0
    gaps = (values[:-1] - values[1:]) / np.hypot(errors[:-1], errors[1:])
    return 1 + int(np.where(is_real, gaps, -1).argmax())
