"""A house bot as a program, for the commands that talk to one process."""

from arena.client import run
from arena.games.rule_sets import read_rules
from arena.house import house_player


def main(name: str, rules: str) -> None:
    run(house_player(name, read_rules(rules), lambda _: None))
