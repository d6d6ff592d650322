"""The client under rules other than `plain`."""

from random import Random

import pytest

from arena.client import Player, ask, ask_pass
from arena.core.bots.driver import BotError, Driver, answers_of
from arena.core.cards import numbers_in, spell
from arena.core.dealer import Dealer
from arena.games.hearts.rules import VARIANTS
from tests.games import house_game
from tests.named import SIMPLE_BOTS, STANDARD
from tests.shark.positions import shuffled
from tests.support import ROOT

Duck, Fox = SIMPLE_BOTS["duck"], SIMPLE_BOTS["fox"]
HAND = "4c Tc Jc 5d 7h 8h Kh 3s 5s 7s Ts Js Ks"
RELEASED = (ROOT / "tests/release/v1/surface.txt").read_text().splitlines()


@pytest.mark.slow
def test_the_bookkeeping_matches_the_whole_state_under_every_rule_set():
    random, inferred = Random(1), 0
    for rules in VARIANTS:
        seat, told, driver = random.randrange(4), [], Driver(Player)
        dealer = Dealer(rules, [bytes(shuffled(random)) for _ in range(4)], {seat: told})
        dealer.begin(1, "abcd", [1, 2, 3, 4])
        while (state := dealer.round).legal:
            if state.turn == seat:
                while told:
                    driver.hear(told.pop(0))
                driver.hear(state.prompt(1, 0, 0))
                player, seen, seats_on = driver._player, state.view(seat), rules.switches.seats_on(state.number)
                assert (player.rules, player.totals) == ({*rules.name.split(",")} - {"plain"}, dealer.totals)
                assert (player.gave_to, player.got_from) == (
                    ((seat + seats_on) % 4, (seat - seats_on) % 4) if seats_on else (None, None)
                )
            if state.turn == seat and not state.optional_prompt:
                assert (player.hand, player.played) == (seen["hand"], seen["plays"])
                assert (player.gave, player.got) == (seen.get("gave", []), seen.get("got", []))
                assert (player.points, player.hearts_broken) == (state.points_taken, state.hearts_broken)
                assert driver.view.legal() == spell(numbers_in(state.legal))
                for voids, hand in zip(player.voids, state.hands, strict=True):
                    assert not voids & {card[1] for card in spell(numbers_in(hand))}
                    inferred += len(voids)
            dealer.play(random.choice(numbers_in(state.legal)))
    assert inferred > 10_000


@pytest.mark.parametrize(
    ("rules", "played", "trick", "voids"),
    [
        ("plain", "2c 3c 4c Ac", "5h", "cds"),
        ("spare-queen", "2c 3c 4c Ac", "5h", "cd"),
        ("spare-queen", "2c Qs 4c Ac", "5h", "cds"),
        ("queen-breaks", "2c Qs 4c Ac", "5h", ""),
        ("free-hearts", "2c 3c 4c Ac", "5h", ""),
        ("plain", "", "2c 5h", "c"),
        ("clean-start", "", "2c 5h", "cd"),
        ("clean-start", "", "2c Qs", "cds"),
    ],
)
def test_what_a_card_shows_of_the_hand_before_this_one(rules, played, trick, voids):
    class Spy(Player):
        def follow(self, trick, legal):
            assert self.voids[3] == set(voids)
            return legal[0]

    ask(Spy, "9d 9s", trick, played=played, rules=rules)


def test_ask_takes_the_rules_and_the_pass():
    class Spy(Player):
        def follow(self, trick, legal):
            seen.append((legal, self.gave, self.gave_to, self.got, self.got_from, self.points))
            return legal[0]

    seen = []
    ask(Spy, "Qs 2h 3d", "2c", rules="standard", round=2, seat=1, gave="Ac Kc Qc", got="Qs 2h 3d")
    ask(Spy, "Qs 2h 3d", "5c", rules={"Jack", "standard"}, played="2d Jd Ad 4d", round=4)
    assert seen == [
        (["3d"], ["Ac", "Kc", "Qc"], 0, ["Qs", "2h", "3d"], 2, [0, 0, 0, 0]),
        (["3d", "2h", "Qs"], [], None, [], None, [0, 0, 0, -10]),
    ]
    assert ask_pass(Duck, HAND) == ["Ks", "Kh", "Js"]


@pytest.mark.parametrize(
    ("question", "error"),
    [
        (lambda: ask(Player, "3d", rules="passing"), "no rules are called 'passing'"),
        (lambda: ask(Player, "3d", gave="2d 4d 5d"), "has no pass"),
        (lambda: ask(Player, "3d", rules="pass", gave="2d 4d"), "three different cards"),
        (lambda: ask(Player, "3d", rules="pass", gave="2d 3d 4d"), "none of `gave`"),
        (lambda: ask_pass(Duck, HAND, round=4), "has no pass"),
        (lambda: ask_pass(Duck, "3d 4d 5d"), "13 different cards"),
        (lambda: ask_pass(Player, HAND), "does not pass for itself"),
        (lambda: ask_pass(passing("2c 3c 4c"), HAND), "does not hold"),
    ],
)
def test_a_position_that_cannot_be(question, error):
    with pytest.raises(ValueError, match=error):
        question()


def passing(answer):
    return type("Bot", (Player,), {"pass_cards": lambda self, hand: answer})


def cards_sent(bot, dealer_passes):
    """`dealer_passes` has the card that the dealer passed in its place, by turn."""
    driver, legal, sent = Driver(bot), HAND.split(), []
    driver.hear("GAME 0 id=1 players=a,b,c,d seed=1 rules=pass\n")
    driver.hear(f"DEAL {HAND} round=1 to=1\n")
    for turn in (1, 2, 3):
        sent.append(driver.hear(f"PASS {turn} legal={','.join(legal)} ms=0 bank=0\n").split()[2])
        legal.remove(dealer_passes.get(turn, sent[-1]))
    return " ".join(sent)


def test_three_cards_are_sent_one_at_a_time_whatever_the_dealer_passes_meanwhile():
    assert cards_sent(passing(["ks", "10C", "5d"]), {}) == "Ks Tc 5d"
    assert cards_sent(passing("Ks 3s 5d"), {1: "3s"}) == "Ks Ks 5d"
    assert cards_sent(passing(iter(["As", "3s", "5d"])), {1: "3s"}) == "As 5d Ks"


@pytest.mark.parametrize("answer", [None, "Ks", ["Ks", "Ks", "Kh"], [1, 2, 3], HAND])
def test_a_pass_that_is_not_three_cards_is_explained(answer):
    with pytest.raises(BotError, match=r"(?s)must return three different cards.*passing to seat 1"):
        cards_sent(passing(answer), {})


@pytest.mark.parametrize("name", ["rules", "gave", "gave_to", "got", "got_from", "sample", "observation"])
def test_a_bot_may_assign_any_of_our_names_for_itself(name):
    class Own(Player):
        def __init__(self, seat):
            setattr(self, name, ["mine"])

        def take_hand(self, hand):
            assert getattr(self, name) == ["mine"]

    assert not house_game(bots=dict.fromkeys("abcd", Own), rules=STANDARD).faults


@pytest.mark.parametrize("own", [["mine"], lambda self: 0, lambda self, one, two: 0])
def test_a_pass_cards_that_cannot_take_a_hand_is_never_called(own):
    assert not answers_of(type("Own", (Player,), {"pass_cards": own}))


def test_fox_passes_unguarded_high_spades_and_keeps_guarded_ones():
    assert {*ask_pass(Fox, "2c 3c 4c 5c 2d 3d 4d 2h 3h 4h Qs Ks As")} == {"Qs", "Ks", "As"}
    assert {*ask_pass(Fox, "Kc Ac 2d 3d 4d 2h Ah 2s 3s 4s 5s 6s Qs")} == {"Kc", "Ac", "Ah"}


def test_fox_wants_the_jack_only_when_it_counts():
    hand = "2c 3c 4c 5c Jd Ad 2h 3h 4h 2s 3s 4s 5s"
    assert "Jd" in ask_pass(Fox, hand) and "Jd" not in ask_pass(Fox, hand, rules="standard,jack")
    for rules, cards in {"plain": ["2d", "Jd"], "jack": ["Ad", "3c"]}.items():
        assert [ask(Fox, "2d Ad 3s", "Jd", rules=rules), ask(Fox, "3c Jd", "5s", rules=rules)] == cards


def test_a_subclass_may_go_back_to_the_default_pass():
    assert not answers_of(type("Plain", (Fox,), {"pass_cards": Player.pass_cards}))
