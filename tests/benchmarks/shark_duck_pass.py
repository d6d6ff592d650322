"""`shark`, but for its pass, which is `duck`'s.

arena compare shark tests/benchmarks/shark_duck_pass.py --rules standard --max-rounds 250 --seed pass1
"""

from arena import shark
from arena.client import Player


class DuckPass(shark.load("shark", print)):
    def pass_cards(self, hand):
        return Player.pass_cards(self, hand)
