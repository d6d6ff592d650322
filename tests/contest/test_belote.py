"""Contests in which an entry plays both seats of a side."""

import json
import shutil
import subprocess

import pytest

from arena.contest.tasks import Incident, Played
from arena.contest.trial import _judge
from arena.games.rule_sets import BELOTE
from arena.records.export import to_json
from tests.bots import cards_of, write_bot
from tests.contest.test_contest import stored
from tests.games import RandomSeat, seated_game
from tests.projects import write
from tests.support import ARENA, ROOT, arena, exported, linux_only, until

PARTNERS = """\
import ctypes, glob, socket, stat
libc = ctypes.CDLL(None)
def first(name, action):
    try:
        is_first = action()
    except OSError:
        is_first = False
    print(name, "is mine alone" if is_first else "is shared", file=sys.stderr)
for folder in (".", "/tmp", "/dev/shm", os.environ["HOME"] + "/.."):
    first(folder, lambda: open(f"{folder}/note-{len(folder)}", "x"))
first("port", lambda: not (globals().update(tcp=socket.create_server(("127.0.0.1", 40123)))))
first("abstract socket", lambda: not (globals().update(unix=socket.socket(socket.AF_UNIX)) or unix.bind("\\0partner")))
first("shared memory", lambda: libc.shmget(2626, 64, 0o3600) >= 0)
first("semaphore", lambda: libc.semget(2626, 1, 0o3600) >= 0)
first("message queue", lambda: libc.msgget(2626, 0o3600) >= 0)
first("processes", lambda: len(glob.glob("/proc/[0-9]*")) == 2)
shared = glob.glob("/arena-entry/**", recursive=True)
first("pipes", lambda: shared and not any(stat.S_ISFIFO(os.lstat(path).st_mode) for path in shared))
"""


@linux_only
@pytest.mark.slow
def test_in_the_sandbox_the_two_seats_of_an_entry_share_nothing_writable(boxed, tmp_path):
    build = "import os\nos.mkdir('deep')\nos.mkfifo('deep/pipe')\nos.mkfifo('pipe')"
    write({"bot.toml": 'build = "b.py"\nrun = "bot.py"', "b.py": build}, folder := tmp_path / "entries/pair")
    write_bot(folder, start=PARTNERS)
    (tmp_path / "c.toml").write_text('games = 2\nfolder = "entries"\nmove_ms = 2000\nrules = "belote"')
    arena("contest", "c.toml", "--log", "logs", cwd=tmp_path)
    reports = [path.read_text() for path in tmp_path.glob("logs/*pair-seat-*.stderr.txt")]
    assert [(report.count("is mine alone"), "is shared" in report) for report in reports] == [(11, False)] * 4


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
        shutil.copytree(ROOT / "bots/belote/python", tmp_path / "entries" / name)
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
