"""Races among equal variants, whose rounds are drawn from real games."""

from functools import cache
from random import Random

from arena.engine import play_game
from arena.results.stats.race import Race


@cache
def real_games(rules, count):
    """Each seat's gain in each round of games among four of `random`, so that the true mean is exactly 0."""
    games = []
    for seed in range(count):
        costs = [rules.costs(record["points"]) for record in play_game(["random"] * 4, rules.name, seed)["rounds"]]
        games += [[(sum(each) - 4 * each[seat]) / 3 for each in costs] for seat in range(4)]
    return games


def simulated(rules, variants, runs, most_rounds):
    """The shares of runs that claim a winner, that drop any variant, and whose interval for the best misses 0."""
    random, games, winners, drops, misses = Random(variants), real_games(rules, min(runs, 200)), 0, 0, 0
    for _ in range(runs):
        race = Race(variants, rules)
        while len(race.live) > 1 and (left := most_rounds - race.rounds(min(race.live))):
            race.add({index: random.choice(games) for index in race.live}, left)
        _, low, high = race.gain(race.ranking()[0])
        winners += len(race.live) == 1
        drops += len(race.live) < variants
        misses += not low < 0 < high
    return winners / runs, drops / runs, misses / runs
