"""What holds under every rule set. A new one is tested here as soon as it is in `RULE_SETS`."""

import json
import re
from dataclasses import replace
from random import Random

import pytest

from arena.client import Player
from arena.contest.verify import verify
from arena.core import deals
from arena.core.dealer import Dealer
from arena.core.errors import CheckError
from arena.core.protocol.lines import parse_notice
from arena.core.registry import explain
from arena.results.records.checking import check_deals, check_game
from arena.results.records.export import to_line
from arena.results.records.reading import from_line
from arena.results.records.replay import dealer_of, moves, transcript
from arena.results.records.run import Stage, Terms
from arena.results.records.summary import summarise
from arena.results.stats.standings import Scope, standings
from arena.results.store.database import Database
from arena.results.store.games import add_games, all_games
from arena.results.store.runs import start_run
from arena.results.store.summaries import read_summaries
from tests.games import SECRET, RandomSeat, house_game, seated_game

CARD = re.compile(r"\b[2-9TJQKA][cdhs]\b")


def actions_in(mask):
    return [action for action in range(mask.bit_length()) if mask >> action & 1]


def at_random(rules, seed, outboxes=None):
    """The dealer before each action of a game, and once more after the last."""
    random, dealer = Random(seed), Dealer(rules, deals.each_deal(SECRET, str(seed), rules.deck), outboxes)
    dealer.begin(1, "abcd", [1, 2, 3, 4])
    yield dealer
    while dealer.round.legal:
        dealer.play(random.choice(actions_in(dealer.round.legal)))
        yield dealer


def eventful(rules, number):
    """Seat 0 answers every prompt, and the others only some. Answers go wrong at random, and seat 3 may leave."""
    random = Random(number)
    seats = [
        RandomSeat(name, random, rules.optional_prompts[: random.randrange(3) if seat else None], mistakes=0.02)
        for seat, name in enumerate("abcd")
    ]
    seats[3].leaves_at = random.randrange(1, 200)
    return seated_game(seats, number, rules), seats


def test_seeded_games_end_within_what_the_rules_declare(rules):
    for seed in range(25):
        *_, dealer = at_random(rules, seed)
        assert dealer.is_over and len(dealer.records) <= rules.most_rounds
        assert all(rules.totals_range[0] <= total <= rules.totals_range[1] for total in dealer.totals)
        assert dealer.totals == dealer.results()[-1]["totals"] and 1 in rules.places(dealer.totals)
        for number, (record, result) in enumerate(zip(dealer.records, dealer.results(), strict=True), 1):
            assert all(rules.costs_range[0] <= cost <= rules.costs_range[1] for cost in rules.costs(record.points))
            assert max(map(rules.actors(record, number).count, range(4))) <= rules.most_turns
            assert result["length"] in (0, rules.tricks)
    assert [*at_random(rules, seed)][-1].records == dealer.records


def test_legal_actions_are_those_that_break_no_rule(rules):
    for dealer in at_random(rules, 1):
        if (state := dealer.round).legal:
            broken = [state.broken_rule(action) for action in (*range(len(rules.words)), None)]
            assert [action for action, rule in enumerate(broken) if rule is None] == actions_in(state.legal)
            for rule in set(broken) - {None}:
                assert explain(rule) == rules.reasons[rule], f"{rule} means something else in another game"
            assert {state.duck(), state.forced_action()} <= set(actions_in(state.legal))
            offered = parse_notice(state.prompt(1, 0, 0))[2]["legal"].split(",")
            assert sorted(rules.read_action(word.upper()) for word in offered) == actions_in(state.legal)


def test_the_actors_are_the_seats_whose_turn_it_was(rules):
    *turns, _ = ((dealer, dealer.round.turn) for dealer in at_random(rules, 2))
    assert b"".join(map(rules.actors, turns[0][0].records, range(1, 99))) == bytes(turn for _, turn in turns)


def test_copies_are_independent(rules):
    for dealer in at_random(rules, 3):
        state = dealer.round
        before, copies = repr(vars(state)), [state.copy(), state.copy()]
        for copy in copies:
            assert repr(vars(copy)) == before
            while copy.legal:
                copy.play(copy.duck())
        assert repr(vars(state)) == before and vars(copies[0]) == vars(copies[1])
        if len(dealer.records) == 3:
            break


def test_no_seat_is_told_what_its_view_lacks(rules):
    for seed in range(3):
        outboxes = {seat: [] for seat in range(4)}
        for dealer in at_random(rules, seed, outboxes):
            state = dealer.round
            if state.legal:
                outboxes[state.turn].append(state.prompt(1, 0, 0))
            for seat, outbox in outboxes.items():
                *ended, current = "".join(outbox).split("ROUND ")
                rounds = dealer.rounds[-1 - len(ended) + (not state.legal) :]
                for lines, each in zip((*ended, current), rounds, strict=False):
                    assert set(CARD.findall(lines)) <= set(CARD.findall(str(each.view(seat))))
                outbox.clear()


def test_a_view_holds_no_card_of_another_hand_but_those_that_it_gave_or_all_have_seen(rules):
    for dealer in at_random(rules, 4):
        state = dealer.round
        assert not CARD.findall(str(dealer.results()[-1]))
        for seat in (*range(4), None):
            view = {key: value for key, value in state.view(seat).items() if key not in ("gave", "turned")}
            others = sum(hand for holder, hand in enumerate(state.hands) if holder != seat)
            assert not any(others >> rules.read_action(card) & 1 for card in CARD.findall(str(view)))


@pytest.mark.parametrize("number", range(1, 13))
def test_a_record_passes_every_check_and_gives_back_the_same_transcript(rules, number):
    game, seats = eventful(rules, number)
    check_game(game)
    check_deals(game, SECRET)
    game = from_line(to_line(game))[0]
    for index, seat in enumerate(seats):
        assert [line for line, _ in transcript(game, index)] == seat.heard
        assert {line.split()[0] for line in seat.heard} & set(rules.optional_prompts) <= set(seat.answers)


def test_a_seat_that_fails_at_once_forfeits_at_its_third_turn(rules):
    seats = [RandomSeat(name, Random(1), rules.optional_prompts, mistakes=name == "a") for name in "abcd"]
    check_game(game := seated_game(seats, 1, rules))
    assert [line for line, _ in transcript(game, 0)] == seats[0].heard
    assert ["forfeit=1" in line for line in seats[0].heard if line.startswith("FAULT")] == [False, False, True]
    assert game.places[0] == max(game.places) and game.charges(0)[-1] == rules.forfeit_charge


def test_a_released_bot_can_sit_at_it(rules):
    check_game(game := house_game(bots=dict.fromkeys("abcd", Player), rules=rules))
    assert not game.faults and not any(seat.answers for seat in game.seats)


def test_games_are_stored_beside_plain_ones_and_verified_and_ranked_apart(rules, tmp_path):
    games = [house_game(1), *(eventful(rules, number)[0] for number in range(2, 6))]
    with Database(tmp_path / "a.db", "write") as database:
        start_run(database, "match", SECRET, {})
        add_games(database, games)
        assert list(map(to_line, all_games(database))) == list(map(to_line, games))
        summaries = read_summaries(database)
    (tmp_path / "a.jsonl").write_text("\n".join(map(to_line, games)))
    assert verify(tmp_path / "a.db", None).games == verify(tmp_path / "a.jsonl", None).games == 5
    for feat in rules.feats:
        assert summaries.feat(feat).tolist() == [[own.feats[feat] for own in summarise(game)] for game in games]
    rows = {row.name: row for row in standings(summaries, Scope("match", 1, rules=rules))}
    assert set(rows) == {name for game in games if game.rules == rules for name in game.players}
    charges = [charge for game in games[1:] for charge in game.charges(3)]
    assert rows["d"].points == pytest.approx(rules.shown(sum(charges) / len(charges)), abs=0.001)


def test_a_contests_terms_keep_their_rules(rules):
    terms = Terms({"a": "00"}, [], [Stage("all", 4)], {}, rules)
    assert Terms.from_json(json.loads(json.dumps(terms.to_json()))) == terms


def test_a_round_that_is_cut_short_is_named(rules):
    game = house_game(bots=dict.fromkeys("abcd", Player), rules=rules)
    first = game.rounds[0]._replace(actions=game.rounds[0].actions[:-1], micros=game.rounds[0].micros[:-1])
    with pytest.raises(CheckError, match="round 1: it stops"):
        check_game(replace(game, rounds=[first, *game.rounds[1:]]))


def test_a_spectators_results_and_a_rounds_tricks_are_what_the_seats_were_told(rules):
    told = []
    dealer = dealer_of(game := eventful(rules, 1)[0], {0: told})
    for _ in moves(game, dealer):
        live = dealer.results()[-1]
    lines, results = [parse_notice(line) for line in told], dealer.results()
    tricks = [(tuple(words), *map(int, [*fields.values()][:3])) for verb, words, fields in lines if verb == "TRICK"]
    assert [trick for state in dealer.rounds for trick in state.tricks()] == tricks
    assert [(each["winner"], each["points"]) for result in results for each in result["tricks"]] == [
        trick[2:] for trick in tricks
    ]
    assert [result["totals"] for result in results] == [list(map(int, line[1])) for line in lines if line[0] == "ROUND"]
    assert live.keys() == results[-1].keys() and (live["length"], live["totals"]) == (rules.tricks, None)
    assert results[-1]["places"] == rules.places(game.scores)
