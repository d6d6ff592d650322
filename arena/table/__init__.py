"""One game: its seats, clocks and faults, and the low-level I/O that drives it."""
