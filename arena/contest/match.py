"""A match: a bot for each side, with the seats rotated over the same deals."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import permutations
from pathlib import Path

from arena.contest.tasks import Setup, Task
from arena.core.interface import Rules
from arena.core.protocol.house import distinct
from arena.core.text import shared_length
from arena.launch.bots import Bot, find_bot
from arena.launch.building import prepare
from arena.people.names import variant_name


def ready_bots(arguments: Sequence[str], rules: Rules, announce: Callable[[str], None]) -> list[Bot]:
    """The bots for these BOT arguments, each under a name of its own, and built before any worker needs it."""
    bots = [find_bot(argument) for argument in arguments]
    for bot in dict.fromkeys(bots):
        prepare(bot, rules, announce)
    names = distinct(_told_apart(bot, bots) for bot in bots)
    return [replace(bot, name=name) for bot, name in zip(bots, names, strict=True)]


def _told_apart(bot: Bot, bots: Sequence[Bot]) -> str:
    """A command that differs from its namesake only at its end is named with that end, from its first flag."""
    twins = {other.command for other in bots if other.name == bot.name and other.command and not other.declared_in}
    shared = shared_length(twins)
    if (
        len(twins) < 2
        or bot.command not in twins
        or not any(Path(word).stem == bot.name for word in bot.command[:shared])
    ):
        return bot.name
    start = shared - (bot.command[shared - 1].startswith("-") and len(bot.command) > shared)
    return variant_name(bot.name, bot.command[start:])


def seating(bots: Sequence[Bot], rules: Rules, index: int) -> list[Bot]:
    """For the game with this index. Each set sits in the next order, so that nobody always follows the same bot."""
    number, rotation = divmod(index, len(bots))
    orders = [(bots[0], *rest) for rest in permutations(bots[1:])]
    return [orders[number % len(orders)][side - rotation] for side in rules.sides]


def match_tasks(bots: Sequence[Bot], games: int, setup: Setup, run: int, first_id: int) -> Iterator[Task]:
    """Deals and seeds follow from the secret and the game's place in the match, whatever the database holds."""
    for index in range(games):
        number, rotation = divmod(index, len(bots))
        info = setup.info(first_id + index, run, f"match/{number}", first_id + index - rotation)
        yield Task(setup, info, f"match/{index}", seating(bots, setup.rules, index))
