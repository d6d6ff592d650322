"""Sockets and pipes that never block, and the one task that serves them all. It knows no table and no game."""
