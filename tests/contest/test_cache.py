"""The cache may be cut short, pruned or deleted at any time, and no entry pays for it."""

import json
import os
import secrets
import shutil
import time

import pytest

from arena.core.errors import MachineError
from arena.launch import cache
from tests.bots import write_bot
from tests.course.running import QUICK, Ladder, starter
from tests.projects import write
from tests.support import arena, exported, meanwhile, posix_only, until

BUILT = {"bot.toml": 'build = "cp bot.py built.py"\nrun = "python built.py"'}


def filled(key, calls):
    return cache.cached("tests", key, lambda folder: calls.append(write({"a/b": "words"}, folder)))


@pytest.mark.parametrize(
    "damage",
    [
        lambda folder: os.truncate(folder / "a/b", 0),
        lambda folder: (folder / "a/b").write_text("wards"),
        lambda folder: (folder / "a/b").unlink(),
        lambda folder: os.truncate(folder.with_name("seal.json"), 0),
        lambda folder: shutil.rmtree(folder.parent),
    ],
    ids=["cut short", "changed", "lost", "its list", "all"],
)
def test_what_is_damaged_is_noticed_and_made_again(damage):
    folder = filled(key := secrets.token_hex(), calls := [])
    cache.check_used(False)
    assert filled(key, calls) == folder and len(calls) == 1
    cache.note_use([folder / "a"])
    damage(folder)
    with pytest.raises(MachineError, match="while it was in use"):
        cache.check_used(went_wrong=True)
    assert (filled(key, calls) / "a/b").read_text() == "words" and len(calls) == 2


def test_what_is_still_playing_is_not_pruned():
    playing, idle = filled("playing", []), filled("idle", [])
    for folder in (playing, idle):
        os.utime(folder.parent, (0, time.time() - 31 * 86400))
    cache.note_use([playing])
    filled("new", [])
    assert playing.exists() and not idle.exists()


@posix_only
@pytest.mark.slow
@pytest.mark.parametrize("sandbox", ["bubblewrap", "landlock"])
def test_a_contest_whose_cache_is_deleted_blames_nobody(boxed, tmp_path, sandbox):
    write({"c.toml": 'games = 40\nfolder = "entries"\nmove_ms = 5000'}, tmp_path)
    write(BUILT | {"table": "words"}, tmp_path / "entries/built")
    write_bot(tmp_path / "entries/built", each="assert open('table').read()")
    env = {"ARENA_CACHE": str(tmp_path / "cache"), "ARENA_SANDBOX": sandbox}
    contest = meanwhile(arena, "contest", "c.toml", "--json", cwd=tmp_path, env=env)
    until(lambda: arena("export", cwd=tmp_path, status=None).stdout)
    shutil.rmtree(tmp_path / "cache", ignore_errors=True)
    assert "was played again" in contest.result().stderr and json.loads(contest.result().stdout)["left_out"] == {}
    assert not any(game["forfeits"] or game["faults"] for game in exported(tmp_path / "arena.db"))


@pytest.mark.slow
def test_a_running_ladder_makes_its_cache_again(boxed, tmp_path):
    env = os.environ | {"ARENA_CACHE": str(tmp_path / "cache")}
    write(BUILT | {"bot.py": starter("built")}, tmp_path / "entries/built")
    with Ladder(tmp_path, QUICK.replace("narrow = 50", "narrow = 0.1"), names=["ann"], env=env) as ladder:
        games = ladder.rated("built:v1")["games"]
        shutil.rmtree(tmp_path / "cache", ignore_errors=True)
        assert ladder.checked("ann", starter("ann"))["state"] == "good"
        until(lambda: ladder.rated("built:v1")["games"] > games + 16)
    assert "could not be" not in ladder.log and not any(game["forfeits"] for game in ladder.exported())
