"""Tries each legal card in many deals that fit what it knows, and plays the one that costs least."""

import time

from arena.client import Player, run


class MonteCarlo(Player):
    def lead(self, legal):
        deadline = time.perf_counter() + (self.time_left or float("inf")) / 40
        costs = dict.fromkeys(legal, 0)
        for _ in range(100 if len(legal) > 1 else 0):
            world = self.sample()
            for card in legal:
                trial = world.copy()
                trial.play(card)
                costs[card] += trial.play_out()[self.seat]
            if time.perf_counter() > deadline:
                break
        return min(legal, key=costs.get)

    def follow(self, trick, legal):
        return self.lead(legal)


if __name__ == "__main__":
    run(MonteCarlo)
