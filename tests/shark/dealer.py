"""A bare table for shark's tests and benchmarks: four bots, told a game in the lines of the wire."""

from arena.cards import NUMBERS
from arena.client.driver import Driver
from arena.games import deals
from arena.games.hearts import rules
from arena.protocol import notices


def play_game(bots, label, *, most_rounds=None, told=None, deal=None, ms=0, start=(0, 0, 0, 0)):
    """Play a game on the deals that `label` names, and return each round's scores.

    `told` gathers each seat's lines. `deal` replaces the first round's deal. `start` is the totals so far.
    """
    secret = deals.new_secret("shark")
    drivers = [Driver(bot) for bot in bots]

    def tell(seat, line):
        if told is not None:
            told[seat].append(line)
        return drivers[seat].hear(line)

    for seat, seed in enumerate(deals.seeds(secret, label)):
        tell(seat, notices.game(seat, 1, "abcd", seed))
        drivers[seat].view.totals = list(start)
    scores, totals, turns = [], list(start), [0, 0, 0, 0]
    while not rules.game_is_over(totals) and len(scores) != most_rounds:
        cards = deal if deal and not scores else deals.deal(secret, label, len(scores) + 1)
        state = rules.Round(cards)
        for seat in range(4):
            tell(seat, notices.hand(cards[13 * seat : 13 * seat + 13], len(scores) + 1))
        while state.legal:
            turns[state.turn] += 1
            answer = tell(state.turn, notices.prompt(turns[state.turn], state.trick, state.legal, ms, 0))
            card = NUMBERS[answer.split()[2]]
            assert state.broken_rule(card) is None
            if finished := state.play(card):
                for seat in range(4):
                    tell(seat, notices.trick(*finished))
        scores.append(rules.round_score(state.taken))
        totals = [total + points for total, points in zip(totals, scores[-1], strict=True)]
        for seat in range(4):
            tell(seat, notices.round_over(totals, scores[-1], rules.moon_shooter(state.taken)))
    return scores
