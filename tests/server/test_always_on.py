"""A server that stays up: kicks, guests, restarts, health and certificates."""

import shutil
import socket
import ssl
import subprocess
from contextlib import closing

import pytest
from prometheus_client.parser import text_string_to_metric_families

from arena.client.connection import Endpoint
from arena.core.errors import ArenaError
from arena.results.store import sanctions
from arena.results.store.database import Database
from arena.results.store.games import game_ids
from arena.server.net.sockets import given_tls
from tests import rosters
from tests.bots import write_bot
from tests.fake_time import World
from tests.faults.test_server import locked
from tests.support import Server, arena, exported, meanwhile, need, posix_only, run_here, until
from tests.web.viewing import api, request


def test_a_kick_a_ban_and_a_hidden_name(serve):
    server = serve("--fill-after", 0, "--move-ms", 0, web=True)

    def kick(*words):
        return run_here("kick", *words, "--db", server.db)

    def ranked():
        return "rude" in run_here("standings", "--csv", "--db", server.db)[1].lower()

    def shown():
        return "rude" in [row["name"] for row in api(server.url, "standings")["standings"]]

    playing, bystander = server.connect("rude"), server.connect("polite against=duck games=1")
    playing.prompt()
    queued = server.connect("RUDE")
    assert kick("Rude") == (0, "kicked Rude: 2 connections\n")
    assert [client.wait_for("BYE").split()[1] for client in (playing, queued)] == ["kicked"] * 2
    assert not queued.said("GAME") and bystander.play_to("BYE") == "BYE done"
    assert [forfeit["reason"] for game in exported(server.db) for forfeit in game["forfeits"]] == ["expelled"]
    assert kick("rude")[0] == 2 and ranked() and until(shown)

    again = server.connect("rude table=t")
    assert kick("rude", "--ban", "--hide")[0] == 0 and again.wait_for("BYE").startswith("BYE kicked")
    for hello, code in [("HELLO rUde", "banned"), (f"HELLO rude resume={again.key}", "resume")]:
        (client := server.connect()).send(hello)
        assert client.read().split()[:2] == ["BYE", code]
    assert kick("--list") == (0, "name,banned,hidden\nrude,1,1\n") and not ranked() and until(lambda: not shown())
    assert [kick("rude", flag)[0] for flag in ("--unban", "--unban", "--unhide")] == [0, 2, 0]
    assert server.connect("rude table=t") and ranked() and kick("--list")[1] == "name,banned,hidden\n"

    assert "turn away everyone" in arena("roster", "add", "red", "--db", server.db).stderr
    assert not arena("roster", "add", "blue", "--db", server.db).stderr
    server.stop()
    assert [kick("rude", *flags)[0] for flags in ([], ["--ban"])] == [2, 0]
    assert run_here("verify", server.db)[0] == 0


def test_the_limit_on_sanctions(tmp_path, monkeypatch):
    monkeypatch.setattr(sanctions, "MOST_SANCTIONS", 2)
    with Database(tmp_path / "a.db", "write") as database:
        for name in "abb":
            sanctions.set_sanction(database, sanctions.Sanction(name, banned=True))
        with pytest.raises(ArenaError, match="at most 2"):
            sanctions.set_sanction(database, sanctions.Sanction("c", hidden=True))


@pytest.mark.parametrize(
    ("hello", "guests", "answer"),
    [
        ("visitor against=duck", True, "WELCOME"),
        ("visitor table=t", True, "WELCOME"),
        ("visitor against=duck", False, "BYE token"),
        ("visitor", True, "BYE token the rated lobby"),
        ("RED against=duck", True, "BYE token"),
        ("revoked against=duck", True, "BYE token"),
        ("visitor against=duck token=wrong", True, "BYE token"),
    ],
)
def test_guests(tmp_path, hello, guests, answer):
    with closing(World(tmp_path / "a.db", guests=guests)) as world:
        rosters.issue(world.database, ["red", "revoked"])
        rosters.revoke(world.database, ["revoked"])
        assert world.connect(hello).read()[1].startswith(answer)


@pytest.mark.parametrize("killed", [pytest.param(False, marks=pytest.mark.slow), True])
def test_an_abandoned_games_id_is_never_given_again(tmp_path, killed):
    with Server(tmp_path) as server:
        assert " id=1 " in server.connect("a against=duck").wait_for("GAME")
        if killed:
            server.process.kill()
    with Server(tmp_path) as server:
        assert f" id={1001 if killed else 2} " in server.connect("a against=duck").wait_for("GAME")
    if not killed:
        arena("match", "duck", "--games", 1, "--jobs", 1, "--db", server.db)
        assert [game["id"] for game in exported(server.db)] == [3]


@posix_only
def test_an_idle_servers_main_file_has_every_game_and_its_lock_file_is_not_needed(serve, tmp_path):
    server = serve()
    server.connect("a against=duck games=2").play_to("BYE")

    def copied():
        try:
            with Database(shutil.copy(server.db, tmp_path / "copy.db")) as copy:
                return game_ids(copy) == {1, 2}
        except ArenaError:
            return False

    until(copied)
    assert "another arena is writing" in arena("serve", "--port", 0, "--no-web", "--db", server.db, status=2).stderr


@pytest.mark.slow
def test_connect_forever_outlasts_restarts(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    untidy = write_bot(tmp_path, each="assert verb != 'BYE'")
    bot = meanwhile(arena, "connect", untidy, port, "--forever", "--against", "duck", "--name", "red")
    for ending in ("terminate", "kill", None):
        with Server(tmp_path, "--port", port) as server:
            before = server.log.count(" is over")
            until(lambda before=before, server=server: server.log.count(" is over") > before or bot.done())
            if ending:
                getattr(server.process, ending)()
            else:
                arena("kick", "red", "--db", server.db)
                with pytest.raises(AssertionError, match=r"exit 2[^*]*trying again[^*]*\(kicked\)"):
                    bot.result(60)
    assert not any(game["faults"] for game in exported(server.db))


@pytest.mark.slow
def test_connect_forever_counts_its_games_across_restarts(tmp_path):
    with Server(tmp_path) as server:
        bot = meanwhile(arena, "connect", "fox", server.port, "--forever", "--against", "duck", "--games", 60)
        until(lambda: " is over" in server.log)
    with Server(tmp_path, "--port", server.port):
        assert "trying again" in bot.result(100).stderr
    assert len(exported(server.db)) == 60


@pytest.mark.slow
def test_health_and_metrics(serve):
    server = serve(web=True)

    def metrics():
        families = text_string_to_metric_families(request(server.url, "metrics").text)
        return {sample.name: sample.value for family in families for sample in family.samples}

    server.connect("a against=duck games=1").play_to("BYE")
    server.connect("b against=duck ms=600000").prompt()
    assert request(server.url, "healthz")[::2] == (200, "ok\n")
    assert {"arena_healthy": 1, "arena_games_total": 1, "arena_tables": 1, "arena_bots": 1}.items() <= metrics().items()
    with locked(server):
        failed = until(lambda: (answer := request(server.url, "healthz")).status == 503 and answer)
        assert "cannot be stored" in failed.text and "arena.db" not in failed.text and not metrics()["arena_healthy"]
    until(lambda: request(server.url, "healthz").status == 200)


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    """As the usual openssl commands make them: the authority states no key usage."""
    need("openssl")
    folder = tmp_path_factory.mktemp("certificates")
    for name, signer in {"ca": None, "other": None, "leaf": "ca", "sibling": "ca", "self": None}.items():
        command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
        command += f" -subj /CN={name} -keyout {name}.key -out {name}.pem -addext subjectAltName=IP:127.0.0.1"
        command += f" -CA {signer}.pem -CAkey {signer}.key -addext basicConstraints=CA:FALSE" if signer else ""
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return folder


@pytest.mark.parametrize("flags", [0, ssl.VERIFY_X509_STRICT | ssl.VERIFY_X509_PARTIAL_CHAIN], ids=["3.11", "3.13"])
@pytest.mark.parametrize(
    ("served", "trusted", "works"),
    [
        ("leaf", "ca", True),
        ("leaf", "leaf", True),
        ("self", "self", True),
        ("leaf", "other", False),
        ("leaf", "sibling", False),
    ],
)
def test_trust_is_the_same_with_each_pythons_defaults(certificates, monkeypatch, flags, served, trusted, works):
    context, usual = (
        given_tls(certificates / f"{served}.pem", certificates / f"{served}.key").context,
        ssl.create_default_context,
    )

    def with_flags(**options):
        made = usual(**options)
        made.verify_flags = ssl.VERIFY_X509_TRUSTED_FIRST | flags
        return made

    monkeypatch.setattr(ssl, "create_default_context", with_flags)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        accepted = meanwhile(lambda: context.wrap_socket(listener.accept()[0], server_side=True).close())
        endpoint = Endpoint(*listener.getsockname(), str(certificates / f"{trusted}.pem"))
        if works:
            with endpoint.connect():
                accepted.result()
        else:
            with pytest.raises(ArenaError, match="cannot trust"):
                endpoint.connect()
