import subprocess
import sys
from pathlib import Path

import pytest

from arena.core.errors import ArenaError
from tests.named import shark


def test_without_numba_it_gives_the_install_command():
    script = """
import sys
sys.modules["numba"] = None
from arena.core import errors
from arena.core.bots.house import costliest_decisions, house_player
from arena.core.registry import PLAIN
for ask in (lambda: house_player("shark:easy", PLAIN, print), lambda: costliest_decisions([], PLAIN, print)):
    try:
        ask()
    except errors.ArenaError as error:
        print(error)
"""
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert printed.count('pip install ".[shark]"') == 2


def test_an_unknown_level_lists_the_known():
    with pytest.raises(ArenaError, match="shark:easy, shark:medium, shark"):
        shark("shark:hard")


@pytest.mark.usefixtures("levels")
@pytest.mark.slow
def test_a_second_process_compiles_nothing_in_loading_or_playing():
    script = """
from numba.core import event
from tests.named import shark
from tests.shark.dealer import play_game
with event.install_recorder("numba:compile") as compiled:
    play_game([shark("shark:medium")] * 4, "cached", most_rounds=2)
print(len(compiled.buffer))
"""
    root = Path(__file__).parents[2]
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True, cwd=root)
    assert done.stdout == "0\n"


@pytest.mark.usefixtures("levels")
@pytest.mark.parametrize("writable", [False, True])
def test_compiling_is_announced_and_needs_no_cache(monkeypatch, tmp_path, writable):
    from arena.core.kernels import compiling

    blocked = tmp_path / "__pycache__"
    blocked.touch()  # no folder can be made under a file, even by root
    monkeypatch.setattr(compiling, "__file__", str(tmp_path / "compiling.py"))
    monkeypatch.setattr("platformdirs.user_cache_dir", lambda name: blocked)
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path if writable else blocked))

    @compiling.entry("i8(i8)")
    def double(number):
        return 2 * number

    said = []
    compiling.compile_entries(lambda: None, "compiling", said.append)
    assert double(21) == 42
    assert len(said) == 1
    assert ("set NUMBA_CACHE_DIR" in said[0]) != writable
    assert any(tmp_path.rglob("*.nbc")) == writable


@pytest.mark.usefixtures("levels")
def test_every_entry_lets_other_threads_run():
    from arena.games.hearts.shark import habits, search

    for function in (habits.observe, habits.fit, search.prepare, search.simulate):
        assert function.targetoptions["nogil"]
