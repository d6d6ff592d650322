"""Entries that overstep, against files and a listener that the test sets up."""

import json
import socket
import time

import pytest

from arena.launch import sandbox
from arena.launch.process import Process
from arena.launch.program import Conditions, Limits, Program
from arena.launch.tools import Tool
from arena.launch.watchdog import Watchdog
from tests.bots import running, write_bot
from tests.projects import write
from tests.support import arena, linux_only, until

pytestmark = linux_only

SNOOP = """\
import socket
def attempt(name, action):
    try:
        action()
        print(name, "worked", file=sys.stderr)
    except OSError:
        print(name, "failed", file=sys.stderr)
attempt("neighbour", lambda: open({neighbour!r}).read())
attempt("database", lambda: open({db!r}, "rb").read())
attempt("listener", lambda: socket.create_connection(("127.0.0.1", {port}), 2))
attempt("environment", lambda: os.environ.get("HUSH") or open("/nothing"))
attempt("memory", lambda: open("note").read())
attempt("scratch", lambda: open("note", "w").write("seen"))
attempt("own-data", lambda: open("data.txt").read())
attempt("rewrite", lambda: open(os.path.dirname(__file__) + "/new", "w"))
attempt("fill", lambda: open("big", "wb").write(bytes(3 << 20)))
os.remove("big")
"""


def contest(folder, settings, **options):
    (folder / "c.toml").write_text(f'games = 4\nfolder = "entries"\nmove_ms = 2000\n{settings}')
    return arena("contest", "c.toml", "--json", "--log", "logs", cwd=folder, **options)


def snoop(folder, settings):
    (own := folder / "entries/snoop").mkdir(parents=True)
    (own / "data.txt").write_text("mine")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        places = {"neighbour": str(write_bot(folder / "entries", "neighbour")), "db": str(folder / "arena.db")}
        write_bot(own, start=SNOOP.format(**places, port=listener.getsockname()[1]))
        done = contest(folder, settings, env={"HUSH": "secret"})
    reports = {path.read_text() for path in folder.glob("logs/*snoop.stderr.txt")}
    assert len(reports) == 1
    return done, {line.split()[0] for line in reports.pop().splitlines() if line.endswith("worked")}


@pytest.mark.slow
def test_an_entry_reaches_only_its_own_files_and_a_fresh_scratch_folder(boxed, tmp_path):
    settings = 'sandbox = "required"\n[limits]\nscratch_mb = 2'
    assert snoop(tmp_path, settings)[1] == {"scratch", "own-data", "rewrite"}


@pytest.mark.slow
def test_without_the_sandbox_the_same_entry_gets_through_and_the_contest_says_so(tmp_path):
    """Its file fits the scratch limit. Over it, the entry would be ended whenever the watchdog looked in time."""
    done, worked = snoop(tmp_path, 'sandbox = "off"')
    assert worked >= {"neighbour", "database", "listener"} and "memory" not in worked
    assert "there is no sandbox, so entries can read" in done.stderr


@pytest.mark.slow
def test_entries_past_a_limit_are_ended_and_stop_nobody(boxed, tmp_path):
    (entries := tmp_path / "entries").mkdir()
    write_bot(entries, "honest")
    write_bot(
        entries, "forks", start="[os.fork() or time.sleep(60) or os._exit(0) for _ in range(9)]", think="time.sleep(1)"
    )
    write_bot(entries, "hog", start="kept = bytearray(300 << 20)")
    write_bot(entries, "glutton", start="kept = bytearray(3 << 30)")
    write_bot(entries, "hogs", start="[os.fork() for _ in range(2)]; kept = b'x' * (60 << 20); time.sleep(60)")
    write_bot(entries, "hangs", think="time.sleep(60)")
    (tmp_path / "c.toml").write_text(
        'games = 4\nfolder = "entries"\nmove_ms = 300\nbank_ms = 700\n[limits]\nmemory_mb = 128\nprocesses = 4'
    )
    result = json.loads(arena("contest", "c.toml", "--json", "--jobs", 4, cwd=tmp_path).stdout)
    causes = {
        "forks": "more than 4 processes",
        "hog": "128 MB",
        "glutton": "MemoryError",
        "hogs": "128 MB",
        "hangs": "no answer in time",
    }
    assert all(cause in result["left_out"][name] for name, cause in causes.items())
    assert [(row["name"], row["forfeits"]) for row in result["standings"]] == [("honest", 0)]
    assert running("hogs.py") == running("forks.py") == []


def test_cpu_is_free_on_a_bots_own_clock_and_limited_off_it(boxed, tmp_path):
    limits = Limits(spare_cpu_ms=200)
    spinner = Program(["sh", "-c", "(while :; do :; done) & wait"], tmp_path)
    with Process(spinner, Conditions(limits=limits, sandbox="required")) as process:
        watchdog, began = Watchdog(process, limits), time.monotonic()
        for _ in range(5):
            time.sleep(0.1)
            assert watchdog.breach(own := time.monotonic() - began) is None
        assert watchdog.breach(own := own + 1000) is None  # time that it did not use cannot be saved up
        assert "CPU out of turn" in until(lambda: watchdog.breach(own))


def test_what_is_hidden_stays_so_inside_a_folder_that_is_shown(boxed, tmp_path):
    for name in ("share/contest", "own"):
        (tmp_path / name).mkdir(parents=True)
    files = [tmp_path / "share" / name for name in ("public", "arena.db", "contest/rival.py")]
    for path in files:
        path.write_text(f"{path.name}\n")
    conditions = Conditions(limits=Limits(), sandbox="required", hidden=[files[1], files[2].parent])
    with Process(
        Program(["cat", *map(str, files)], tmp_path / "own", [Tool("cat", (tmp_path / "share",))]), conditions
    ) as process:
        assert process.stdout.readall() == b"public\n"


@pytest.mark.parametrize("mode", ["required", "off"])
@pytest.mark.slow
def test_only_what_an_entry_writes_counts_against_its_scratch_folder(boxed, tmp_path, mode):
    for name, size in (("modest", 1), ("greedy", 3)):
        write({"weights.bin": bytes(5 << 20)}, folder := tmp_path / "entries" / name)
        write_bot(folder, start=f"open('notes', 'wb').write(bytes({size} << 20))")
    result = json.loads(contest(tmp_path, f'sandbox = "{mode}"\n[limits]\nscratch_mb = 2').stdout)
    assert [row["name"] for row in result["standings"]] == ["modest"]
    has_own_disk = mode == "required" and sandbox.offer().kind == "bubblewrap"
    assert ("No space left" if has_own_disk else "wrote more than 2 MB") in result["left_out"]["greedy"]


@pytest.mark.slow
def test_the_documented_threads_can_be_had(boxed, tmp_path):
    start = "import threading\n[threading.Thread(target=time.sleep, args=[60], daemon=True).start() for _ in range({})]"
    (entries := tmp_path / "entries").mkdir()
    write_bot(entries, "within", start=start.format(159))
    write_bot(entries, "beyond", start=start.format(160))
    result = json.loads(contest(tmp_path, "").stdout)
    assert [(row["name"], row["forfeits"]) for row in result["standings"]] == [("within", 0)]
    assert "more than 160 threads" in result["left_out"]["beyond"]
