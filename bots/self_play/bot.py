"""Plays the policy that train.py wrote into weights.npz, beside this file."""

from pathlib import Path

import numpy as np

from arena.client import BelotePlayer, Player, run
from arena.engine import ACTIONS

ARRAYS = list(np.load(Path(__file__).with_name("weights.npz")).values())
IS_FOR_BELOTE = len(ARRAYS[-1]) > len(ACTIONS)  # an output for each action, and one for the value


class Learner(BelotePlayer if IS_FOR_BELOTE else Player):
    def choose(self, legal, passed=()):
        outputs = np.array(self.observation(passed), np.float32) @ ARRAYS[0] + ARRAYS[1]
        for weights, biases in zip(ARRAYS[2::2], ARRAYS[3::2], strict=True):
            outputs = np.maximum(outputs, 0) @ weights + biases
        return max(legal, key=lambda word: outputs[ACTIONS.index(word)])

    lead = bid = choose

    def follow(self, trick, legal):
        return self.choose(legal)

    def pass_cards(self, hand):
        passed = []
        for _ in range(3):
            passed.append(self.choose([card for card in hand if card not in passed], passed))
        return passed


if __name__ == "__main__":
    run(Learner)
