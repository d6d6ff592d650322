"""A contest that the first release began, and that was killed after a few games.

That release made both files beside this one from `FILES`: the database, and the scores of the same contest undisturbed.
"""

import json
import shutil
from pathlib import Path

from tests.projects import EDITORS_MAIN, PLAYER, RAW, write
from tests.support import arena, exported, posix_only

HERE = Path(__file__).parent
FILES = {
    "c.toml": 'folder = "entries"\ngames = 8\nseed = "v1"\nmove_ms = 5000\n[bots]\nrival = "fox"\nnamed = "kept"\n'
    'told = { command = "python b.py", folder = "kept" }',
    "kept/b.py": f"{RAW}main()",
    "kept/book.db": "",
    "entries/Łódź.py": PLAYER,
    "entries/Иван.py": PLAYER,
    "entries/王.py": PLAYER,
    "entries/unknown.go": "",
    "entries/with-data/bot.py": PLAYER,
    "entries/with-data/bot.toml": 'run = "other.py"',
    "entries/with-data/book.db": "",
    "entries/with-data/empty/": "",
    "entries/wrapped/inner/bot.py": PLAYER,
    "entries/shadowed/main.py": EDITORS_MAIN,
    "entries/shadowed/player.py": PLAYER,
}


@posix_only
def test_it_says_why_it_cannot_go_on_and_its_games_still_open(tmp_path):
    write(FILES, tmp_path)
    db = shutil.copy(HERE / "v1-interrupted.db", tmp_path / "arena.db")
    before = exported(db)
    said = arena("contest", "c.toml", cwd=tmp_path, status=2).stderr
    assert "began under an earlier release" in said and "go on with that release" in said
    assert exported(db) == before
    undisturbed = json.loads((HERE / "v1-undisturbed.json").read_text())
    assert before and all([game["players"], game["scores"]] == undisturbed[game["id"] - 1] for game in before)
