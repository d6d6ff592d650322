"""`BelotePlayer`, `ask` and `ask_bid`, and the simple house bots that are written on them."""

import pytest

from arena.client import BelotePlayer, Player, ask, ask_bid, ask_pass
from arena.core.bots.driver import BotError, Driver, answers_of
from arena.core.cards import NAMES, numbers_in, spell
from arena.core.errors import ArenaError
from arena.results.records.replay import dealer_of, moves, replayed
from tests.games import house_game
from tests.named import BELOTE, SIMPLE_BOTS, SIMPLE_BOTS_BY_GAME

Random, Duck, Fox = SIMPLE_BOTS_BY_GAME["Belote"].values()
WHOLE = "7c 8c 9c Tc Jc Qc Kc Ac"


def test_the_bookkeeping_is_the_dealers_at_every_turn():
    noted = []

    class Noting(Random):
        def bid(self, legal):
            names = "seat partner hand turned turned_holder bids trump taker lacks points"
            noted.append({name: getattr(self, name) for name in names.split()})
            return self.random.choice(legal)

        lead = bid

        def follow(self, trick, legal):
            return self.lead(legal)

    for number in (1, 2, 3):
        noted.clear()
        game = house_game(number, dict.fromkeys("abcd", Noting), rules=BELOTE)
        for (state, _, _), own in zip(moves(game, dealer_of(game)), noted, strict=True):
            contract, holders = state.contract(), [at for at in range(4) if state.hands[at] >> state.turned & 1]
            assert (own["seat"], own["partner"]) == (state.turn, (state.turn + 2) % 4)
            assert own["hand"] == spell(numbers_in(state.hands[state.turn]))
            assert [own[key] for key in ("turned", "trump", "taker")] == [
                NAMES[state.turned],
                *[*contract.values()][2:],
            ]
            assert own["bids"] == [((state.first + at) % 4, bid) for at, bid in enumerate(contract["bids"])]
            assert [own["turned_holder"]] == (holders or [None])
            assert not any(own["lacks"][at] & {*spell(numbers_in(state.hands[at]))} for at in range(4))
            won = [sum(each.points for each in state.tricks() if each.winner % 2 == side) for side in (0, 1)]
            if state.belote and state.belote[1] <= len(state.trick_points):
                won[state.belote[0] % 2] += 20
            assert own["points"] == won * 2


def test_what_a_seat_has_shown_that_it_lacks():
    class Looking(BelotePlayer):
        def follow(self, trick, legal):
            assert [sorted(cards) for cards in self.lacks] == [[], [], WHOLE.split(), sorted_cards(f"{WHOLE} 9h Jh")]
            return legal[0]

    def sorted_cards(cards):
        return sorted(cards.split(), key=NAMES.index)

    assert ask(Looking, "7d 8d", trick="Ac Ah 7h", trump="h") == "7d"


def test_duck_as_a_bot_is_duck_as_the_dealer_and_fox_makes_no_fault():
    game = house_game(1, dict.fromkeys("abcd", Duck), rules=BELOTE)
    assert all(action == state.duck() for state, action, _ in moves(game, dealer_of(game)))
    assert not house_game(2, {"a": Fox, "b": Random, "c": Fox, "d": Duck}, rules=BELOTE).faults


def test_fox_knows_the_habits_of_a_club_player():
    assert ask_bid(Fox, "Jh 9h 7c 8d As", "7h") == "h" and ask_bid(Fox, "Jc 9c 7c 8d As", "7h") == "pass"
    assert ask_bid(Fox, "Jc 9c 7c 8d As", "7h", passes=4) == "c"
    assert ask(Fox, "Tc 7c 8d", trick="8c Ac 9c", trump="h") == "Tc"
    assert ask(Fox, "Tc 7c 8d", trick="8c 9c Ac", trump="h") == "7c"


def test_a_hearts_bot_is_bid_for_though_it_has_a_method_of_that_name():
    bot = type("Old", (SIMPLE_BOTS["duck"],), {"bid": lambda self, legal: 1 / 0})
    game = house_game(1, dict.fromkeys("abcd", bot), rules=BELOTE)
    assert "BID" not in answers_of(bot) and not game.faults and any(state.plays for state in replayed(game).rounds)


def test_mistakes_are_explained():
    with pytest.raises(ArenaError, match="--rules belote"):
        Driver(Duck).hear("GAME 0 id=1 players=a,b,c,d seed=1\n")
    driver = Driver(type("Silent", (BelotePlayer,), {"bid": lambda self, legal: None}))
    driver.hear("GAME 0 id=1 players=a,b,c,d seed=1 rules=belote\n")
    driver.hear("DEAL Jh 9h As 7c Td round=1 first=0 turned=Kh\n")
    with pytest.raises(BotError, match=r"(?s)Silent.bid returned None.*bidding.*turned Kh"):
        driver.hear("BID 1 legal=pass,h ms=0 bank=0\n")


@pytest.mark.parametrize(
    ("question", "cure"),
    [
        (lambda: ask(Duck, "7h"), "trump="),
        (lambda: ask(Duck, "2h", trump="h"), "Belote has no card '2h'"),
        (lambda: ask(Duck, "7h", trump="h", rules="plain"), "plays Belote, not Hearts"),
        (lambda: ask(Player, "7h", rules="belote"), "plays Hearts, not Belote"),
        (lambda: ask(Player, "7h", trump="h"), "for a BelotePlayer"),
        (lambda: ask(Duck, f"{WHOLE} 7h", trump="h"), "8 cards"),
        (lambda: ask(Duck, "7h", trump="h", turned="7h", taker=1), "the taker gets"),
        (lambda: ask_bid(Duck, "7h 8h", "9h"), "5 different cards"),
        (lambda: ask_bid(Duck, WHOLE[:14], "9h", passes=8), "0 to 7"),
        (lambda: ask_bid(Player, WHOLE[:14], "9h"), "subclass BelotePlayer"),
        (lambda: ask_bid(type("Keen", (Duck,), {"bid": lambda *_: "c"}), WHOLE[:14], "9h"), "not on offer"),
        (lambda: ask_bid(type("Early", (Duck,), {"bid": lambda me, _: me.worth("Jh")}), WHOLE[:14], "9h"), "trump="),
        (lambda: ask_pass(Duck, WHOLE), "does not pass"),
    ],
)
def test_a_position_that_cannot_be_is_refused(question, cure):
    with pytest.raises(ValueError, match=cure):
        question()
