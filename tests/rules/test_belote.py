"""Belote's deal, bidding, duties, scores and lines."""

import json
from dataclasses import replace
from random import Random

import pytest

from arena.belote.deal import Deal
from arena.core import deals
from arena.core.cards import mask_of, numbers_in, spell
from arena.core.dealer import Dealer
from arena.core.errors import ArenaError, CheckError
from arena.core.registry import read_rules
from arena.games.belote import bidding, duties
from arena.games.belote.duck import duck_bid, duck_card
from arena.games.belote.scoring import DECK, DECK_MASK
from arena.results.records.checking import check_deals, check_game
from arena.results.records.export import to_json
from arena.results.records.reading import from_line
from arena.results.records.summary import summarise
from tests.games import SECRET, RandomSeat, seated_game
from tests.named import BELOTE
from tests.scenarios.belote_agreement import actions_in, agree

HEARTS = 2
HANDS = ["Jh 9h As 7c Td Kh 8s Qh", "7h 8c 9c Tc Jc Qc Kc Ac", "Ah 7d 8d 9d Jd Qd Kd Ad", "8h Th 7s 9s Ts Js Qs Ks"]


def numbers(cards):
    return [DECK[card] for card in cards.split()]


def told(*words, number=1, seat=0, ducks=False):
    """What one seat hears of a round in which seat 0 gets `HANDS[0]` if it takes."""
    lines, deal = [], bidding.deal_of([bytes(numbers(hand)) for hand in HANDS], 0)
    dealer = Dealer(BELOTE, [deal] * number, {seat: lines})
    while dealer.round.number < number:
        dealer.play(bidding.PASS)
    lines.clear()
    dealer.begin(8, "abcd", [5] * 4)
    for word in words:
        dealer.play(BELOTE.read_action(word))
    while ducks and dealer.round.legal:
        dealer.play(dealer.round.duck())
    return [line.strip() for line in lines], dealer.round


def random_game(number=1, names="abcd", **options):
    return seated_game([RandomSeat(name, Random(number), ["BID"], **options) for name in names], number, BELOTE)


@pytest.mark.slow
def test_the_referee_and_an_outside_engine_agree_with_the_dealer():
    assert set(agree(400)) == {"rounds", "made", "failed", "capot", "belote", "ties"}


def test_its_name_stands_alone():
    assert read_rules(" Belote,belote") is BELOTE
    for words in ("belote,jack", "plain,belote"):
        with pytest.raises(ArenaError, match=r"no switches.*no-tricks$"):
            read_rules(words)


def test_the_lines_of_a_round():
    lines, _ = told("h", "Jh", "7h", "Ah", "8h", "9h", "8c", "7d", "Th", "Kh", "9c", "8d", "7s", "Qh", ducks=True)
    assert lines[:8] == [
        "GAME 0 id=8 players=a,b,c,d seed=5 rules=belote",
        "DEAL Jh 9h As 7c Td round=1 first=0 turned=Kh",
        "CALL 0 h",
        "HAND Jh 9h As 7c Td Kh 8s Qh round=1 trump=h taker=0",
        "TRICK Jh 7h Ah 8h leader=0 winner=0 points=31",
        "TRICK 9h 8c 7d Th leader=0 winner=0 points=24",
        "TRICK Kh 9c 8d 7s leader=0 winner=0 points=4",
        "TRICK Qh Jc 9d 9s leader=0 winner=0 points=5 belote=0",
    ]
    assert sum(int(line.split("points=")[1].split()[0]) for line in lines if line.startswith("TRICK")) == 162
    assert lines[-1].endswith("outcome=made") and sum(map(int, lines[-1].split()[1:3])) == 182


def test_the_bidding_goes_twice_round_from_the_rounds_first_seat():
    assert told()[1].prompt(1, 2000, 5000) == "BID 1 legal=pass,h ms=2000 bank=5000\n"
    lines, state = told(*["pass"] * 4, number=4)
    assert (state.turn, state.prompt(2, 0, 0)) == (3, "BID 2 legal=pass,c,d,s ms=0 bank=0\n")
    assert [state.broken_rule(BELOTE.read_action(word)) for word in ("h", "Jh", "no", "S")] == [
        *["not-a-bid"] * 3,
        None,
    ]
    assert BELOTE.words[state.forced_action()] == "pass" and lines[2:4] == ["CALL 3 pass", "CALL 0 pass"]
    lines, state = told(*["pass"] * 6, "s", number=4, seat=1)
    assert (state.turn, lines[-1].split()[6], lines[-1].split()[-2:]) == (3, "Kh", ["trump=s", "taker=1"])
    assert told(*["pass"] * 8)[0][-2:] == ["CALL 3 pass", "ROUND 0 0 0 0 points=0,0,0,0 outcome=passed"]


def test_the_layout_of_a_deal_never_changes():
    hands = bidding.whole_hands(bytes(range(32)), 1)
    assert [list(hand[4:]) for hand in hands] == [[4, 21, 24, 25], [9, 20, 26, 27], [14, 22, 28, 29], [19, 23, 30, 31]]
    assert all(bidding.deal_of(bidding.whole_hands(bytes(range(32)), at), at) == bytes(range(32)) for at in range(4))
    assert spell(deals.deal(deals.new_secret("manual"), "1/1", 1, BELOTE.deck)[:5]) == "Ks Js Kh 7s Jc".split()  # noqa: SIM905


@pytest.mark.parametrize(
    ("trick", "hand", "rules"),
    [
        ("Ac", "7c Jh 7d", [None, "follow-suit", "follow-suit"]),
        ("Ac", "7h 7d", [None, "must-trump"]),
        ("Ac 7c", "7h 7d", [None, None]),
        ("Ac Th", "7h 9h 7d", ["must-overtrump", None, "must-trump"]),
        ("Ac Jh", "7h 7d", [None, "must-trump"]),
        ("Ac Th 7c", "7h 9h 7d", [None, None, None]),
        ("Ah 7h", "8h Jh 7d", ["must-overtrump", None, "follow-suit"]),
    ],
)
def test_each_duty_has_its_word(trick, hand, rules):
    cards = numbers(hand)
    assert [duties.broken_rule(card, mask_of(cards), numbers(trick), HEARTS) for card in cards] == rules


def test_a_card_shows_what_the_referee_takes_it_to_show():
    random = Random(1)
    for number in range(1, 101):
        state = BELOTE.start(deals.deal(SECRET, "shown", number, BELOTE.deck), 1)
        state.play(actions_in(state.legal)[-1])
        referee, lacking = Deal(state.trump, 0), [0, 0, 0, 0]
        while state.legal:
            card = random.choice(numbers_in(state.legal))
            lacking[state.turn] |= duties.shown_lacking(card, state.trick, state.trump) & DECK_MASK
            if state.play(card):
                referee.play(tuple(state.plays[-4:]))
                assert lacking == [cards & DECK_MASK for cards in referee.tricks[-1].ruled_out]


@pytest.mark.parametrize(
    ("cards", "passes", "bid"),
    [
        ("7h 8h 9h 7c 8c Qh", 0, "h"),
        ("7h 8h Ac Ad As Jh", 0, "h"),
        ("Ah 9h Ac Ad As Th", 0, "pass"),
        ("7c 8c Jc 7s 8s 7h", 0, "pass"),
        ("7s 8s Js 7d 8d 7h", 4, "s"),
        ("7h 8h 9h Jh 8d Qh", 4, "pass"),
    ],
)
def test_how_duck_bids(cards, passes, bid):
    assert BELOTE.words[duck_bid(mask_of(numbers(cards)), bidding.legal_bids(numbers(cards)[-1], passes))] == bid


@pytest.mark.parametrize(
    ("legal", "trick", "side_took", "card"),
    [
        ("Jh Ad As 7c", "", True, "Jh"),
        ("Jh Ad As 7c", "", False, "Ad"),
        ("Ah 9c 8s 8d Jc", "", True, "8d"),
        ("Ac Tc 7c", "Kc", True, "Tc"),
        ("Ac Tc 7c", "Kc Qc", True, "7c"),
        ("Tc Jc", "Ac", True, "Jc"),
        ("9h Ah Qh", "Ac", False, "Qh"),
    ],
)
def test_how_duck_plays(legal, trick, side_took, card):
    assert duck_card(mask_of(numbers(legal)), numbers(trick), HEARTS, side_took) == DECK[card]


@pytest.fixture(scope="module")
def exported():
    """A game of bots that the dealer bids for, so that some rounds are passed."""
    game = seated_game([RandomSeat(name, Random(1)) for name in "abcd"], 1, BELOTE)
    return json.dumps(to_json(game))


def test_an_exported_round(exported):
    rounds = json.loads(exported)["rounds"]
    passed, taken = (next(each for each in rounds if bool(each["plays"]) == kind) for kind in (False, True))
    assert len(rounds) == 12 and list(passed)[:8] == "dealt turned bids trump taker hands plays points".split()  # noqa: SIM905
    assert [passed[key] for key in ("bids", "trump", "taker", "hands", "points")] == [
        ["pass"] * 8,
        None,
        None,
        [],
        [0] * 4,
    ]
    assert [hand[:5] for hand in taken["hands"]] == taken["dealt"] and taken["bids"][-1] == taken["trump"]
    assert taken["hands"][taken["taker"]][5] == taken["turned"]


@pytest.mark.parametrize("is_taken", [True, False])
@pytest.mark.parametrize("key", ["dealt", "turned", "bids", "trump", "taker", "hands", "plays", "points", "bid_micros"])
def test_no_part_of_a_round_can_be_forged(exported, key, is_taken):
    data = json.loads(exported)
    target = next(each for each in data["rounds"] if bool(each["plays"]) == is_taken)
    seen = {target["turned"], *(card for hand in target["dealt"] for card in hand)}
    others = [each[key] for each in data["rounds"] if each[key] != target[key]]
    if key == "turned":
        others = sorted(DECK.keys() - seen)
    for other in [*([] if key == "bid_micros" else others), 7, ["x"], {}]:
        target[key] = other
        with pytest.raises(CheckError):
            check_game(game := from_line(json.dumps(data))[0])
            check_deals(game, SECRET)


def test_a_forfeit_is_charged_once_to_a_pair_and_never_to_a_stranger():
    seats = [RandomSeat(name, Random(1), ["BID"]) for name in "abcd"]
    seats[2].leaves_at = 40
    lobby = seated_game(seats, 1, BELOTE)
    pair = replace(lobby, seats=[seat._replace(name="ab"[at % 2]) for at, seat in enumerate(lobby.seats)])
    real, left = [record.points[1] - record.points[0] for record in lobby.rounds], lobby.forfeits[0].round - 1
    charged = real[:left] + [162] * (12 - left)
    assert 0 < left < 11 and lobby.places == (3, 1, 3, 1)
    assert [lobby.charges(seat) for seat in (0, 2)] == [real, charged]
    assert [pair.charges(seat) for seat in (0, 2)] == [charged, charged] and pair.charges(1) == [-gap for gap in real]


def test_a_capot_counts_for_each_stranger_and_once_for_a_pair():
    lobby = next(game for game in map(random_game, range(1, 99)) if any(max(each.points) > 200 for each in game.rounds))
    pair = random_game(lobby.id, "abab")
    capots = [sum(record.points[seat] >= 252 for record in lobby.rounds) for seat in range(4)]
    assert any(capots) and [own.feats["capots"] for own in summarise(lobby)] == capots
    assert [own.feats["capots"] for own in summarise(pair)] == [*capots[:2], 0, 0]
    rounds = to_json(lobby)["rounds"]
    for seat, own in enumerate(summarise(lobby)):
        taken = [each["points"] for each in rounds if each["taker"] == seat]
        assert (own.feats["taken"], own.feats["made"]) == (len(taken), sum(each[seat] > 20 for each in taken))
