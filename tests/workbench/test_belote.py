"""The commands under `--rules belote`."""

import csv
import json
from collections import Counter

import pytest

from arena.belote.played import made_up_deals
from arena.core.dealer import Dealer
from arena.games.belote.scoring import DECK
from arena.games.belote.situations import groups
from arena.launch.bots import find_bot
from arena.launch.building import prepare
from arena.launch.program import Conditions
from arena.results.records.game import Clock
from arena.workbench.check import check
from tests.belote.deals import PACK
from tests.bots import TOOLS, cards_of, write_bot
from tests.named import BELOTE
from tests.support import ROOT, arena, exported, need, run_here

RULES = ("--rules", "belote")
STARTER = ROOT / "bots/belote/python/bot.py"
BIDS = "print('HELLO x answers=BID', flush=True)"


@pytest.fixture(scope="module")
def match(tmp_path_factory):
    folder = tmp_path_factory.mktemp("belote")
    bot = write_bot(folder, "old", start="print(os.getpid(), file=sys.stderr)")
    done = arena("match", STARTER, bot, *RULES, "--games", 2, "--db", "a.db", "--log", "logs", "--seed", 1, cwd=folder)
    return folder, done


def test_a_match_is_a_pair_against_a_pair_on_the_same_deals(match):
    folder, done = match
    first, second = exported(folder / "a.db")
    assert first["players"] == ["bot", "old"] * 2 == second["players"][::-1]
    assert [each["dealt"] for each in first["rounds"]] == [each["dealt"] for each in second["rounds"]]
    assert done.stdout.split("\n")[0].split()[6:10] == ["wins", "taken", "made", "capots"]
    assert done.stderr.count("does not bid for itself") == 1
    assert len({(folder / f"logs/game-1-old-seat-{seat}.stderr.txt").read_text() for seat in (1, 3)}) == 2
    assert "every hand" in arena("verify", folder / "a.db").stdout


def test_recorded_games_are_shown_rerun_and_tabled(match):
    db = match[0] / "a.db"
    shown = run_here("show", 1, "--db", db)[1]
    assert all(
        part in shown for part in ("turned", "bot/2", "taken by", "the dealer's choice for old/1", "nobody took")
    )
    assert "bids and cards as seat 1" in arena("rerun", 2, STARTER, "--seat", "bot", "--db", db).stdout
    assert "where the game has" in arena("rerun", 2, "random", "--seat", "bot/3", "--db", db, status=1).stderr
    seats, rows = (
        list(csv.DictReader(run_here(name, "--csv", "--db", db)[1].splitlines())) for name in ("export", "standings")
    )
    for row in rows:
        for feat in BELOTE.feats:
            assert int(row[feat]) == sum(int(seat[feat]) for seat in seats if seat["name"] == row["name"])


def test_the_referee_gives_exported_rounds_their_scores(match):
    db = match[0] / "a.db"
    done = arena("export", "--referee", "--db", db)
    judged = [
        json.loads(line)["final"]
        for line in arena("belote", "--strict", "--json", input=done.stdout).stdout.splitlines()
    ]
    rounds = [(at % 2, each) for game in exported(db) for at, each in enumerate(game["rounds"]) if each["plays"]]
    assert judged == [[each["points"][first], each["points"][1 - first]] for first, each in rounds]
    assert f"nobody took: {24 - len(rounds)}" in done.stderr


def test_generated_deals_have_every_outcome_and_misplay():
    deals = arena("belote", "--generate", 36, "--seed", "x").stdout
    records = list(map(json.loads, arena("belote", "--strict", "--json", input=deals, status=1).stdout.splitlines()))
    kinds = [each["error"]["kind"] if each["error"] else (each["outcome"], bool(each["belote"])) for each in records]
    outcomes = [(outcome, belote) for belote in (False, True) for outcome in ("made", "failed", "capot")]
    assert kinds == [*outcomes, ("made", False), ("capot", False), "revoke", "no-trump", "overtrump", "duplicate"] * 3
    assert records[6]["final"] == [81, 81] and records[7]["final"][records[7]["contract"] - 1] == 0
    assert deals.startswith("\n".join(next(made_up_deals(1, "x")))) and next(made_up_deals(1, "y"))[1] not in deals


@pytest.mark.parametrize(
    "command",
    [
        "match duck fox random --rules belote",
        "compare duck fox --against duck,fox,random --rules belote",
        "new rust --rules belote",
        "belote --generate 1 --json",
        "belote --generate 10001",
        "belote --seed 1",
        "export --referee --csv",
    ],
)
def test_what_cannot_be_is_refused(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    assert run_here(*command.split()) == (2, "") and not list(tmp_path.iterdir())


@pytest.mark.slow
def test_compare_measures_the_gap(tmp_path):
    flags = ("--against", "duck", "--seed", 1, "--json", "--max-rounds", 24, "--db", tmp_path / "a.db", "--jobs", 1)
    found = json.loads(arena("compare", "duck", "random", *RULES, *flags).stdout)
    games = exported(tmp_path / "a.db")[:4]
    gaps = [game["scores"][at // 2] - game["scores"][1 - at // 2] for at, game in enumerate(games)]
    assert found["difference"] == pytest.approx((gaps[0] - gaps[1] + gaps[2] - gaps[3]) / 24, abs=0.001)


@pytest.mark.slow
def test_a_person_bids_and_plays_a_whole_game():
    typed = "banana\n" + ("hearts\np\n" + "".join(f"{card}\n" for card in PACK)) * 130
    shown = arena("play", "duck", "fox", *RULES, "--seed", 1, input=typed).stdout
    parts = (
        "Your partner is fox",
        "banana is not on offer",
        "you: hearts",
        "are trumps",
        "you and fox",
        "game is over",
    )
    assert [part for part in parts if part not in shown] == []


def test_each_staged_situation_comes_about():
    seen = Counter()
    for situation in (each for group in groups(BELOTE, ()) for each in group):
        for game in situation.games:
            assert all(sorted(deal) == sorted(DECK.values()) for deal in game.deals)
            dealer = Dealer(BELOTE, game.deals)
            while (state := dealer.round).legal:
                if state.turn == game.seat:
                    seen.update((situation.title, state.broken_rule(card)) for card in DECK.values())
                dealer.play(state.duck())
            seen.update((situation.title, each.outcome()["outcome"]) for each in dealer.rounds)
    wanted = {"duties": ["must-trump", "must-overtrump"], "capot": ["capot"], "all pass": ["passed", "not-a-bid"]}
    for words, events in wanted.items():
        assert set(events) <= {event for title, event in seen if words in title}


@pytest.mark.parametrize(
    ("answer", "diagnosis"),
    [
        ("print('PLAY', words[0], 'pa', flush=True)", "illegal bid: it said 'pa'"),
        ("print('BID', words[0], 'pass', flush=True)", "answer BID with PLAY"),
        ("pass", "no answer to BID"),
    ],
)
@pytest.mark.slow
def test_check_diagnoses_a_bot_that_claims_to_bid(answer, diagnosis, tmp_path):
    bot = find_bot(str(write_bot(tmp_path, hello=BIDS, each=f"if verb == 'BID': {answer}")))
    results = check(prepare(bot, BELOTE, print), BELOTE, Clock(500, 1000), Conditions())
    assert diagnosis in next(result for result in results if not result.passed).note


@pytest.mark.slow
def test_the_starters_pass_the_check_and_play_alike(tmp_path, server):
    played = []
    for language in ("python", "cpp", "java", "javascript"):
        need(*TOOLS[language])
        (folder := tmp_path / language).mkdir()
        assert "--rules belote" in arena("new", language, "mine", *RULES, cwd=folder).stdout
        assert "note" not in arena("check", "mine", *RULES, cwd=folder).stdout
        arena("match", "mine", *RULES, "--games", 2, "--seed", 1, "--db", "a.db", cwd=folder)
        played.append(cards_of(games := exported(folder / "a.db")))
        assert not any(game["faults"] or game["forfeits"] for game in games)
        assert "written for Belote" in arena("match", "mine", "--games", 1, cwd=folder).stderr
        assert "game " in arena("connect", "mine", server.address, "--against", "duck", "--games", 1, cwd=folder).stderr
    assert played[1:] == played[:-1]


@pytest.mark.slow
def test_demo_and_the_classroom_class(tmp_path):
    assert "after round 12" in arena("demo", *RULES, "--no-web").stdout
    need("g++")
    assert "cannot play Belote" in arena("match", ROOT / "bots/classroom", *RULES, status=2).stderr
