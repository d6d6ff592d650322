"""From a BOT argument to a running process: building, caching, isolating, reaping."""
