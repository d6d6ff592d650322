"""A token crosses a network only under TLS.

The network is a namespace of the test's own, whose loopback device has a second address that is not loopback's.
"""

import ctypes
import os
import socket
import subprocess
import sys
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from arena.client.connection import Endpoint
from arena.client.trust import split_fingerprint
from arena.core.errors import ArenaError
from tests.course.running import QUICK, STARTER, Ladder, make_roster
from tests.support import PATIENCE, ROOT, Server, arena, meanwhile, need
from tests.web.viewing import Visitor, request

FAR = "192.0.2.1"
PLAY = ("--name", "red", "--against", "duck", "--games", 1)
_NETWORK = 0x40000000


@pytest.fixture
def network():
    if sys.platform != "linux" or os.getuid():
        pytest.skip("this needs root on Linux, for a network of its own")
    need("ip")
    libc = ctypes.CDLL(None)
    with open("/proc/thread-self/ns/net") as usual:  # noqa: PTH123
        if libc.unshare(_NETWORK):
            pytest.skip("this container allows no network namespace")
        try:
            subprocess.run(
                ["ip", "-batch", "-"], input=f"link set lo up\naddr add {FAR}/32 dev lo\n".encode(), check=True
            )
            yield
        finally:
            assert libc.setns(usual.fileno(), _NETWORK) == 0


def last_line(port, opening, waits=False):
    """Of the greeting and its answer, for a bare socket from another machine."""
    with socket.create_connection((FAR, port), PATIENCE) as sock, sock.makefile() as lines:
        assert not waits or lines.readline() == "ARENA 1\n"
        sock.sendall(f"{opening}\n".encode())
        return next(line for line in lines if not line.startswith("ARENA"))


def with_another_fingerprint(address):
    return address[:-1] + ("1" if address.endswith("0") else "0")


@pytest.mark.slow
def test_a_server_with_a_roster_makes_and_keeps_a_certificate_which_clients_pin(network, tmp_path):
    token = make_roster(tmp_path / "arena.db", "red")["red"]
    with Server(tmp_path, "--host", FAR) as server:
        address = server.address
        assert "game 1:" in arena("connect", "fox", address, *PLAY, "--token", token).stderr
        script = "from arena.client import run; from arena.games.hearts.house import Duck\n"
        script += f"run(Duck, {address!r}, name='red', against='duck', games=1)"
        subprocess.run([sys.executable, "-c", script], env=os.environ | {"ARENA_TOKEN": token}, check=True)
        deals = arena("belote", "--generate", 1).stdout
        assert arena("belote", "--server", address, "--token", token, input=deals).stdout
        assert "impostor" in arena("connect", "fox", with_another_fingerprint(address), *PLAY, status=2).stderr
        assert last_line(server.port, f"HELLO red token={token}").startswith("BYE tls")
    arena("backup", restored := tmp_path / "restored.db", "--db", server.db)
    with Server(tmp_path, "--host", FAR, "--db", restored) as again:
        assert split_fingerprint(again.address)[1] == split_fingerprint(address)[1] is not None


@pytest.mark.slow
def test_a_plain_server_that_gains_a_roster_takes_tokens_only_from_its_own_machine(network, tmp_path):
    with Server(tmp_path, "--host", "0.0.0.0", "--web-host", "0.0.0.0", "--play", web=True) as server:
        assert last_line(server.port, "HELLO red token=unused").startswith("WELCOME")
        token = make_roster(server.db, "red")["red"]
        for opening in (f"HELLO red token={token}", f"BELOTE token={token}"):
            assert last_line(server.port, opening).startswith("BYE tls this server has no TLS")
        with Visitor(server.url.replace("127.0.0.1", FAR), f"red token={token}") as visitor:
            assert visitor.wait_for("BYE").startswith("BYE tls")
        server.connect(f"red token={token}")


@pytest.mark.slow
def test_a_trusted_room_takes_bare_sockets_beside_tls(network, tmp_path):
    token = make_roster(tmp_path / "arena.db", "red")["red"]
    with Server(tmp_path, "--host", FAR, "--allow-plain") as server:
        for waits in (False, True):
            assert last_line(server.port, f"HELLO red against=duck token={token}", waits).startswith("WELCOME")
        assert "game " in arena("connect", "fox", server.address, *PLAY, "--token", token).stderr


@pytest.mark.slow
@pytest.mark.parametrize("given", [True, False], ids=["given", "in the environment"])
@pytest.mark.parametrize("client", ["connect", "play", "belote", "submit", "sample"])
def test_no_client_sends_a_token_in_the_clear(network, client, given):
    def overhear():
        with closing(listener.accept()[0]) as sock:
            return sock.recv(4096)

    with socket.create_server((FAR, 0)) as listener:
        heard, address = meanwhile(overhear), f"{FAR}:{listener.getsockname()[1]}"
        words = {
            "connect": ["-m", "arena", "connect", "fox", address],
            "play": ["-m", "arena", "play", "--server", address],
            "belote": ["-m", "arena", "belote", "--server", address],
            "submit": ["-m", "arena", "submit", ROOT / "bots/python/bot.py", f"http://{address}/"],
            "sample": [ROOT / "bots/belote/client.py", address],
        }[client] + ["--token", "arena_hush"] * (given and client != "sample")
        env = os.environ | {"ARENA_TOKEN": "arena_hush"}
        done = subprocess.run([sys.executable, *words], env=env, input="", capture_output=True, text=True)
        assert b"hush" not in heard.result(PATIENCE) and done.returncode and "no TLS" in done.stderr


@pytest.mark.slow
def test_a_ladder_beyond_loopback_speaks_tls_to_submit_and_to_a_browser(network, boxed, tmp_path):
    from playwright.sync_api import expect

    from tests.web.browsing import chromium

    (bot := tmp_path / "bot.py").write_text(STARTER)
    with Ladder(tmp_path, QUICK, "--web-host", FAR, names=["ann"]) as ladder:
        token, (bare, fingerprint) = ("--token", ladder.tokens["ann"]), split_fingerprint(ladder.url)
        assert bare.startswith(f"https://{FAR}:") and fingerprint
        assert "impostor" in arena("submit", bot, with_another_fingerprint(ladder.url), *token, status=2).stderr
        assert "#sha256=" in arena("submit", bot, bare, *token, status=2).stderr
        assert "begins with https://" in request(bare.replace("https", "http"), "api/arena").text
        assert "accepted: ann:v1" in arena("submit", bot, ladder.url, *token).stdout
        arena("submit", bot, ladder.url.removeprefix("https://"), *token)
        with chromium() as browser:
            page = browser.new_page(ignore_https_errors=True, viewport={"width": 360, "height": 640})
            page.goto(ladder.url)
            expect(page.locator(".command code").first).to_contain_text(ladder.url)
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.slow
def test_a_ladder_behind_a_named_proxy_takes_tokens_only_through_it(network, boxed, tmp_path):
    with Ladder(tmp_path, QUICK, "--web-host", FAR, "--origin", "https://arena.example.org", names=["ann"]) as ladder:
        assert urlsplit(ladder.url).scheme == "http" and request(ladder.url, "api/arena").status == 200
        proxied = {"X-Forwarded-For": "192.0.2.9"}
        ways = [{}, proxied | {"X-Forwarded-Proto": "http"}, proxied, proxied | {"X-Forwarded-Proto": "https"}]
        assert [ladder.request("ann", "me", headers=headers).status for headers in ways] == [403, 403, 200, 200]


def test_a_fingerprint_may_be_typed_as_a_browser_shows_it():
    plain = "ab" * 32
    assert Endpoint.parse(f"[::1]:7#SHA256={':'.join(['AB'] * 32)}") == Endpoint("::1", 7, True, plain)
    assert split_fingerprint("https://host/#/me") == ("https://host/#/me", None)
    assert Endpoint.parse(f" host:7#sha256={plain} ") == Endpoint("host", 7, True, plain)
    with pytest.raises(ArenaError, match="arena submit"):
        Endpoint.parse(f"https://host:7/#sha256={plain}")
    with pytest.raises(ArenaError, match="copy all of it"):
        Endpoint.parse(f"host:7#sha256={plain[:-1]}")
