"""A walk through the commands on Windows. Run it in an empty folder; `.ci/wine` does so under Wine."""

import json
import os
import subprocess
import sys
import time
import zipfile
from pathlib import Path

ARENA = [sys.executable, "-m", "arena"]
# Asked for another process's CPU time, Wine 8 gives the asker's own, so that limit is lifted.
CONTEST = 'folder = "download.zip"\ngames = 4\nmove_ms = 2000\n[limits]\nspare_cpu_ms = 3600000'
CTRL_C_IN_RECV = """\
import signal, sys, threading, time
from arena.client import Player, run
threading.Timer(3, signal.raise_signal, [signal.SIGINT]).start()
run(Player, sys.argv[1], name="waiting", table="nobody-comes")
"""


def arena(*words, status=0):
    began = time.monotonic()
    done = subprocess.run([*ARENA, *words], input="", capture_output=True, text=True, errors="replace", timeout=900)
    assert done.returncode == status and "trio" not in done.stderr, (words, done.returncode, done.stdout, done.stderr)
    print(f"ok in {time.monotonic() - began:3.0f} s: arena", *words, flush=True)
    return done


def forfeits(done):
    return {bot["name"]: bot["forfeits"] for bot in json.loads(done.stdout)["bots"]}


def authors_commands():
    arena("demo")
    arena("new", "python", "mine")
    Path("broken.py").write_text("def")
    Path("crashes.py").write_text("from arena.client import Player\nclass A(Player):\n    def end_round(s, *a): 1 / 0")
    assert "would not start" not in arena("check", "mine").stderr
    Path("c.toml").write_text(CONTEST)
    arena("check", "mine", "--contest-file", "c.toml")
    assert "SyntaxError" in arena("check", "broken.py", status=1).stdout
    match = arena("match", "mine --risk 1", "*.py", "--games", "4", "--json")
    assert forfeits(match) == {"mine-risk-1": 0, "broken": 4, "crashes": 4, "duck": 0}
    assert "does not start" in arena("compare", "mine", "broken.py", status=2).stderr
    assert forfeits(arena("match", "mine", "shark", "--games", "2", "--rules", "standard", "--json"))["shark"] == 0


def belote():
    arena("new", "python", "pair", "--rules", "belote")
    result = json.loads(arena("match", "pair", "broken.py", "--rules", "belote", "--games", "2", "--json").stdout)
    assert [bot["forfeits"] for bot in result["bots"]] == [0, 2]


def server():
    command = [*ARENA, "serve", "--port", "0", "--web-port", "0", "--db", "server.db"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().split()[-1]
            assert "game 1:" in arena("connect", "mine", address, "--against", "fox", "--games", "1").stderr
            arena("connect", "broken.py", address, status=1)
            waiting = subprocess.run([sys.executable, "-c", CTRL_C_IN_RECV, address], input=b"", timeout=30)
            assert waiting.returncode == 130
            print("ok: Ctrl-C stops a client that is waiting", flush=True)
        finally:
            process.kill()


def contest():
    player = Path("mine/bot.py").read_text()
    with zipfile.ZipFile("download.zip", "w") as download:
        for student, files in {
            "Żółta Łódź_1": {"__main__.py": f"from . import helper\n{player}", "helper.py": "open('log', 'w')"},
            "红队_2": {
                "bot.toml": 'build = "python b.py"\nrun = "c.py"',
                "b.py": f"open('c.py', 'w').write({player!r})",
            },
            "Aux_3": {"bot.py": player},
            "Broken_4": {"bot.py": "def"},
            "Escapes_5": {"bot.py": player, "a:b": ""},
        }.items():
            for name, text in files.items():
                download.writestr(f"{student}_assignsubmission_file/{name}", text)
    arena("collect", "download.zip", "entries")
    assert "wsl -u root" in arena("contest", "c.toml", status=2).stderr
    result = json.loads(arena("contest", "c.toml", "--no-sandbox", "--json").stdout)
    assert list(result["left_out"]) == ["Broken", "Escapes"], result["left_out"]
    assert {row["name"]: row["forfeits"] for row in result["standings"]} == {"Zolta-Lodz": 0, "HongDui": 0, "my-Aux": 0}
    arena("verify")


if __name__ == "__main__":
    assert os.name == "nt"
    authors_commands()
    belote()
    server()
    contest()
    print("All passed.")
