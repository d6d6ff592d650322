"""Standings and tests, as pure functions of results."""
