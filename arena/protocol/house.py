"""The house bots' names, as `against=` and every command spell them."""

SIMPLE_NAMES = ("random", "duck", "fox")
SHARK_LEVELS = ("shark:easy", "shark:medium", "shark")
"""Weakest first."""
HOUSE_NAMES = (*SIMPLE_NAMES, *SHARK_LEVELS)
RESERVED_NAMES = tuple(name for name in HOUSE_NAMES if ":" not in name)
"""No client may take these. Its name cannot hold a colon, so the others are safe."""
FILLERS = ("duck", "fox", "random")
"""Who takes the empty seats in the lobby or a contest, in this order."""
