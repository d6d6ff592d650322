"""Commands whose standard output is closed, or has lost its reader."""

import os
import subprocess

import pytest

from tests.support import ARENA, ROOT, arena, exported, linux_only, posix_only

pytestmark = posix_only
DB = ROOT / "tests/release/v1/contest.jsonl"


def unread(*words, streams=("stdout",), **options):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as pipe:
        ends = {"stderr": subprocess.PIPE} | dict.fromkeys(streams, pipe)
        return subprocess.run([*ARENA, *map(str, words)], text=True, timeout=100, **ends, **options)


@pytest.mark.parametrize("words", [["verify", DB], ["verify", "--help"], ["belote"]], ids=["verify", "help", "belote"])
def test_a_reader_that_has_gone_is_no_verdict(words):
    done = unread(*words, input="s 2\nQh 8h Ah 9h\n")
    assert (done.returncode, done.stderr) == (141, "")


def test_a_verdict_outlives_a_lost_standard_error():
    assert unread("verify", DB, "--commitment", "0" * 64, streams=("stdout", "stderr")).returncode == 1


def test_a_contest_goes_on_and_says_so(tmp_path):
    (tmp_path / "c.toml").write_text('games = 4\n[bots]\nd = "duck"')
    done = unread("contest", "c.toml", cwd=tmp_path)
    assert done.returncode == 0 and done.stderr.count("the contest goes on") == 1
    assert "secret" in exported(tmp_path / "arena.db")[0]["contest"]


def test_tokens_that_nobody_read_are_not_made(tmp_path):
    assert "none was made" in unread("roster", "add", "red", cwd=tmp_path).stderr
    assert arena("roster", "list", cwd=tmp_path).stdout == "name,status\n"


@pytest.mark.parametrize(("closing", "told"), [(">&-", "standard output is closed"), ("<&- >&- 2>&-", "")])
def test_a_closed_standard_output(closing, told):
    done = subprocess.run(["sh", "-c", f'"$@" {closing}', "sh", *ARENA, "verify", DB], capture_output=True, text=True)
    assert done.returncode == 2 and told in done.stderr and "Traceback" not in done.stderr


@linux_only
def test_a_full_disk_under_standard_output():
    done = subprocess.run(["sh", "-c", '"$@" >/dev/full', "sh", *ARENA, "verify", DB], capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and "No space left" in done.stderr
