import re
from random import Random

import pytest

from arena.launch.output import MarkedOutput
from arena.results.records.export import to_line
from tests.games import RandomSeat, seated_game
from tests.named import BELOTE, STANDARD
from tests.support import arena

KEEPS_ITS_OWN_HAND = """
import sys
print("HELLO own answers=PASS,BID", flush=True)
for line in sys.stdin:
    verb, *words = line.split()
    fields = dict(word.split("=") for word in words if "=" in word)
    if verb in ("DEAL", "HAND"):
        hand = {word for word in words if "=" not in word}
    elif verb == "FAULT":
        hand = (hand | {chosen}) - {fields["played"]}
    elif verb == "TRICK":
        assert hand.isdisjoint(words)
    elif "legal" in fields:
        legal = fields["legal"].split(",")
        assert verb == "BID" or set(legal) <= hand
        hand -= {chosen := legal[-1]}
        print("PLAY", words[0], chosen, flush=True)
"""
CHATTY = """
from arena.client import Player

class Bot(Player):
    def pass_cards(self, hand):
        print("passing")
        return hand[:3]

    def lead(self, legal):
        print(f"trick {len(self.tricks) + 1}\\nsaid twice")
        return legal[0]

    def follow(self, trick, legal):
        return self.lead(legal)

print("starting")
"""


def recorded(folder, rules, mistakes=0):
    game = seated_game([RandomSeat(name, Random(name), rules.optional_prompts, mistakes) for name in "abcd"], 1, rules)
    (folder / "game.json").write_text(to_line(game))
    return game


@pytest.mark.parametrize("rules", [STANDARD, BELOTE], ids=str)
def test_rerun_keeps_a_bot_on_the_recorded_line(rules, tmp_path):
    game = recorded(tmp_path, rules, 0.01)
    seat = next(fault.seat for fault in game.faults if fault.seat not in game.forfeiters)
    (tmp_path / "own.py").write_text(KEEPS_ITS_OWN_HAND)
    done = arena("rerun", "game.json", "own.py", "--seat", seat, "--keep-going", status=1, cwd=tmp_path)
    summary = re.fullmatch(r"arena: (\d+) of the bot's (\d+) .* differ from .*\n", done.stderr)
    assert summary, done.stderr
    differing, turns = map(int, summary.groups())
    assert turns == game.seats[seat].turns > differing == done.stdout.count("where the game has") > 10


def test_rerun_judges_one_round(tmp_path):
    recorded(tmp_path, STANDARD)
    rerun = "rerun", "game.json", "--seat", 0, "--round"
    done = arena(*rerun, 3, "fox", status=1, cwd=tmp_path)
    assert re.match(r"\(before round 3 it differed at \d+ .*\narena: the bot passes .*\n.*\n.*round 3,", done.stderr)
    done = arena(*rerun, 3, "fox", "--keep-going", status=1, cwd=tmp_path)
    assert set(re.findall(r"round (\d+),", done.stdout)) == {"3"} and "of the bot's 16 cards" in done.stderr
    assert "FAULT" not in done.stderr
    lines = arena(*rerun, 2, "--lines", cwd=tmp_path).stdout.splitlines()
    assert [line.split()[0] for line in lines if line.startswith(("ROUND", "END", "BYE"))] == ["ROUND", "ROUND", "BYE"]
    assert "has no round 99; choose one from 1 to" in arena(*rerun, 99, "fox", status=2, cwd=tmp_path).stderr


def test_logged_prints_are_marked_with_their_round_and_trick(tmp_path):
    (tmp_path / "chatty.py").write_text(CHATTY)
    arena("match", "chatty.py", "--rules", "standard", "--games", 2, "--jobs", 1, "--log", ".", cwd=tmp_path)
    for game, start in ((1, ["starting"]), (2, [])):
        expected = [*start]
        for number in (1, 2, 3, 4):
            expected += [f"[round {number}, before trick 1] passing"] * (number < 4)
            for trick in range(1, 14):
                expected += [f"[round {number}, trick {trick}] {text}" for text in (f"trick {trick}", "said twice")]
        assert (tmp_path / f"game-{game}-chatty.stderr.txt").read_text().splitlines()[: len(expected)] == expected


def test_a_mark_is_found_wherever_a_read_ends():
    for size in range(1, 40):
        output = MarkedOutput()
        with output.reading_end as pipe:
            with output.writing_end:
                for trick, text in ((1, b"a\0b\nhalf"), (2, b" a line\n\n"), (3, b"last\n")):
                    output.mark(12, trick)
                    output.writing_end.write(text)
            while data := pipe.read(size):
                output.add(data)
        lines = [(1, "a\0b"), (1, "half a line"), (2, ""), (3, "last")]
        assert output.take().decode() == "".join(f"[round 12, trick {trick}] {text}\n" for trick, text in lines)
