"""Contests in which an entry plays both seats of a side."""

import json
import subprocess

import pytest

from arena.contest.tasks import Incident, Played
from arena.contest.trial import _judge
from arena.launch import sandbox
from arena.results.records.export import to_json
from tests.bots import cards_of, write_bot
from tests.contest.test_contest import stored
from tests.games import RandomSeat, seated_game
from tests.named import BELOTE
from tests.projects import write
from tests.support import ARENA, ROOT, arena, exported, linux_only, missing, until

PARTNERS = """\
import ctypes, errno, glob, socket, stat
libc = ctypes.CDLL(None, use_errno=True)
def first(name, action):
    try:
        found = "is mine alone" if action() else "is shared"
    except OSError as error:
        found = "is shared" if error.errno in (errno.EEXIST, errno.EADDRINUSE) else "is refused"
    print(name, found, file=sys.stderr)
def made(result):
    if result < 0:
        raise OSError(ctypes.get_errno(), "")
    return True
for folder in (".", "/tmp", "/dev/shm", os.environ["HOME"] + "/.."):
    first(folder, lambda: open(f"{folder}/note-{len(folder)}", "x"))
first("port", lambda: not (globals().update(tcp=socket.create_server(("127.0.0.1", 40123)))))
first("abstract socket", lambda: not (globals().update(unix=socket.socket(socket.AF_UNIX)) or unix.bind("\\0partner")))
first("shared memory", lambda: made(libc.shmget(2626, 64, 0o3600)))
first("semaphore", lambda: made(libc.semget(2626, 1, 0o3600)))
first("message queue", lambda: made(libc.msgget(2626, 0o3600)))
first("processes", lambda: sum(map(str.isdigit, os.listdir("/proc"))) == 2)
shared = glob.glob("**", recursive=True) + glob.glob("/arena-entry/**/*", recursive=True)
first("pipes", lambda: shared and not any(stat.S_ISFIFO(os.lstat(path).st_mode) for path in shared))
"""


@linux_only
@pytest.mark.slow
@pytest.mark.parametrize("kind, own", [("bubblewrap", 8), ("landlock", 2)])
def test_in_the_sandbox_the_two_seats_of_an_entry_share_nothing_writable(kind, own, tmp_path):
    if problem := sandbox.offer(kind).problem:
        missing(problem)
    build = "import os\nos.mkdir('deep')\nos.mkfifo('deep/pipe')\nos.mkfifo('pipe')"
    write({"bot.toml": 'build = "b.py"\nrun = "bot.py"', "b.py": build}, folder := tmp_path / "entries/pair")
    write_bot(folder, start=PARTNERS)
    (tmp_path / "c.toml").write_text('games = 2\nfolder = "entries"\nmove_ms = 2000\nrules = "belote"')
    arena("contest", "c.toml", "--log", "logs", cwd=tmp_path, env={"ARENA_SANDBOX": kind})
    reports = [path.read_text() for path in tmp_path.glob("logs/*pair-seat-*.stderr.txt")]
    assert [(report.count("is mine alone"), report.count("is refused")) for report in reports] == [(own, 11 - own)] * 4


def test_an_entry_that_never_starts_is_left_out_though_the_first_round_is_passed():
    class Gone(RandomSeat):
        def sit_down(self, table):
            super().sit_down(table)
            self.out = "crash"

    games = (seated_game([Gone(name, None) for name in "abab"], number, BELOTE) for number in range(1, 50))
    game = next(game for game in games if not to_json(game)["rounds"][0]["plays"])
    assert "forfeited" in _judge(Played(game, [Incident(0, "it crashed", "")], [], {}, [0])).problem


@pytest.mark.slow
def test_a_killed_contest_resumes_to_the_same_games_and_verifies(tmp_path):
    for name in "abc":
        write({"bot.py": (ROOT / "bots/belote/python/bot.py").read_text()}, tmp_path / "entries" / name)
    write_bot(tmp_path / "entries", "tires", think="int(turn) > 40 and sys.exit(1)")
    write_bot(tmp_path / "entries", "broken", start="1 / 0")
    settings = 'folder = "entries"\nrules = "belote"\nseed = "1"\nmove_ms = 5000\n'
    (tmp_path / "c.toml").write_text(f"{settings}[[stages]]\ngames = 6\n[[stages]]\ngames = 4\ntop = 2")
    with subprocess.Popen([*ARENA, "contest", "c.toml"], cwd=tmp_path, stdout=subprocess.DEVNULL) as contest:
        until(lambda: stored(tmp_path / "arena.db") >= 3)
        contest.kill()
    results = [
        json.loads(arena("contest", "c.toml", "--json", "--db", db, cwd=tmp_path).stdout) for db in ("arena.db", "b.db")
    ]
    assert cards_of(exported(tmp_path / "arena.db")) == cards_of(exported(tmp_path / "b.db"))
    rows = results[0]["standings"]
    assert list(results[0]["left_out"]) == ["broken"] and [row["games"] for row in rows] == [4, 4, 6, 6]
    assert (rows[-1]["name"], rows[-1]["forfeits"], rows[-1]["wins"]) == ("tires", 6, 0)
    export = arena("export", cwd=tmp_path).stdout
    (tmp_path / "all.jsonl").write_text(export)
    assert (
        "none is missing" in arena("verify", "all.jsonl", "--commitment", results[0]["commitment"], cwd=tmp_path).stdout
    )
    (tmp_path / "all.jsonl").write_text(export.replace('"capots":', '"capots":1'))
    assert "capots" in arena("verify", "all.jsonl", cwd=tmp_path, status=1).stderr
