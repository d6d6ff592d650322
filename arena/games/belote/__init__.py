"""Belote as bots play it. Card order, points and scoring are the referee's, from `arena.belote.rules`."""
