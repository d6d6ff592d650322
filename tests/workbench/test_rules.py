"""The commands under rules other than `plain`."""

import json
from itertools import combinations

import pytest

from arena.core.cards import NAMES
from arena.core.registry import PLAIN
from arena.launch.bots import find_bot
from arena.launch.building import prepare
from arena.launch.program import Conditions
from arena.results.records.game import Clock
from arena.workbench.check import check
from tests.bots import STARTER, cards_of, write_bot
from tests.named import STANDARD
from tests.support import ROOT, arena, exported, need, rewind, run_here

CLAIMS = "print('HELLO x answers=PASS', flush=True)"
NOTE = "does not pass for itself"


def on_pass(statement):
    return f"if verb == 'PASS': legal = line.split('legal=')[1].split()[0].split(','); {statement}"


@pytest.mark.parametrize(
    "command",
    ["demo", "play", "match duck", "compare duck fox", "check duck", "connect duck", "contest .", "serve", "standings"],
)
def test_an_unknown_word_is_refused_before_anything_starts(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("arena.cli.streams.outlive_reader", len)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    assert run_here(*command.split(), "--rules", "standard,jacks") == (2, "")
    assert command == "serve" or run_here(*command.split(), "--rules", "pass", "--rules", "jack") == (2, "")
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_a_match_tells_once_who_is_passed_for_and_its_record_is_shown_rerun_and_verified(tmp_path):
    old = write_bot(tmp_path, "old")
    done = arena(
        "match", STARTER, old, "fox", "--rules", "jack,standard", "--games", 4, "--db", "a.db", "--json", cwd=tmp_path
    )
    result = json.loads(done.stdout)
    assert result["rules"] == "pass,clean-start,jack" and not any(bot["faults"] for bot in result["bots"])
    assert done.stderr.count(NOTE) == done.stderr.count(f"old {NOTE}") == 1
    game = exported(tmp_path / "a.db")[0]
    assert [seat["answers"] for seat in game["seats"]] == [["PASS"], [], ["PASS"], ["PASS"]]
    (tmp_path / "game.json").write_text(json.dumps(game))
    status, shown = run_here("show", tmp_path / "game.json")
    assert "Rules: standard,jack" in shown and "+-" not in shown
    assert f"bot   passes {' '.join(game['rounds'][0]['passes'][0])} to old\n" in shown
    assert f"old   passes {' '.join(game['rounds'][0]['passes'][1])} to fox (the dealer's choice)" in shown
    assert run_here("verify", tmp_path / "a.db")[0] == status == 0
    for seat, bot in enumerate([STARTER, old]):
        assert (
            f"same {game['seats'][seat]['turns']} cards"
            in arena("rerun", "game.json", bot, "--seat", seat, cwd=tmp_path).stdout
        )
    told = arena("rerun", "game.json", old, "--seat", 0, cwd=tmp_path, status=1).stderr
    assert "keeps the recorded choices" in told and "Asked: PASS" not in told


@pytest.mark.parametrize(
    ("each", "diagnosis"),
    [
        ("", "no answer to PASS: its HELLO says answers=PASS"),
        (on_pass("print('PASS', words[0], legal[0], flush=True)"), "answer PASS with PLAY"),
        (
            on_pass("first = globals().get('first', legal); print('PLAY', words[0], *first[:3], flush=True)"),
            "one card for each PASS",
        ),
    ],
    ids=["silent", "wrong verb", "three at once"],
)
@pytest.mark.slow
def test_check_diagnoses_a_bot_that_claims_to_pass(each, diagnosis, tmp_path):
    program = prepare(find_bot(str(write_bot(tmp_path, hello=CLAIMS, each=each))), PLAIN, print)
    *played, passing, after_it = check(program, PLAIN, Clock(1000, 0), Conditions())
    assert all(result.passed for result in played) and (passing.passed, after_it.passed) == (False, None)
    assert diagnosis in passing.note and "passing to seat 3" in passing.note


def test_check_stages_the_rules_and_says_once_that_a_bot_is_passed_for(tmp_path):
    def results(rules, **parts):
        program = prepare(find_bot(str(write_bot(tmp_path, **parts))), rules, print)
        return list(check(program, rules, Clock(2000, 0), Conditions()))

    sound = results(STANDARD)
    assert all(result.passed for result in sound) and sum(NOTE in result.note for result in sound) == 1
    dumps = "card = 'Qs' if turn == '1' and 'Qs' in hand and '2c' in words and 'c' not in card else card"
    failed = [
        each for each in results(STANDARD, each="if verb == 'HAND': hand = words", think=dumps) if not each.passed
    ]
    assert "first trick" in failed[0].title and "no heart or Qs" in failed[0].note


def test_a_person_passes_three_cards_at_once():
    first = arena("play", "--rules", "standard", "--seed", 1, input="quit\n").stdout
    hand = next(line for line in first.splitlines() if "hand:" in line).split()[1:]
    absent = next(name for name in NAMES if name not in hand)
    wrong = [hand[0], f"{hand[0]} {hand[0]} {hand[1]}", f"{absent} {hand[0]} {hand[1]}"]
    shown = arena(
        "play", "--rules", "standard", "--seed", 1, input="\n".join([*wrong, ",".join(hand[:3]).upper(), ""])
    ).stdout
    assert f"{absent} is not in your hand" in shown and shown.count("Type three different cards") == 3
    assert "Each seat passes three cards" in shown
    assert f"You gave {' '.join(hand[:3])}, and got " in shown and "your card" in shown


def test_a_person_passes_on_a_server(server):
    every_pass = "".join(f"{' '.join(cards)}\n" for cards in combinations(NAMES, 3))
    assert "You gave" in arena("play", "duck", "--server", server.address, "--rules", "pass", input=every_pass).stdout


@pytest.mark.slow
def test_the_demo_and_a_comparison():
    assert " passes " in arena("demo", "--rules", "pass,no-tricks").stdout
    found = json.loads(arena("compare", "fox", "random", "--rules", "standard", "--seed", 1, "--json").stdout)
    assert (found["verdict"], found["rules"]) == ("better", "pass,clean-start")


@pytest.mark.slow
def test_a_contest_keeps_its_rules_when_it_is_resumed(tmp_path):
    write_bot(tmp_path, "old")
    terms = 'games = 4\nseed = "s"\nmove_ms = 60000\n[bots]\nrules = "old.py"\nfox = "fox"\n'
    (tmp_path / "c.toml").write_text(terms)
    command = "contest", "c.toml", "--db", "c.db"
    done = arena(*command, "--rules", "standard,no-tricks", cwd=tmp_path)
    assert "rules: standard,no-tricks. Each seat passes" in done.stdout and done.stderr.count(NOTE) == 1
    whole = exported(tmp_path / "c.db")
    assert whole[0]["contest"]["terms"]["rules"] == "pass,clean-start,no-tricks"
    rewind(tmp_path / "c.db")
    assert (
        "the rules went from standard,no-tricks to plain"
        in arena(*command, "--rules", "plain", cwd=tmp_path, status=2).stderr
    )
    arena(*command, cwd=tmp_path)
    assert cards_of(exported(tmp_path / "c.db")) == cards_of(whole)
    assert "none is missing" in run_here("verify", tmp_path / "c.db")[1]
    (tmp_path / "c.toml").write_text(f'rules = "jack"\n{terms}')
    assert "leave one out" in arena(*command, "--rules", "pass", cwd=tmp_path, status=2).stderr
    (tmp_path / "c.toml").write_text(terms.replace("old.py", "standard"))
    assert "move it above" in arena(*command, cwd=tmp_path, status=2).stderr


@pytest.mark.slow
def test_the_classroom_class_plays_under_every_switch_but_one(tmp_path, server):
    need("g++")
    bot, others = ROOT / "bots/classroom/bot.cpp", "pass,any-club,queen-breaks,free-hearts,spare-queen,jack,no-tricks"
    done = arena("match", bot, "random", "--rules", others, "--games", 12, "--json")
    assert json.loads(done.stdout)["bots"][0]["faults"] == 0 and done.stderr.count(NOTE) == 1
    for command in (["match"], ["compare", "duck"], ["check"], ["play"], ["connect"]):
        told = arena(
            *command, bot, *[server.address] * (command == ["connect"]), "--rules", "standard", status=2
        ).stderr
        assert "never shown its legal cards" in told and "--rules pass" in told
    other = write_bot(tmp_path)
    (tmp_path / "c.toml").write_text(f"rules = 'standard'\ngames = 4\n[bots]\nold = '{bot}'\nnew = '{other}'\n")
    assert "--rules pass" in arena("check", "--contest-file", "c.toml", bot, cwd=tmp_path, status=1).stdout
    result = json.loads(arena("contest", "c.toml", "--json", cwd=tmp_path).stdout)
    assert "--rules pass" in result["left_out"]["old"] and [row["name"] for row in result["standings"]] == ["new"]
