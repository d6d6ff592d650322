"""Sharing out the cards that a seat has not seen, so that every way which fits what it knows is as likely."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from math import comb
from random import Random

from arena.core.cards import numbers_in

_Counts = tuple[int, ...]


class Sharing:
    """All the ways to put cards in places, each of which takes so many, and only of certain cards.

    Cards that may go to the same places form a group. It counts the ways that follow from each split of each group,
    and draws the splits in proportion. So it is exact, and never has to try again.
    """

    def __init__(self, cards: int, allowed: Sequence[int], sizes: _Counts) -> None:
        groups: dict[_Counts, list[int]] = {}
        for card in numbers_in(cards):
            places = tuple([place for place, mask in enumerate(allowed) if mask >> card & 1 and sizes[place]])
            groups.setdefault(places, []).append(card)
        self._groups = sorted(groups.items(), key=lambda group: len(group[0]))
        self._sizes = sizes
        self._splits: dict[tuple[int, _Counts], tuple[list[int], list[_Counts]]] = {}
        """By group and the room left before it: the running count of ways, and the room that each split leaves."""
        self.ways = self._count(0, sizes) if min(sizes) >= 0 else 0

    def draw(self, random: Random) -> list[list[int]]:
        """Each place's cards. There must be a way."""
        shares: list[list[int]] = [[] for _ in self._sizes]
        room = self._sizes
        for at, (places, group) in enumerate(self._groups):
            ways, rooms = self._splits[at, room]
            left, cards = rooms[bisect(ways, random.randrange(ways[-1]))], group.copy()
            random.shuffle(cards)
            for place in places:
                count = room[place] - left[place]
                shares[place] += cards[:count]
                del cards[:count]
            room = left
        return shares

    def _count(self, at: int, room: _Counts) -> int:
        if at == len(self._groups):
            return int(not any(room))
        if (at, room) not in self._splits:
            (places, cards), ways, rooms = self._groups[at], list[int](), list[_Counts]()
            for orders, left in _splits(len(cards), places, room):
                if later := self._count(at + 1, left):
                    ways.append(orders * later + (ways[-1] if ways else 0))
                    rooms.append(left)
            self._splits[at, room] = ways, rooms
        ways, _ = self._splits[at, room]
        return ways[-1] if ways else 0


def _splits(cards: int, places: _Counts, room: _Counts) -> Iterator[tuple[int, _Counts]]:
    """For each count of cards to each place: the ways to choose them, and the room that is left."""
    if not places:
        yield from [(1, room)] * (not cards)
        return
    first, others = places[0], places[1:]
    for count in range(max(0, cards - sum(room[place] for place in others)), min(cards, room[first]) + 1):
        for orders, left in _splits(cards - count, others, (*room[:first], room[first] - count, *room[first + 1 :])):
            yield orders * comb(cards, count), left
