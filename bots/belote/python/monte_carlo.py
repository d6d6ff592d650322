"""Tries each bid or card in many deals that fit what it knows, and chooses the one that leaves its side best off."""

import time

from arena.client import BelotePlayer, run


class MonteCarlo(BelotePlayer):
    def bid(self, legal):
        deadline = time.perf_counter() + (self.time_left or float("inf")) / 40
        gaps = dict.fromkeys(legal, 0)
        for _ in range(100 if len(legal) > 1 else 0):
            world = self.sample()
            for word in legal:
                trial = world.copy()
                trial.play(word)
                points = trial.play_out()
                gaps[word] += points[self.seat] - points[self.seat ^ 1]
            if time.perf_counter() > deadline:
                break
        return max(legal, key=gaps.get)

    lead = bid

    def follow(self, trick, legal):
        return self.bid(legal)


if __name__ == "__main__":
    run(MonteCarlo)
