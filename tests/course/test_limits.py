"""The course's limits that no other test reaches, from both sides. The largest are lowered first."""

from pathlib import Path

import pytest
import trio

from arena.cli import findings
from arena.cli.grade import _baselines
from arena.contest.entries import Finder
from arena.contest.plan import Plan
from arena.course import folder, grading
from arena.course.copies import Alike, Copies
from arena.course.settings import read_settings
from arena.errors import ArenaError
from arena.store.database import Database
from arena.store.versions import versions_of
from arena.web import connections
from tests.course.running import starter
from tests.projects import write


async def test_a_slow_upload_counts_as_progress_up_to_its_limit():
    ours, theirs = map(trio.SocketStream, trio.socket.socketpair())
    stream = connections._Stream(ours, most_received=connections.UPLOAD_STEP)

    async def receive(size):
        while size:
            await theirs.send_all(bytes(min(size, 1024)))
            size -= len(await stream.receive_some(1024))

    async with ours, theirs:
        stream.moved_at = 0
        await receive(connections.UPLOAD_STEP - 1)
        assert stream.moved_at == 0
        await receive(1)
        assert stream.moved_at > 0
        with pytest.raises(trio.BrokenResourceError):
            await receive(1)


def test_baselines_and_games(tmp_path, monkeypatch):
    monkeypatch.chdir(write({f"{number}.py": starter(number) for number in range(9)}, tmp_path))
    eight = ",".join(f"{number}.py" for number in range(8))
    with pytest.raises(ArenaError, match="1 to 8 bots"):
        _baselines(f"{eight},8.py")
    baselines = _baselines(eight)
    monkeypatch.setattr(grading, "MOST_GAMES", 64)
    with Database(tmp_path / "grades.db", "write") as database:
        assert grading.Grading(database, Plan(Path()), {"0": baselines[0]}, baselines, 8).games_each == 8
        with pytest.raises(ArenaError, match="that makes 96 games"):
            grading.Grading(database, Plan(Path()), {"0": baselines[0]}, baselines, 9)


def test_entries_in_a_ladders_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "MOST_ENTRIES", 2)
    plan, told = Plan(tmp_path, tmp_path), []
    with Database(tmp_path / "ladder.db", "write") as database:
        watcher = folder.FolderWatcher(plan, read_settings(plan), database, told.append)
        for names in ("ab", "c"):
            write({f"{name}.py": starter(name) for name in names}, tmp_path)
            watcher.look()
            watcher.look()
        assert [each.name for each in versions_of(database)] == ["a:v1", "b:v1"] and "there are 3 entries" in told[-1]


@pytest.mark.parametrize("limit, is_seen", [(20, True), (2, False)])
def test_files_watched(tmp_path, monkeypatch, limit, is_seen):
    monkeypatch.setattr(folder, "_MOST_FILES_WATCHED", limit)
    finder = Finder(None, "", write({"a.py": "", "b.py": "", "c.py": "", "deep/d.py": ""}, tmp_path / "ann"))
    before = folder._state_of(finder)
    (finder.path / "deep/d.py").write_text("changed")
    assert (folder._state_of(finder) != before) == is_seen


@pytest.mark.parametrize("count, counted", [(50, False), (51, True)])
def test_pairs_printed(count, counted):
    lines = list(findings.in_words(Copies(0.7, [], [Alike("a", "b", 1, 700)] * count, [], [], {}), None, None))
    assert sum("a and b" in line for line in lines) == 50 and any("1 more pairs" in line for line in lines) == counted
