import json
import re

import pytest

from tests.support import ROOT, arena, exported, need

SOURCE = (ROOT / "bots/classroom/bot.cpp").read_text()
CLASS = SOURCE[SOURCE.index("class HeartsPlayer") :]


@pytest.mark.slow
def test_a_class_in_a_header_that_takes_the_types_for_granted_prints_and_has_the_misprint(tmp_path):
    need("g++")
    declared = CLASS.replace("void endRound(const vector<int> &scores) {}", "void endRound(const deckT &);")
    (tmp_path / "entry.h").write_text(
        "// enum suitT {...} is given\n" + declared.replace("~HeartsPlayer() {}", "~HeartsPlayer();")
    )
    (tmp_path / "entry.cpp").write_text(
        '#include "entry.h"\n'
        'struct Early { Early() { cout << "before main" << endl; } } early;\n'
        'void HeartsPlayer::endRound(const deckT &cards) { cout << "got " << cards.size() << endl; }\n'
        'HeartsPlayer::~HeartsPlayer() { printf("destroyed in seat %d\\n", seat); }\n'
        "int main() { return 1; }\n"
    )
    done = arena("match", "entry.cpp", "--games", 3, "--jobs", 1, "--json", "--log", "logs", cwd=tmp_path)
    assert json.loads(done.stdout)["bots"][0]["faults"] == 0
    assert "four placeholder cards" in done.stderr
    printed = "".join(path.read_text() for path in sorted(tmp_path.glob("logs/*.stderr.txt")))
    assert "before main" in printed and "got 4" in printed
    assert re.findall(r"destroyed in seat (\d)", printed)[:2] == ["0", "1"]
    assert "ERROR" not in (tmp_path / "logs/game-1-entry.wire.txt").read_text()


@pytest.mark.slow
def test_one_fault_does_not_corrupt_the_rest_of_the_game(tmp_path):
    """This class adds each new hand to its old one, and once plays a card that it has just played."""
    need("g++")
    source = SOURCE.replace("hand = cards;", "hand.insert(hand.end(), cards.begin(), cards.end());").replace(
        "        return card;",
        "        return ++moves == 2 ? last : last = card;",
    )
    (tmp_path / "entry.cpp").write_text(
        source.replace("class HeartsPlayer", "int moves;\ncardT last;\nclass HeartsPlayer")
    )
    arena("match", "entry.cpp", "--games", 1, "--db", "a.db", cwd=tmp_path)
    (game,) = exported(tmp_path / "a.db")
    assert ([fault["turn"] for fault in game["faults"]], game["forfeits"]) == ([2], [])


@pytest.mark.slow
def test_rerun_judges_no_card_that_the_class_did_not_choose(tmp_path):
    need("g++")
    arena("match", "random", "--games", 1, "--seed", 1, "--db", "a.db", cwd=tmp_path)
    flags = "--seat", 0, "--db", "a.db", "--keep-going"
    done = arena("rerun", 1, ROOT / "bots/classroom/bot.cpp", *flags, status=1, cwd=tmp_path)
    rounds = re.findall(r"round (\d+),", done.stdout)
    assert len(set(rounds)) == len(rounds) == done.stderr.count("the rest of this round is not judged") > 3
