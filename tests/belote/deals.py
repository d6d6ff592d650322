"""Deals for the tests: the vectors, and a player of full hands that shares no code with the referee."""

import json
from pathlib import Path
from typing import NamedTuple

VECTORS = [json.loads(line) for line in Path(__file__).with_name("vectors.jsonl").read_text().splitlines()]
CLEAN = next(vector for vector in VECTORS if vector["kind"] == "made")
EXAMPLE = "s 2\nQh 8h Ah 9h\nKh Th 7h Qs\nJh 9s 8s Js\n"
EXAMPLE_OUT = "14 0 3\n14 17 2\n"
EXAMPLE_ERROR = "Error: player 2 should not have any hearts left!"
PACK = [rank + suit for suit in "cdhs" for rank in "789TJQKA"]


def text(lines):
    return "".join(line + "\n" for line in lines)


def vector(kind):
    return next(vector for vector in VECTORS if vector["kind"] == kind)


def power(card, led, trump):
    if card[1] == trump:
        return 100 + "78QKTA9J".index(card[0])
    return "789JQKTA".index(card[0]) if card[1] == led else -1


def winning(table, trump):
    return max(range(len(table)), key=lambda place: power(table[place], table[0][1], trump))


def legal(hand, table, trump):
    if not table:
        return hand
    led, best = table[0][1], winning(table, trump)
    following = [card for card in hand if card[1] == led]
    trumps = [card for card in hand if card[1] == trump]
    higher = [card for card in trumps if power(card, led, trump) > power(table[best], led, trump)]
    if following:
        return (higher or following) if led == trump else following
    if best == len(table) - 2:
        return hand
    return higher or trumps or hand


class Play(NamedTuple):
    trick: int
    player: int
    table: tuple
    card: str


class Dealt(NamedTuple):
    trump: str
    contract: int
    plays: list
    misplay: Play | None

    @property
    def tricks(self):
        return [[play.card for play in self.plays[start : start + 4]] for start in range(0, 32, 4)]

    @property
    def lines(self):
        return [f"{self.trump} {self.contract}", *map(" ".join, self.tricks)]


def play_out(random, cheat=False):
    """Random legal play. With `cheat`, one illegal card is played at the first chance after a random moment."""
    pack = random.sample(PACK, 32)
    hands = [pack[seat::4] for seat in range(4)]
    trump, moment = random.choice("cdhs"), random.randrange(26)
    plays, misplay, leader = [], None, 0
    for trick in range(1, 9):
        table = []
        for place in range(4):
            seat = (leader + place) % 4
            choices = legal(hands[seat], table, trump)
            illegal = [card for card in hands[seat] if card not in choices]
            cheating = cheat and illegal and not misplay and len(plays) >= moment
            card = random.choice(illegal if cheating else choices)
            plays.append(Play(trick, seat + 1, tuple(table), card))
            misplay = plays[-1] if cheating else misplay
            hands[seat].remove(card)
            table.append(card)
        leader = (leader + winning(table, trump)) % 4
    return Dealt(trump, random.choice((1, 2)), plays, misplay)


def could_hold(plays, trump, player, cards):
    """Whether all of a player's plays were legal, had they also held `cards`."""
    own = [play for play in plays if play.player == player]
    return all(
        play.card in legal([later.card for later in own[start:]] + list(cards), play.table, trump)
        for start, play in enumerate(own)
    )
