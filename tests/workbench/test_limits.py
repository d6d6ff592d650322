"""The limits of the commands' flags and of what they print, at each and one past it."""

import importlib
from dataclasses import replace
from functools import wraps

import pytest

from arena.cli import export, review
from arena.core.errors import ArenaError, CheckError
from arena.results.store.database import Database
from arena.results.store.games import add_games
from arena.workbench.variants import variants_of
from tests.games import house_game
from tests.support import run_here


@pytest.mark.parametrize(
    ("command", "flag", "default", "least", "most"),
    [
        ("review a", "games", 40, 1, 10_000),
        ("review a", "costliest", 5, 0, 1000),
        ("grade a", "games", 100, 8, 10_000),
        ("serve", "games-at-once", 1, 1, 1000),
        ("belote --seed 1", "generate", None, 1, 10_000),
    ],
)
def test_a_flag(monkeypatch, command, flag, default, least, most):
    """The command's body is left out, and only notes what it is given."""
    given, module = [], importlib.import_module(f"arena.cli.{command.split()[0]}")
    noting = wraps(module.command)(lambda **values: given.append(values[flag.replace("-", "_")]))
    monkeypatch.setattr(module, "command", noting)
    tries = [[], *([f"--{flag}={value}"] for value in (least, most, least - 1, most + 1))]
    assert [run_here(*command.split(), *words)[0] for words in tries] == [0, 0, 0, 2, 2]
    assert given == [default, least, most]


def test_variants():
    sixty_four = "a " + "{0,1}" * 6
    assert len(variants_of([sixty_four])) == 64
    with pytest.raises(ArenaError, match=r"65 .*64"):
        variants_of([sixty_four, "b"])


def store_games(path, count):
    game = house_game()
    with Database(path, "write") as database:
        add_games(database, [replace(game, info=game.info._replace(id=at, set=at)) for at in range(1, count + 1)])
    return path


@pytest.mark.parametrize("count", [40, 41])
def test_games_that_a_review_reads(tmp_path, monkeypatch, capsys, count):
    def name_them(name, games, *_):
        raise LookupError([game.id for game in games])

    monkeypatch.setattr(review, "reviewer", lambda *_: None)
    monkeypatch.setattr(review, "review", name_them)
    with pytest.raises(LookupError) as read:
        review.command("fox", store_games(tmp_path / "a.db", count))
    assert read.value.args[0] == list(range(count - 39, count + 1))
    assert ("41" in capsys.readouterr().err) == (count > 40)


@pytest.mark.parametrize("count", [50, 51])
def test_damaged_games_that_export_names(tmp_path, count):
    with Database(store_games(tmp_path / "a.db", count), "write") as database:
        database.query("UPDATE games SET moves = x'00'")
    with pytest.raises(CheckError, match="game 50") as caught:
        export.command(db=tmp_path / "a.db")
    assert "game 51" not in str(caught.value) and ("1 more" in str(caught.value)) == (count > 50)
