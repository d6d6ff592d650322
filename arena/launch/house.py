"""A house bot as a program, for the commands that talk to one process."""

from arena.client import run
from arena.core.bots.house import house_player
from arena.core.registry import read_rules


def main(name: str, rules: str) -> None:
    run(house_player(name, read_rules(rules), lambda _: None))
