"""One contest three times: on a quiet machine, beside two spinning processes for each core, and paused often."""

import signal
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from random import Random

import psutil

from arena.core.system import usable_cores
from arena.results.store.database import Database, StoreError
from arena.results.store.runs import contest_run
from tests.bots import write_bot
from tests.support import ARENA, arena, exported, until

THINK = "until = time.process_time() + {}\n        while time.process_time() < until: pass"


def prepare(folder, games, bank_ms, move_ms=100, thinks="True"):
    """An honest bot that uses 60% of its clock in CPU, on each turn for which `thinks` holds."""
    write_bot(folder, "honest", think=THINK.format(f"{0.0006 * move_ms} * ({thinks})"))
    clock = f"move_ms = {move_ms}\nbank_ms = {bank_ms}"
    bots = 'honest = "honest.py"\nd = "duck"\nf = "fox"\nr = "random"'
    Path(folder, "c.toml").write_text(f'seed = "fair"\ngames = {games}\n{clock}\n[bots]\n{bots}')


def contest(folder, name, meanwhile=lambda process: None):
    """The games, which have no fault, and what the contest said."""
    command = [*ARENA, "contest", "c.toml", "--db", f"{name}.db"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        meanwhile(process)
        said = process.stderr.read()
    assert process.returncode == 0, said
    arena("verify", Path(folder, f"{name}.db"))
    games = exported(Path(folder, f"{name}.db"))
    assert all("honest" in game["players"] and not game["faults"] and not game["forfeits"] for game in games), said
    return games, said


def beside_spinners(folder):
    with ExitStack() as stack:
        for _ in range(2 * usable_cores()):
            spin = "import time\nuntil = time.time() + 900\nwhile time.time() < until: pass"
            stack.callback(stack.enter_context(subprocess.Popen([sys.executable, "-c", spin])).kill)
        return contest(folder, "busy")


def has_begun(db):
    with suppress(StoreError), Database(db) as database:
        return contest_run(database)


def paused(folder, pauses, seconds, apart):
    def pause(process):
        random = Random(1)
        until(lambda: has_begun(Path(folder, "paused.db")))  # a pause in the trial game is not reported
        for _ in range(pauses):
            time.sleep(apart * (0.5 + random.random()))
            assert process.poll() is None, "the contest ended before all its pauses"
            tree = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
            for number, wait in ((signal.SIGSTOP, seconds), (signal.SIGCONT, 0)):
                for each in tree:
                    with suppress(psutil.NoSuchProcess):
                        each.send_signal(number)
                time.sleep(wait)

    return contest(folder, "paused", pause)
