"""A bare table for shark's tests and benchmarks: four bots, told a game in the lines of the wire."""

from itertools import chain, islice

from arena.core import deals
from arena.core.bots.driver import Driver, answers_of
from arena.core.dealer import Dealer
from arena.core.registry import PLAIN


def play_game(bots, label, *, most_rounds=None, told=None, deal=None, ms=0, start=(0, 0, 0, 0), rules=PLAIN):
    """Play a game on the deals that `label` names, and return each round's scores.

    `told` gathers each seat's lines. `deal` replaces the first round's deal. `start` is the totals so far.
    """
    secret = deals.new_secret("shark")
    drivers = [Driver(bot) for bot in bots]

    outboxes, turns = {seat: [] for seat in range(4)}, [0, 0, 0, 0]

    def deliver(seat):
        answers = [drivers[seat].hear(line) for line in outboxes[seat]]
        if told is not None:
            told[seat] += outboxes[seat]
        outboxes[seat].clear()
        return answers

    dealt = deals.each_deal(secret, label, rules.deck)
    dealt = chain([bytes(deal)], islice(dealt, 1, None)) if deal else dealt
    dealer = Dealer(rules, islice(dealt, most_rounds), outboxes)
    dealer.begin(1, "abcd", deals.seeds(secret, label))
    dealer.totals = list(start)
    for seat in range(4):
        deliver(seat)
        drivers[seat].view.totals = list(start)
    while (state := dealer.round).legal:
        if not state.is_asked_of(answers_of(bots[state.turn])):
            dealer.play(state.duck())
            continue
        turns[state.turn] += 1
        outboxes[state.turn].append(state.prompt(turns[state.turn], ms, 0))
        card = rules.read_action(deliver(state.turn)[-1].split()[2])
        assert state.broken_rule(card) is None
        dealer.play(card)
    for seat in range(4):
        deliver(seat)
    return [list(record.points) for record in dealer.records]
