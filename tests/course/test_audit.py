import json
from random import Random

import numpy as np
import pytest

from arena.contest.plan import parse_plan
from arena.core import choices
from arena.core.registry import PLAIN, read_rules
from arena.course import pricing
from arena.results.records.replay import dealer_of, moves
from arena.results.stats.collusion import Effects, _differences, help_given
from arena.results.stats.likeness import likeness
from arena.results.store.database import Database
from arena.results.store.games import add_games
from arena.results.store.runs import start_run
from tests.course.running import BROKEN, STARTER
from tests.games import RandomSeat, seated_game
from tests.named import BELOTE
from tests.projects import write
from tests.scenarios import collusion
from tests.support import arena, exported, need

slow = pytest.mark.slow
ORIGINAL = """
from arena.client import Player
class Mine(Player):
    def lead(self, legal):
        return sorted(legal)[len(legal) // 2]
    def follow(self, trick, legal):
        return max(legal) if len(trick) % 2 else min(legal)
"""
RENAMED = """
from arena.client import Player
class Clever(Player):
    def follow(self, table, options):
        options.sort()
        return options[-(len(table) & 1)]
    def lead(self, options):
        options.sort()
        return options[int(len(options) / 2)]
"""
PORT = """
const order = (card) => 4 * "23456789TJQKA".indexOf(card[0]) + "cdhs".indexOf(card[1]);
require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const [verb, turn, ...trick] = line.split(" ").filter((word) => !word.includes("="));
  const legal = line.match(/legal=(\\S+)/)?.[1].split(",").sort((a, b) => order(a) - order(b));
  if (legal) console.log("PLAY", turn, legal.at(verb === "LEAD" ? legal.length >> 1 : -(trick.length % 2)));
});
console.log("HELLO port");
"""
BRITTLE = """
import sys
print("HELLO brittle", flush=True)
faults = 0
for line in sys.stdin:
    assert (faults := faults + line.startswith("FAULT")) < 3
    if "legal=" in line:
        print("PLAY", line.split()[1], line.partition("legal=")[2].split()[0][-2:], flush=True)
"""
BY_SUIT = ORIGINAL.replace("sorted(legal)[len(legal) // 2]", "max(legal, key=lambda card: card.suit)").replace(
    "% 2", "< 2"
)


@slow
@pytest.mark.timeout(600)
def test_it_finds_a_renamed_copy_a_port_a_fox_and_a_starter(tmp_path):
    need("node")
    files = {"ann.py": ORIGINAL, "bob.py": RENAMED, "cyd.js": PORT, "dan.py": BY_SUIT, "eve.py": STARTER}
    files |= {"fay.py": "from arena.games.hearts.fox import Fox\nclass Mine(Fox): pass\n", "gus.py": BROKEN}
    write(files | {"hal.py": BRITTLE, "ivy/main.py": BRITTLE}, tmp_path / "entries")
    found = json.loads(arena("audit", "entries", "--json", "--seed", 1, cwd=tmp_path, timeout=550).stdout)
    copies = found["copies"]
    pairs = {(pair["name"], pair["other"]) for pair in copies["pairs"]}
    assert pairs == {("ann", "bob"), ("ann", "cyd"), ("bob", "cyd"), ("hal", "ivy")}
    assert copies["identical_files"] == [["hal", "ivy"]]
    assert [(each["name"], each["other"]) for each in copies["known"]] == [
        *(("eve", "the python starter"), ("fay", "the house bot fox"))
    ]
    assert (copies["import_house_bots"], list(copies["not_compared"]), found["collusion"]) == (["fay"], ["gus"], None)


@slow
@pytest.mark.timeout(600)
def test_it_finds_a_planted_pair_with_its_plays_and_changes_nothing(tmp_path):
    honest = collusion.contest(4, 120)
    games, _ = collusion.planted(honest, 4, collusion.helping, 1)
    for name, played in (("honest", honest), ("planted", games), ("short", honest[:8])):
        with Database(tmp_path / f"{name}.db", "write") as database:
            start_run(database, "match", b"", {})
            add_games(database, played)
    before = (tmp_path / "planted.db").read_bytes()
    told = arena("audit", "--db", tmp_path / "planted.db", timeout=300).stdout
    assert told.count(" points a round more") == 1 and "- bot0 gives bot1 " in told and told.count("would usually") == 5
    assert (tmp_path / "planted.db").read_bytes() == before
    assert "Nobody helps another" in arena("audit", "--db", tmp_path / "honest.db", timeout=300).stdout
    assert "Every pair has met too seldom" in arena("audit", "--db", tmp_path / "short.db").stdout


@slow
@pytest.mark.parametrize("rules", [PLAIN, read_rules("standard,jack,no-tricks,any-club,spare-queen"), BELOTE])
def test_the_prices_follow_the_dealer(rules):
    game = seated_game([RandomSeat("abcd"[at], Random(at), rules.optional_prompts) for at in range(4)], rules=rules)
    rows, steps, priced = pricing.load(rules, print)(game, range(4)), {}, 0
    for state, action, _ in moves(game, dealer_of(game)):
        step = steps[state.number] = steps.get(state.number, -1) + 1
        own = rows[(rows[:, choices.ROUND] == state.number) & (rows[:, choices.STEP] == step)]
        if len(own):
            priced += 1
            assert sorted(own[:, choices.ACTION]) == [at for at in range(64) if state.legal >> at & 1]
            assert own[own[:, choices.CHOSEN] > 0, choices.ACTION].tolist() == [action]
            assert own[own[:, choices.TRAITS] > 0, choices.ACTION].tolist() == [state.duck()]
            assert {(seat, trick) for seat, trick in own[:, [choices.SEAT, choices.TRICK]]} == {
                (state.turn, state.trick_number)
            }
    sums = rows[:, choices.COSTS : choices.TRAITS].sum(axis=1)
    assert priced > 200 and np.allclose(sums, sums[0], atol=0.01) and rows[:, choices.COSTS].std() > 2


def test_help_is_told_from_chance_and_from_a_generous_style():
    random, names = np.random.default_rng(1), {"a": 0, "b": 1, "c": 2, "d": 3}
    opponents = np.array([1, 2] * 500 + [3] * 10)

    def found(gift):
        points = 1 + gift * (opponents == 1) + random.normal(0, 1.5, len(opponents))
        idle = Effects(*np.zeros((3, 0), int))
        table = dict.fromkeys(names, idle) | {"a": Effects(opponents, np.arange(len(opponents)), points)}
        return {each.helped: each for each in help_given(table, names, PLAIN) if each.helper == "a"}

    assert [each.beyond_chance for each in found(0.6).values()] == [True, False, False]
    assert [(each.beyond_chance, each.too_seldom) for each in found(0).values()] == [(0, 0), (0, 0), (0, 1)]


def test_the_error_of_all_opponents_at_once_is_that_of_each_alone():
    random = np.random.default_rng(2)
    effects = Effects(random.integers(4, size=300), random.integers(90, size=300), random.normal(1, 2, 300))
    for opponent, found in enumerate(zip(*_differences(effects, 4), strict=True)):
        own, (_, deals, points) = effects.opponents == opponent, effects
        mine, others = points[own].mean(), points[~own].mean()
        by_deal = np.bincount(deals, np.where(own, (points - mine) / own.sum(), (others - points) / (~own).sum()))
        fewer = min(len(set(deals[own])), len(set(deals[~own])))
        assert np.allclose(found, [own.sum(), fewer, mine - others, np.linalg.norm(by_deal)])


def test_many_copies_do_not_hide_a_near_one():
    random = np.random.default_rng(1)
    styles = random.integers(2, size=(4, 500)).astype(np.uint8)
    near = np.where(np.arange(500) < 30, 2, styles[0]).astype(np.uint8)
    found = likeness(np.array([*styles, near, *[styles[1]] * 20, np.full(500, 255, np.uint8)]))
    assert found.differing[0, 4] <= found.bar < found.differing[0, 1] and np.isinf(found.differing[-1]).all()


@pytest.mark.slow
def test_an_anonymous_contest_hides_names_and_reruns_the_same(tmp_path):
    contest = 'anonymous = true\ngames = 4\n[bots]\nann = "a.py"\nbob = "b.py"'
    write({"c.toml": contest, "a.py": STARTER, "b.py": STARTER}, tmp_path)
    done = arena("contest", "c.toml", "--log", "log", "--jobs", 1, cwd=tmp_path)
    assert "warning: ann, bob have identical files" in done.stderr
    sent = [
        line[2:] for line in (tmp_path / "log/game-1-ann.wire.txt").read_text().splitlines() if line[:6] == "> GAME"
    ]
    assert sent[0].count("seat:") == 3 and "bob" not in sent[0]
    (tmp_path / "one.json").write_text(json.dumps(exported(tmp_path / "arena.db")[0]))
    assert sent[0] in arena("rerun", "one.json", "--seat", "ann", "--lines", cwd=tmp_path).stdout
    assert "anonymous" not in parse_plan('folder = "x"', tmp_path).stated_conditions()
