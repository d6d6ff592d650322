"""The dealer's own rules, for searching and testing in one process. It needs the standard library alone."""

from arena.core.cards import DECK
from arena.core.checked import Round
from arena.engine.game import play_game
from arena.games.belote.bidding import PASS, WORDS

__all__ = ["ACTIONS", "Round", "play_game"]

ACTIONS: tuple[str, ...] = (*DECK, *WORDS[PASS:])
"""Each action's word, by its number: the 52 cards from `2c`, `2d` to `As`, and then Belote's five bids."""
