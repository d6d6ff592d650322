"""The course's limits that no other test reaches, from both sides. The largest are lowered first."""

import json
import os
import socket
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, nullcontext
from dataclasses import replace
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import trio

from arena.cli import audit, findings
from arena.cli.grade_terms import baselines_of
from arena.cli.submit import command as submit_command
from arena.contest.entries import Finder
from arena.contest.plan import Plan
from arena.contest.pool import Pool, PoolError
from arena.contest.scheme import Scheme
from arena.contest.tasks import Setup
from arena.core.errors import ArenaError
from arena.core.registry import PLAIN
from arena.course import accounts, collusion, feedback, field, folder, grading, ladder, positions, submitting
from arena.course.copies import Alike, Copies
from arena.course.marking import Mark, Marking
from arena.course.settings import read_settings
from arena.course.starting import begin
from arena.launch import cache
from arena.launch.bots import find_bot
from arena.launch.program import Conditions
from arena.people.student import Student
from arena.results.records.game import Clock
from arena.results.stats.likeness import NO_ANSWER, likeness
from arena.results.stats.standings import Scope
from arena.results.store.database import Database
from arena.results.store.games import add_games
from arena.results.store.summaries import read_summaries
from arena.results.store.versions import StoredIncident, record_check, versions_of
from arena.web import connections
from arena.web.answers import RefusalError
from arena.workbench.dialogue import Dialogue
from tests.course.running import BROKEN, Ladder, starter
from tests.course.test_accounts import accounts_of, hand_in, settings
from tests.games import SECRET, house_game
from tests.projects import write
from tests.support import PATIENCE, meanwhile, until

SETUP = Setup(SECRET, Clock(60_000, 0), Conditions())


@pytest.fixture
def clock(monkeypatch):
    """It moves only when the test sets `now`."""
    made = SimpleNamespace(now=0, monotonic=lambda: made.now, sleep=lambda _: None)
    for module in (accounts, ladder, submitting):
        monkeypatch.setattr(module, "time", made)
    return made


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
        baselines_of(Plan(Path()), f"{eight},8.py")
    baselines, _ = baselines_of(Plan(Path()), eight)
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
    lines = list(findings.in_words(Copies(0.7, [], [Alike("a", "b", 1, 700)] * count, [], [], {}), None, None, {}))
    assert sum("a and b" in line for line in lines) == 50 and any("1 more pairs" in line for line in lines) == counted


@pytest.mark.parametrize(
    "key, least, most", [("upload_mb", 1, 64), ("versions_a_day", 1, 1000), ("narrow", 0.05, 1000)]
)
def test_a_ladders_file(key, least, most):
    assert [getattr(settings(f"{key} = {value}"), key) for value in (least, most)] == [least, most]
    for value in (0.049 if key == "narrow" else 0, most + 1):
        with pytest.raises(ArenaError, match=f"{key} .*{most}"):
            settings(f"{key} = {value}")


def test_tries_count_for_an_hour(database, clock):
    desk, token = accounts_of(database), database.tokens["ann"]
    for _ in range(120):
        desk.admit(token, None)
    clock.now = 3599
    with pytest.raises(RefusalError, match="120") as refused:
        desk.admit(token, None)
    clock.now = 3600
    assert refused.value.http_status == 429 and desk.admit(token, None) == "ann"


@pytest.mark.slow
def test_an_uploads_name_and_uploads_at_once(boxed, tmp_path):
    with Ladder(tmp_path, names=["ann", "bob"]) as running, ExitStack() as stack:

        def stall(count):
            link = stack.enter_context(closing(HTTPConnection("127.0.0.1", running.port, timeout=PATIENCE)))
            headers = {"Authorization": f"Bearer {running.tokens['ann']}", "Content-Length": len(BROKEN)}
            link.request("POST", "/api/me/versions?file=bot.py", BROKEN[:-1], headers)
            until(lambda: len(list(tmp_path.glob("cache/temporary/*/upload"))) == count)
            return link

        first, *_ = map(stall, range(1, 8))
        assert running.upload("ann", f"#\n{BROKEN}").json["number"] == 1
        stall(8)
        assert running.upload("ann", BROKEN).status == 429
        names = ["n" * (length - 3) + ".py" for length in (200, 201)]
        assert [running.upload("bob", BROKEN, name).status for name in names] == [202, 400]
        first.send(BROKEN[-1:].encode())
        assert json.load(first.getresponse())["number"] == 2


@pytest.mark.parametrize("count", [10, 11])
def test_faults_in_a_report(count):
    grade = grading.Grade("graded", incidents=[StoredIncident(game, 0, "", "whispered") for game in range(count)])
    words, mark = feedback.Feedback(Marking(Scheme(clean=1), 1), PLAIN, {}), Mark("ann", Student("Ann"), "", grade)
    reports = words.page(mark), str(words.gradescope_results(mark))
    assert [report.count("whispered") for report in reports] == [10, 10]


@pytest.mark.parametrize("state", ["waiting", "good"], ids=["a check", "a player"])
def test_the_pause_after_a_worker_fails(database, clock, state):
    tasks, stopping, plan = [], threading.Event(), Plan(database.path.parent)

    def fail(_, task):
        tasks.append(task)
        (done := Future()).set_exception(PoolError("its worker was killed"))
        return done

    def is_tried_at(now):
        clock.now = now
        tasks.clear()
        for _ in range(3):
            running._step(stopping)
        return any("ann" in task.title for task in tasks)

    stopping.set()  # so that no step rests
    hand_in(database, "1")
    record_check(database, versions_of(database)[0], state, [])
    run = begin(database, plan, settings("rungs = []"), "", len)
    running = ladder.Ladder(database, run, plan, SETUP, Pool(SimpleNamespace(submit=fail), None, 1, 1, len), len)
    assert [is_tried_at(now) for now in (0, 59.9, 60)] == [True, False, True]


def store_games(database, names):
    """A game for each of these names, against the house bots."""
    game = house_game()
    for at, name in enumerate(names, 1):
        seats = [*game.seats[:3], game.seats[3]._replace(name=name)]
        add_games(database, [replace(game, info=game.info._replace(id=at, set=at), seats=seats)])


@pytest.mark.parametrize("count, fitted", [(3, [1, 2, 3]), (4, [2, 3, 4])])
def test_earlier_versions_that_are_fitted(database, monkeypatch, count, fitted):
    monkeypatch.setattr(field, "EARLIER_VERSIONS_FITTED", 2)
    for number in range(count):
        hand_in(database, str(number))
    for version in (versions := versions_of(database)):
        record_check(database, version, "good", [])
    store_games(database, [version.name for version in versions] * 4)
    (players := field.Field(database, settings(""))).read_if_changed()
    ratings = players.fit_if_due()
    assert [version.number for version in versions if version.code in ratings] == fitted


@pytest.mark.slow
@pytest.mark.parametrize("seconds, games", [(299.9, 2), (300, 1)])
def test_an_audits_time_for_one_entry(tmp_path, monkeypatch, seconds, games):
    """By the entry's own clock, each game takes this long."""
    monkeypatch.setattr(Dialogue, "own_time", lambda _: seconds)
    answers = positions.Questioning(find_bot(str(write({"bot.py": starter(1)}, tmp_path))), SETUP).run()
    answered = len(positions.choices_in(positions.scripts(SETUP)[:games]))
    assert NO_ANSWER not in answers.actions[:answered] and set(answers.actions[answered:]) == {NO_ANSWER}
    assert answers.problem is None


@pytest.mark.parametrize("count, differing", [(100, 0), (99, np.inf)])
def test_positions_that_a_comparison_needs(count, differing):
    answers = np.zeros((2, 200), np.uint8)
    answers[0, count:] = NO_ANSWER
    assert likeness(answers).differing[0, 1] == differing


@pytest.mark.parametrize("count, latest", [(3, [1, 2, 3]), (4, [2, 3, 4])])
def test_games_that_an_audit_reads(database, monkeypatch, capsys, count, latest):
    read = []
    monkeypatch.setattr(audit, "MOST_GAMES_EACH", 3)
    monkeypatch.setattr(audit.pricing, "load", lambda *_: None)
    monkeypatch.setattr(collusion, "load", lambda *_: lambda game, seats: read.append(game.id) or np.zeros(0))
    in_this_process = Pool(ThreadPoolExecutor(1), collusion.Pricing.run, 1, 1, len)
    monkeypatch.setattr(audit, "local_pool", lambda _: nullcontext(in_this_process))
    store_games(database, ["ann"] * count)
    audit._collusion(database, read_summaries(database), Scope("rated", rules=PLAIN), 1)
    assert read == latest and ("3 games" in capsys.readouterr().err) == (count > 3)


def submit(tmp_path, address):
    """The command's exit status."""
    try:
        submit_command(str(write({"bot.py": starter(1)}, tmp_path)), "http://{}:{}/".format(*address), "token")
    except ArenaError as error:
        return error.status
    return 0


def submit_to_a_stand_in(tmp_path, state_at, size=0):
    """`state_at` gives the version's state for each request, counted from 1."""
    requests = []

    class StandIn(BaseHTTPRequestHandler):
        def do_GET(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            requests.append(self.path)
            answer = {"name": "a", "upload_mb": 1, "number": 1, "is_new": True, "notes": [], "check": []}
            body = json.dumps(answer | {"state": state_at(len(requests))}).rjust(size)
            self.wfile.write(f"HTTP/1.0 200 OK\r\n\r\n{body}".encode())

        def do_POST(self):
            self.do_GET()

    with HTTPServer(("127.0.0.1", 0), StandIn) as server:
        meanwhile(server.serve_forever, 0.005)
        try:
            return submit(tmp_path, server.server_address)
        finally:
            server.shutdown()


def test_the_wait_of_submit_for_an_answer(tmp_path, monkeypatch):
    assert submit_to_a_stand_in(tmp_path, lambda _: "good") == 0
    monkeypatch.setattr(submitting, "ANSWER_SECONDS", 0.02)
    with socket.create_server(("127.0.0.1", 0)) as mute:
        assert submit(tmp_path, mute.getsockname()) == 2


@pytest.mark.parametrize("seconds, status", [(1800, 0), (1801, 2)])
def test_the_wait_of_submit_for_the_check(tmp_path, clock, seconds, status):
    def state_at(request):
        """The third is the first to ask about the check."""
        clock.now = seconds * (request >= 3)
        return "good" if request > 3 else "waiting"

    assert submit_to_a_stand_in(tmp_path, state_at) == status


@pytest.mark.parametrize("size, status", [(1000, 0), (1001, 2)])
def test_the_size_of_an_answer_to_submit(tmp_path, monkeypatch, size, status):
    monkeypatch.setattr(submitting, "_MOST_ANSWER", 1000)
    assert submit_to_a_stand_in(tmp_path, lambda _: "good", size) == status


def test_submit_reads_no_file_that_is_larger_than_any_ladder_takes(tmp_path):
    (path := tmp_path / "a.zip").touch()
    os.truncate(path, 64 << 20)
    assert len(submitting.pack(str(path))[1]) == 64 << 20
    os.truncate(path, (64 << 20) + 1)
    with pytest.raises(ArenaError, match="over 64 MB"):
        submitting.pack(str(path))


def test_an_upload_that_a_killed_ladder_left_in_the_cache_goes_in_time():
    with cache.temporary_folder() as first:
        old, recent = first.with_name("old"), first.with_name("recent")
    for left, days in ((old, 31), (recent, 29)):
        left.mkdir()
        os.utime(left, (0, time.time() - days * 86400))
    with cache.temporary_folder():
        assert recent.exists() and not old.exists() and not first.exists()
    recent.rmdir()
