import csv
import io
import json
import os
from dataclasses import replace

import pytest

from arena.core.errors import ArenaError, CheckError
from arena.results.records.export import to_json, to_line
from arena.results.records.game import Forfeit
from arena.results.records.reading import from_line, read_export
from arena.results.records.summary import summarise
from arena.results.store.database import Database
from arena.results.store.games import add_games, all_games
from arena.results.store.runs import start_run
from tests.games import SECRET, house_game
from tests.named import BELOTE
from tests.support import ARENA, arena, exported, posix_only


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    path = tmp_path_factory.mktemp("records") / "odd name?#%.db".replace("?", "" if os.name == "nt" else "?")
    with Database(path, "write") as database:
        start_run(database, "serve", SECRET, {})
        add_games(database, [first := house_game(1), house_game(2), first])
    return path


def test_a_game_survives_the_database_and_an_export_and_is_stored_once(db):
    with Database(db) as database:
        games = list(all_games(database))
    assert [game.id for game in games] == [1, 2]
    assert [record.actions for record in games[0].rounds] == [record.actions for record in house_game(1).rounds]
    assert [from_line(to_line(game))[0] for game in games] == games


def test_the_export_has_the_contracts_keys_and_no_secret(db):
    game = exported(db)[0]
    assert (game["format"], game["id"], game["faults"]) == (1, 1, [])
    assert [len(game[key]) for key in ("players", "scores", "places")] == [4, 4, 4]
    assert [len(hand) for hand in game["rounds"][0]["hands"]] == [13] * 4
    assert len(game["rounds"][0]["plays"]) == 52
    assert [sum(record["points"][seat] for record in game["rounds"]) for seat in range(4)] == game["scores"]
    assert SECRET.hex() not in json.dumps(game)


def test_csv_has_a_row_for_each_seat(db):
    rows = list(csv.DictReader(io.StringIO(arena("export", "--db", db, "--csv").stdout)))
    assert [(row["game"], row["seat"]) for row in rows] == [(game, seat) for game in "12" for seat in "0123"]
    assert [int(row["score"]) for row in rows[:4]] == list(house_game(1).scores)


def test_show_takes_an_id_or_a_file_as_powershell_saves_it(db, tmp_path):
    saved = tmp_path / "game.json"
    saved.write_text(arena("export", "--db", db, "--game", 2).stdout, encoding="utf-16")
    shown = arena("show", 2, "--db", db, "--round", 3).stdout
    assert shown == arena("show", saved, "--round", 3).stdout
    assert "Round 3" in shown and "Round 1" not in shown and "\x1b" not in shown
    assert "games go up to 2" in arena("show", 9, "--db", db, status=2).stderr
    assert "has no round 40" in arena("show", saved, "--round", 40, status=2).stderr


@pytest.mark.parametrize("padding", ["", " "])
def test_an_export_is_read_wherever_its_characters_fall(tmp_path, padding):
    game = to_json(house_game()) | {"players": ["Иван", "b", "c", "d"]}
    text = padding + json.dumps({"note": "я" * 5000} | game, ensure_ascii=False)
    (saved := tmp_path / "game.json").write_text(text, encoding="utf-8-sig")
    assert [game.players[0] for game, _ in read_export(saved)] == ["Иван"]


@pytest.mark.parametrize(
    ("change", "error"),
    [
        (lambda game: game["rounds"][0].update(plays=["\ud800"] * 52), "'plays' must be 52 cards"),
        (lambda game: game["seats"][0].update({"\ud800": 1}), "game 1: .* export it again"),
    ],
)
def test_half_of_a_surrogate_pair_is_refused(change, error):
    change(game := to_json(house_game()))
    with pytest.raises(CheckError, match=error):
        from_line(json.dumps(game))


def test_a_bid_after_one_that_takes_is_refused():
    game = to_json(house_game(rules=BELOTE))
    taken = next(each for each in game["rounds"] if each["taker"] is not None and len(each["bids"]) < 8)
    taken.update(bids=[*taken["bids"], "pass"], bid_micros=[*taken["bid_micros"], 0])
    with pytest.raises(CheckError, match="'bids' must be"):
        from_line(json.dumps(game))


@posix_only
def test_suits_are_in_colour_on_a_terminal(db):
    import pty
    import subprocess

    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": "", "PYTHONUTF8": "1"}
    with subprocess.Popen([*ARENA, "show", "1", "--db", db, "--round", "1"], stdout=theirs, env=environment):
        shown = b""
        while b"after round" not in shown:
            shown += os.read(ours, 65536)
    os.close(ours)
    os.close(theirs)
    assert "\x1b[31mA♥" in shown.decode()


@pytest.mark.slow
def test_review_names_the_costliest_decisions(db):
    shown = arena("show", 1, "--db", db, "--review", "random", "--round", 1).stdout
    assert "shark prefers" in shown and "±" in shown and "hand" in shown


def test_a_forfeit_is_charged_26_for_each_round_not_finished():
    game = replace(house_game(), forfeits=[Forfeit(1, 3, 5, "quit")])
    finished = sum(record.points[1] for record in game.rounds[:2])
    assert summarise(game)[1].charged == finished + 26 * (len(game.rounds) - 2)
    assert summarise(game)[0].charged == game.scores[0]


@pytest.mark.parametrize(
    "change", [{"players": ["a"]}, {"scores": [1, 2, 3, "4"]}, {"rounds": []}, {"id": -1}, {"players": ["\x1b[2J"] * 4}]
)
def test_a_damaged_export_names_the_key(change):
    with pytest.raises(CheckError, match=next(iter(change))):
        from_line(json.dumps(to_json(house_game()) | change))


def test_an_export_from_a_newer_release():
    with pytest.raises(ArenaError, match="newer release"):
        from_line('{"format": 3}')
