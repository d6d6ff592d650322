"""The viewer: it streams this process's tables and replays stored games, on a port or as a static site."""
