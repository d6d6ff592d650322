"""A small broken bot for each diagnosis."""

import pytest

from arena.core.registry import PLAIN
from arena.launch.bots import find_bot
from arena.launch.building import prepare
from arena.launch.program import Conditions
from arena.results.records.game import Clock
from arena.workbench.check import check
from tests.bots import write_bot
from tests.support import arena

OWN_HAND = "hand = words[:13] if verb == 'HAND' else globals().get('hand')"
BROKEN = {
    "hello not flushed": ({"hello": "print('HELLO x')"}, "HELLO", "output not flushed"),
    "play not flushed": ({"answer": "print('PLAY', turn, card)"}, "opening", "output not flushed"),
    "no hello": ({"hello": ""}, "HELLO", "no HELLO"),
    "crash at start": ({"start": "import nothing_here"}, "HELLO", "No module named 'nothing_here'"),
    "no turn": ({"answer": "print('PLAY', card, flush=True)"}, "opening", "turn number left out"),
    "only a card": ({"answer": "print(card, flush=True)"}, "opening", "turn number left out"),
    "own count": ({"think": "turn = 1"}, "opening", "wrong turn number"),
    "debug text": ({"think": "print('thinking', card)"}, "opening", "debug text on standard output: 'thinking 2c'"),
    "no newline": ({"answer": "print('PLAY', turn, card, end='', flush=True)"}, "opening", "no newline"),
    "hangs": ({"think": "time.sleep(60)"}, "opening", "too slow"),
    "one game": ({"each": "verb == 'END' and sys.exit()"}, "second game", "leaving after one game"),
    "strict": ({"each": "assert verb != 'WEATHER'"}, "never seen", "ignore any verb or field"),
    "moon": ({"each": "assert 'moon=' not in line"}, "moon", "AssertionError"),
    "fault": ({"each": "assert verb != 'FAULT'"}, "FAULT", "stopped in the middle of a game"),
    "illegal": ({"each": OWN_HAND, "think": "card = max(hand)"}, "opening", "the first trick must be led with 2c"),
}


def first_failure(bot, clock):
    results = check(prepare(find_bot(str(bot)), PLAIN, print), PLAIN, clock, Conditions())
    return next((result for result in results if not result.passed), None)


@pytest.mark.parametrize("name", BROKEN)
@pytest.mark.slow
def test_diagnosis(name, tmp_path):
    parts, stage, diagnosis = BROKEN[name]
    failure = first_failure(write_bot(tmp_path, **parts), Clock(1000, 0))
    assert stage in failure.title and diagnosis in failure.note


def test_a_pace_that_would_empty_the_bank(tmp_path):
    failure = first_failure(write_bot(tmp_path, think="time.sleep(0.05)"), Clock(1, 4000))
    assert "at this pace" in failure.note


def test_a_slow_start_and_comments_are_no_mistake(tmp_path):
    bot = write_bot(tmp_path, start="time.sleep(1.5); print('# ready')")
    assert next(check(prepare(find_bot(str(bot)), PLAIN, print), PLAIN, Clock(100, 0), Conditions())).passed


def test_the_command_ticks_the_rest_and_exits_1(tmp_path):
    lines = arena("check", write_bot(tmp_path, **BROKEN["one game"][0]), "--move-ms", 500, status=1).stdout.splitlines()
    assert "".join(line[0] for line in lines) == "✓ ✓✓✓✓✗ ✓✓" and "the program: " in lines[1]
