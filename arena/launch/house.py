"""From a house bot's name to its class, and to a name for its seat."""

from collections.abc import Callable, Iterable

from arena import shark
from arena.client import run
from arena.client.base import BasePlayer
from arena.games.interface import Rules
from arena.games.rule_sets import read_rules
from arena.house import SIMPLE_BOTS_BY_GAME


def house_player(name: str, rules: Rules, announce: Callable[[str], None]) -> type[BasePlayer]:
    """The class behind one of `HOUSE_NAMES`. Loading `shark` may take a while, which it announces."""
    return SIMPLE_BOTS_BY_GAME[rules.game].get(name) or shark.load(name, announce, rules.game)


def main(name: str, rules: str) -> None:
    """A house bot as a program, for the commands that talk to one process."""
    run(house_player(name, read_rules(rules), lambda _: None))


def distinct(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """The names with a suffix on each repeat: duck, duck:2."""
    seen = [name.lower() for name in taken]
    result = []
    for name in names:
        seen.append(name.lower())
        count = seen.count(name.lower())
        result.append(name if count == 1 else f"{name}:{count}")
    return result
