"""From a house bot's name to its class, and to a name for its seat."""

from collections.abc import Callable, Iterable

from arena import shark
from arena.client import Player, run
from arena.house import SIMPLE_BOTS


def house_player(name: str, announce: Callable[[str], None]) -> type[Player]:
    """The class behind one of `HOUSE_NAMES`. Loading `shark` may take a while, which it announces."""
    return SIMPLE_BOTS[name] if name in SIMPLE_BOTS else shark.load(name, announce)


def main(name: str) -> None:
    """A house bot as a program, for the commands that talk to one process."""
    run(house_player(name, lambda _: None))


def distinct(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """The names with a suffix on each repeat: duck, duck:2."""
    seen = [name.lower() for name in taken]
    result = []
    for name in names:
        seen.append(name.lower())
        count = seen.count(name.lower())
        result.append(name if count == 1 else f"{name}:{count}")
    return result
