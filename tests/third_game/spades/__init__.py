"""Spades, as the proof that a game is a folder. It has no nil bids and no penalty for bags."""
