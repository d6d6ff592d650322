"""A folder for each game, and nothing else. `arena.core.registry` lists them."""
