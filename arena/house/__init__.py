"""The simple house bots, written on the same `Player` class as anyone's."""

from arena.client import Player
from arena.house.fox import Fox
from arena.house.simple import Duck, Random
from arena.protocol.house import SIMPLE_NAMES

SIMPLE_BOTS: dict[str, type[Player]] = dict(zip(SIMPLE_NAMES, (Random, Duck, Fox), strict=True))
