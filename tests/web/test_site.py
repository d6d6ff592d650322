"""What a static site holds, and where it may be written. test_pages.py opens one."""

import pytest

from arena.core.errors import ArenaError
from arena.web import site


def games_in(folder):
    return sorted(int(path.stem.removeprefix("games-")) for path in (folder / "answers").glob("games-*.js"))


def test_a_site_that_cannot_hold_every_game_says_which_it_left_out(contest, tmp_path, monkeypatch):
    assert site.write_site(contest, tmp_path) == (24, [])
    assert games_in(tmp_path) == list(range(1, 25))

    monkeypatch.setattr(site, "MOST_GAMES", 3)
    left_out = ["21 games beyond the 3 that a site holds: 1-20, 22", "3 of the 4 games of the final, which shows 1"]
    assert site.write_site(contest, tmp_path) == (3, left_out)
    assert games_in(tmp_path) == [21, 23, 24]
    assert "21 games beyond" in (tmp_path / "answers" / "arena.js").read_text()


def test_a_folder_of_other_files_is_left_alone(contest, tmp_path):
    (tmp_path / "index.html").write_text("my course")
    with pytest.raises(ArenaError, match="holds other files"):
        site.write_site(contest, tmp_path)
    with pytest.raises(ArenaError, match="is a file"):
        site.write_site(contest, tmp_path / "index.html")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["my course"]
