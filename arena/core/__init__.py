"""What every game has in common: cards, the lines of the protocol, the dealer, and the parts that a game fills in."""
