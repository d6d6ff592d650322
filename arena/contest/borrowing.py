"""Telling from its recorded games that an entry leaves its choices to a house bot."""

import re
from collections.abc import Iterable, Iterator, Sequence

from arena.core.bots.driver import Driver
from arena.core.bots.house import simple_bots
from arena.core.bots.player import BasePlayer
from arena.core.text import decoded
from arena.launch.files import Files
from arena.launch.languages import is_test
from arena.results.records.game import Game
from arena.results.records.replay import transcript

GAMES_READ = 8
FEWEST_CHOICES = 60
LEAST_AGREEMENT = 0.97
_MOST_DIFFERING = 20
"""After so many, the rest of the games need not be read."""
_CALLS_SHARK = re.compile(r"""\bask\w*\(\s*["']shark|^[ \t]*(from|import) +arena\b[^#\n]{0,80}\bshark\b""", re.M)


def borrowing(name: str, games: Sequence[Game], files: Files) -> str | None:
    """What to say of the entry in the results, if anything. `games` are some that it has played.

    `shark` chooses by chance and by the clock, so no record shows it. The entry's code does.
    """
    for house, player in simple_bots(games[0].rules).items() if games else ():
        same = differing = 0
        for agrees in _agreements(player, name, games[:GAMES_READ]):
            same, differing = same + agrees, differing + (not agrees)
            if differing > _MOST_DIFFERING:
                break
        else:
            if same >= max(FEWEST_CHOICES, LEAST_AGREEMENT * (same + differing)):
                return f"plays as the house bot {house}, in {same:,} of the {same + differing:,} choices compared"
    for path, file in files.items():
        if path.endswith(".py") and _CALLS_SHARK.search(text := decoded(file.data)) and not is_test(path, text):
            return "calls on the house bot shark"
    return None


def _agreements(player: type[BasePlayer], name: str, games: Iterable[Game]) -> Iterator[bool]:
    """For each card that the entry chose among several: whether the house bot, told the same, would have."""
    for game in games:
        for seat in (seat for seat, each in enumerate(game.players) if each == name):
            driver = Driver(player)
            for line, played in transcript(game, seat):
                answer = driver.hear(line)
                if answer and line.startswith(("LEAD", "FOLLOW")) and re.search(r"legal=\w+,", line):
                    yield answer.split()[2] == played
