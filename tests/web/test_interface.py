"""The commands, the headers and the JSON interface."""

import json
import socket

import pytest
import trio

from arena.results.records.export import to_json
from arena.results.records.reading import from_line
from arena.results.records.summary import summarise
from arena.results.stats.standings import Scope, standings
from arena.results.stats.summaries import Summaries
from arena.results.store.database import Database
from arena.web import archive, viewer
from tests.support import arena, until
from tests.web.viewing import MARKUP, Stream, api, request, watching


def ranked(games):
    return [row.to_json() for row in standings(Summaries.of(games), Scope("contest", 1))]


def test_the_front_page_of_a_contest(contest_url, contest_games):
    overview = api(contest_url, "arena")
    assert overview["contest"] == {
        "entrants": 5,
        "left_out": ["broken"],
        "stages": ["heats", "<i>final</i>"],
        "ended": True,
    }
    assert (overview["games"], overview["server"], overview["leaders"]) == (24, None, ranked(contest_games))
    assert [(game["id"], game["scores"]) for game in overview["recent"]] == [
        (game.id, list(game.scores)) for game in contest_games[:-11:-1]
    ]


def test_a_stored_game_is_an_export(contest_url, contest_games):
    assert to_json(from_line(request(contest_url, "api/games/3").text)[0]) == to_json(contest_games[2])


def test_history_and_the_final_are_the_standings_of_fewer_games(contest_url, contest_games):
    history = api(contest_url, "history")
    assert (history["games"], history["stages"]) == ([4, 8, 12, 16, 20, 24], [1, 1, 1, 1, 1, 2])
    for at, count in enumerate(history["games"]):
        ranks = {bot["name"]: bot["ranks"][at] for bot in history["bots"] if bot["ranks"][at]}
        assert ranks == {row["name"]: row["rank"] for row in ranked(contest_games[:count])}
    final = contest_games[20:]
    finalists = sorted(final[0].players, key=str.lower)
    for after, game in enumerate(final):
        expected = {"games": 4, "game": game.id, "finalists": finalists, "standings": ranked(final[:after])}
        assert api(contest_url, f"final?after={after}") == expected
    assert api(contest_url, "final?after=4")["standings"] == ranked(contest_games)


def test_head_to_head_counts_the_games_of_each_pair(contest_url, contest_games):
    rivals = api(contest_url, "rivals")
    row, column = rivals["names"].index("ada"), rivals["names"].index("Clumsy")
    met = [game for game in contest_games if {"ada", "Clumsy"} <= set(game.players)]
    pairs = [[summarise(game)[game.players.index(name)] for name in ("ada", "Clumsy")] for game in met]
    margin = sum(other.charged - own.charged for own, other in pairs) / sum(len(game.rounds) for game in met)
    assert rivals["games"][row][column] == len(met)
    assert rivals["ahead"][row][column] == sum(own.place < other.place for own, other in pairs)
    assert rivals["margins"][row][column] == round(margin, 3) == -rivals["margins"][column][row]


def test_a_bot_has_its_worst_rounds_and_every_fault(contest_url, contest_games):
    own = [(game, game.players.index("Clumsy")) for game in contest_games if "Clumsy" in game.players]
    bot = api(contest_url, "bots/clumsy")
    assert (bot["name"], bot["games"], sum(bot["places"])) == ("Clumsy", len(own), len(own))
    worst = sorted((summarise(game)[seat].worst_points for game, seat in own), reverse=True)
    assert [found["points"] for found in bot["worst_rounds"]] == worst[:8]
    faults = api(contest_url, "bots/clumsy/faults")["faults"]
    assert len(faults) == bot["faults"] + bot["forfeits"] == sum(len(g.faults) + len(g.forfeits) for g, _ in own)
    assert faults[0]["text"].startswith(f"sent '{MARKUP}', but that is not a card")


def test_pages_hold_every_item_once(contest, contest_games, monkeypatch):
    for size in ("GAMES_A_PAGE", "FAULTY_GAMES_A_PAGE", "STANDINGS_A_PAGE"):
        monkeypatch.setattr(archive, size, 2)

    def gather(page, key):
        answer = page(None)
        items = answer[key]
        while answer["next"]:
            answer = page(int(answer["next"].rpartition("=")[2]))
            items = items + answer[key]
        return items

    with Database(contest) as database:
        stored = archive.Archive(database, 1)
        games = gather(lambda before: stored.games("ada", before), "games")
        assert [game["id"] for game in games] == [game.id for game in contest_games[::-1] if "ada" in game.players]
        assert gather(lambda after: stored.standings(None, after), "standings") == ranked(contest_games)
        faults = gather(lambda before: stored.faults("Clumsy", before), "faults")
        assert len(faults) == sum(len(game.faults) + len(game.forfeits) for game in contest_games)


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("api/games/999", 404, "go up to 24"),
        ("api/games/" + "9" * 30, 404, "id is a number"),
        ("api/games/%C2%B2", 404, "id is a number"),
        ("api/games?before=-1", 400, "before= takes a whole number"),
        ("api/events?table=x", 400, "table= takes a whole number"),
        ("api/games?bot=%27%20OR%201", 404, "no bot called '' OR 1'"),
        ("api/bots/nobody/faults", 404, "no bot called 'nobody'"),
        ("api/final?after=5", 404, "only 4 games"),
        ("game/3", 404, "/#/game/ID"),
        ("../viewer.py", 404, "nothing here"),
    ],
)
def test_a_bad_question_is_told_why(contest_url, path, status, words):
    answer = request(contest_url, path)
    assert answer.status == status
    assert words in answer.json["error"]


def test_every_answer_has_the_policy_and_only_reading_is_allowed(contest_url):
    answers = [request(contest_url, path) for path in ("", "app.js", "api/arena", "nothing")]
    answers.append(request(contest_url, "api/games/1", "DELETE"))
    answers.append(request(contest_url, "app.js", headers={"If-None-Match": answers[1].headers["etag"]}))
    answers.append(request(contest_url, "api/events", "HEAD"))
    assert [answer.status for answer in answers] == [200, 200, 200, 404, 405, 304, 200]
    for answer in answers:
        policy = answer.headers["content-security-policy"]
        assert policy.startswith("default-src 'none'; script-src 'self';")
        assert "unsafe" not in policy


@pytest.mark.parametrize(
    ("host", "status"), [("localhost:1", 200), ("[::1]:1", 200), ("rebound.test", 403), ("127.0.0.1.test:1", 403)]
)
def test_on_loopback_a_foreign_name_is_refused(contest_url, host, status):
    assert request(contest_url, "api/arena", headers={"Host": host}).status == status


@pytest.mark.slow
def test_watch_follows_a_database_that_is_being_written(serve):
    server = serve()
    with watching(server.db) as url, Stream(url) as stream:
        assert stream.wait_for("arena")["games"] == 0
        assert api(url, "history") == {"games": [], "ranked": 0, "stages": [], "bots": []}
        assert (api(url, "rivals")["names"], api(url, "final")["game"]) == ([], None)
        scores = server.connect("alice against=duck games=1").play_to("END").split()[1:5]
        game = stream.wait_for("arena", lambda data: data["games"])["recent"][0]
        assert (game["rated"], game["scores"]) == (False, list(map(int, scores)))
        assert until(lambda: api(url, "bots/duck%3A2"))["standing"] is None


@pytest.mark.slow
def test_a_port_in_use_is_an_error_before_any_output(tmp_path, contest):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        for command in (["watch", "--db", contest], ["serve", "--db", tmp_path / "arena.db", "--port", 0]):
            done = arena(*command, "--web-port", port, status=2)
            assert done.stdout == ""
            assert "the port is in use; stop what has it, or choose another --web-port" in done.stderr


def test_the_usual_port_gives_way_if_it_is_in_use(contest, monkeypatch):
    notes = []

    async def look():
        async with viewer.open_viewer(contest, "127.0.0.1", None, notes.append) as url:
            return url, await trio.to_thread.run_sync(request, url, "api/games/1")

    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        monkeypatch.setattr(viewer, "DEFAULT_PORT", port)
        url, answer = trio.run(look)
    assert f":{port}/" not in url
    assert json.loads(answer.text)["id"] == 1
    assert notes == [f"port {port} is in use, so the viewer takes another"]


def test_watch_needs_a_database(tmp_path):
    done = arena("watch", "--db", tmp_path / "none.db", "--port", 0, status=2)
    assert (done.stdout, list(tmp_path.iterdir())) == ("", [])
    assert "there is no database" in done.stderr
