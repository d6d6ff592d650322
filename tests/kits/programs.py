"""Programs on each kit, built as the arena builds them."""

import subprocess
from functools import cache

from arena.core.registry import PLAIN, read_rules
from arena.launch.bots import find_bot
from arena.launch.building import prepare
from arena.workbench.starters import write_starter
from tests.bots import TOOLS
from tests.support import ROOT, need

KITS = ROOT / "bots/kits"
LANGUAGES = ["cpp", "java", "javascript"]
WITNESSES = {"python": "witness.py", "cpp": "witness.cpp", "java": "Witness.java", "javascript": "witness.mjs"}
PROBES = {"cpp": ROOT / "tests/kits/probe.cpp", "java": ROOT / "tests/kits/Probe.java"}


def new_bot(language, folder, rules="plain"):
    return write_starter(language, folder, read_rules(rules))[0]


@cache
def built(language, path):
    need(*TOOLS[language])
    return prepare(find_bot(str(path)), PLAIN, len)


def witness(language):
    return built(language, KITS / language / WITNESSES[language])


def run(program, *arguments, status=0, **options):
    command = [*program.command, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **{"input": "", "timeout": 600, **options})
    assert done.returncode == status, done.stdout[-2000:] + done.stderr[-2000:]
    return done
