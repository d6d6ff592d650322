"""Matches, comparisons and contests: schedules, workers, resumption and proof."""
