"""The standings name an entry that is a house bot in disguise."""

import pytest

from tests.projects import write
from tests.support import arena
from tests.web.viewing import watching


@pytest.mark.slow
def test_the_row_of_a_house_bot_in_disguise(page, tmp_path):
    write({"sly.py": "from arena.games.hearts.fox import Fox\nclass Mine(Fox): pass"}, tmp_path)
    (tmp_path / "c.toml").write_text('games = 4\nmove_ms = 2000\nsandbox = "off"\n[bots]\nsly = "sly.py"\nown = "fox"')
    arena("contest", "c.toml", cwd=tmp_path)
    with watching(tmp_path / "arena.db") as url:
        page.goto(url)
        remarked = page.locator("table.standings tr", has_text="plays as the house bot fox")
        assert "sly" in remarked.inner_text()
        page.goto("about:blank")
