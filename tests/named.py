"""The rule sets and house bots that tests name."""

from arena.core.bots.house import costliest_decisions, house_player, simple_bots
from arena.core.registry import GAMES, PLAIN, read_rules

STANDARD, BELOTE = read_rules("standard"), read_rules("belote")
SIMPLE_BOTS_BY_GAME = {name: simple_bots(game.rule_sets[0]) for name, game in GAMES.items()}
SIMPLE_BOTS = SIMPLE_BOTS_BY_GAME["Hearts"]


def shark(name, rules=PLAIN):
    return house_player(name, rules, print)


def review(lines, announce, rules=PLAIN):
    return costliest_decisions(lines, rules, announce)
