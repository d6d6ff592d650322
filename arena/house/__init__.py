"""The simple house bots, written on the same `Player` class as anyone's."""

from arena.client import Player
from arena.house.fox import Fox
from arena.house.simple import Duck, Random

SIMPLE_BOTS: dict[str, type[Player]] = {"random": Random, "duck": Duck, "fox": Fox}
