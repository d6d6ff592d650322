from arena.core.cards import NAMES
from tests.bots import STARTER
from tests.support import arena

TRY_EVERY_CARD = "banana\n\n" + "".join(f"{name.lower().replace('t', '10')}\n" for name in NAMES) * 210


def test_a_person_plays_a_whole_game_and_is_asked_again_after_a_mistake():
    shown = arena("play", STARTER, "duck", "--seed", 1, input=TRY_EVERY_CARD).stdout
    for part in (
        "you, bot, duck, fox",
        "that is not a card",
        "not in your hand",
        "you must follow",
        "The game is over",
    ):
        assert part in shown
    hand = next(line for line in shown.splitlines() if "hand:" in line)
    cards = hand.replace("[", " ").replace("]", " ").split()[1:]
    assert "[" in hand and cards == sorted(cards, key=lambda card: (card[1], NAMES.index(card)))


def test_on_a_server(server):
    shown = arena("play", "duck", "--server", server.address, input=TRY_EVERY_CARD).stdout
    assert "The game is over" in shown and "time ran out" not in shown


def test_leaving():
    assert arena("play", input="quit\n").stdout.endswith("You left the game.\n")
