import subprocess
import sys

import pytest

from arena.client import Card, Player, ask
from tests.named import SIMPLE_BOTS

Duck, Fox = SIMPLE_BOTS["duck"], SIMPLE_BOTS["fox"]


@pytest.mark.parametrize(
    ("hand", "trick", "card"),
    [
        ("9d 3s 3d 2h", "", "3d"),
        ("2d 8d Jd Ad", "5d Qd As", "Jd"),
        ("Jd Ad 2s", "5d", "Jd"),
        ("Qs As Ah", "5d", "Qs"),
        ("As 2h 9h", "5d", "9h"),
        ("Kc Ks 2s", "5d", "Ks"),
    ],
)
def test_duck(hand, trick, card):
    assert ask(Duck, hand, trick) == card


def test_fox_drops_the_queen_under_a_higher_spade():
    assert ask(Fox, "Qs 2s 5d", "Ks") == "Qs"


def test_random_follows_its_seed():
    cards = [ask(SIMPLE_BOTS["random"], "3c 4c 5c 6c 7c 8c", seed=seed) for seed in (*range(9), *range(9))]
    assert cards[:9] == cards[9:]
    assert len(set(cards)) > 2


def test_a_position_gives_the_bookkeeping():
    seen = {}

    class Spy(Player):
        def __init__(self, seat):  # it does not call ours
            seen["seat"] = seat

        def follow(self, trick, legal):
            self.hand.clear()
            seen.update(hand=self.hand, voids=self.voids, broken=self.hearts_broken, points=self.points, legal=legal)
            return "3D"

    assert ask(Spy, "3d 9s", "5d", played="2c Ac Kc 7h", seat=2) == "3d"
    assert seen == {
        "seat": 2,
        "hand": ["3d", "9s"],
        "voids": [set(), set(), set(), {"c"}],
        "broken": True,
        "points": [0, 1, 0, 0],
        "legal": ["3d"],
    }


def test_an_impossible_position_and_an_illegal_answer_are_refused():
    class Cheat(Player):
        def follow(self, trick, legal):
            return "As"

    with pytest.raises(ValueError, match="5d appears twice"):
        ask(Duck, "5d", "5d")
    with pytest.raises(ValueError, match="As, which is not legal"):
        ask(Cheat, "As 2d", "5d")


def test_the_client_loads_only_the_standard_library():
    script = (
        "import sys; before = set(sys.modules); import arena.client, arena.client.connection;"
        "print(*{name.split('.')[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "arena\n"


def test_a_card_is_compared_with_any_spelling_of_another():
    ten = Card("Td")
    assert (ten < "10d", ten <= "10d", ten > "9S", ten >= "10h", "10c" < ten) == (False, True, True, False, True)  # noqa: SIM300
    with pytest.raises(ValueError, match="'ten' is not a card"):
        sorted([ten, "ten"])
    with pytest.raises(TypeError, match="cannot be compared with 10"):
        max(ten, 10)
