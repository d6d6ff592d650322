"""The wire over `/ws`, from a client that is not our page: who may use it, what it is told, and its limits."""

import re
import socket
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
import trustme
from starlette.datastructures import Headers
from websockets.exceptions import InvalidStatus
from wsproto.connection import Connection, ConnectionType
from wsproto.events import Ping, TextMessage

from arena.core.protocol.lines import parse_notice
from arena.server import acceptor, visitors
from arena.server.net import websocket
from arena.server.session import Caller
from arena.web import reviews
from arena.web.answers import RefusalError
from arena.web.play_policy import PlayPolicy, play_policy
from tests.fake_time import World
from tests.support import Server, arena, exported, until
from tests.web.viewing import Visitor, api, request

CARD = re.compile(r"\b[2-9TJQKA][cdhs]\b")
PROXIED = {"X-Forwarded-For": "192.0.2.7"}
PUBLIC = "https://arena.example.org"


@pytest.fixture(scope="module")
def usual(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("usual"), web=True) as server:
        yield server


def refusal(url, **headers):
    """The status and the text with which `/ws` is refused, or `None`."""
    try:
        with Visitor(url, headers=headers) as visitor:
            assert visitor.read() == "ARENA 1"
    except InvalidStatus as error:
        return f"{error.response.status_code} {error.response.body.decode()}"
    return None


def first_answer(url, hello, **headers):
    with Visitor(url, headers=headers) as visitor:
        visitor.send(hello)
        return visitor.wait_for("WELCOME", "BYE")


@pytest.mark.parametrize("rules", ["standard", "belote"])
def test_a_game_is_the_same_as_over_tcp_and_names_no_card_before_its_seat_may_know_it(serve, rules):
    hello = f"alice against=fox games=1 detail=1 answers=PASS,BID rules={rules}"
    server, other = serve("--seed", "same", web=True), serve("--seed", "same")
    with Visitor(server.url, hello) as visitor:
        visitor.play_to("BYE")
        assert visitor.read() == ""
    client = other.connect(hello)
    client.play_to("BYE")
    assert visitor.lines[2:] == client.lines[2:]

    game, known = exported(server.db)[0], set()
    assert not game["rated"]
    for line in visitor.lines:
        verb, words, fields = parse_notice(line)
        if "round" in fields:
            record = game["rounds"][int(fields["round"]) - 1]
            known = {*(record.get("dealt") or record["hands"])[0], record.get("turned")}
            known |= {card for at, card in enumerate(record["plays"]) if verb == "HAND" and card in words}
            plays = iter(record["plays"])
        elif verb == "CARD":
            known.add(next(plays))
        assert set(CARD.findall(line)) <= known, line
        assert verb != "HAND" or len(words) == len(record["plays"]) // 4


def test_a_message_is_one_line_or_many_in_text_or_bytes_and_a_seat_moves_between_the_ways(usual):
    with Visitor(usual.url) as visitor:
        visitor.socket.send([b"# a comment\r\nHELLO ali", b"ce against=duck\n"])
        key = visitor.wait_for("WELCOME").split()[-1]
        turn = visitor.prompt().split()[1]
        visitor.send("x" * 5000)
        assert "longer than 1024 bytes" in visitor.read()
        client = usual.connect(f"alice {key}")
        assert visitor.read().startswith("BYE replaced")
    assert client.prompt().split()[1] == turn
    client.close()
    with Visitor(usual.url) as visitor:
        visitor.send(f"HELLO alice {key}\nQUIT")
        assert visitor.wait_for("BYE") == "BYE done"
    assert first_answer(usual.url, "BELOTE").startswith("BYE unsupported the referee is not on the WebSocket")


def test_by_default_only_a_browser_on_this_machine_with_no_proxy_may_play(usual):
    port = urlsplit(usual.url).port
    assert refusal(usual.url) is refusal(usual.url, Origin=f"http://127.0.0.1:{port}") is None
    for name in ("Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Proto", "X-Real-IP"):
        assert re.match(
            "403 .*only browsers on its own machine; start it with --play", refusal(usual.url, **{name: "x"})
        )
    for origin in (PUBLIC, "null", "http://127.0.0.1:1", f"http://127.0.0.1.example.org:{port}"):
        assert refusal(usual.url, Origin=origin).startswith("403 "), origin
    assert "a proxy must pass on Upgrade" in request(usual.url, "ws").json["error"]
    assert api(usual.url, "arena")["server"]["play"]["for_anyone"] is False


def test_a_browser_on_another_machine_needs_play():
    headers = Headers({"host": "192.0.2.1:2627", "origin": "http://192.0.2.1:2627", **PROXIED})
    with pytest.raises(RefusalError, match="start it with --play"):
        PlayPolicy().check("192.0.2.9", headers)
    policy = play_policy(True, [])
    policy.check("192.0.2.9", headers)
    assert policy.caller("192.0.2.9", headers) == Caller("192.0.2.9", True, is_exposed=True)


def test_origin_lets_a_proxys_visitors_in_and_tls_keeps_tokens_off_plain_connections(serve, tmp_path):
    trustme.CA().issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(pem := tmp_path / "both.pem")
    plain = "http://plain.example.org:8080"
    flags = ["--origin", "HTTPS://Arena.Example.org:443/", "--origin", plain, "--certificate", pem, "--key", pem]
    server = serve(*flags, "--guests", web=True)
    assert "name it with --origin" in refusal(server.url, Origin="https://other.example.org", **PROXIED)
    token = re.search(r"arena_\w+", arena("roster", "add", "red", "--db", server.db).stdout)[0]
    hello = f"HELLO red against=duck token={token}"
    assert first_answer(server.url, hello).startswith("WELCOME")
    welcome = first_answer(server.url, hello, Origin=PUBLIC, **PROXIED)
    assert welcome.startswith("WELCOME") and until(lambda: "red connected from 192.0.2.7" in server.log)
    for line in (hello, f"HELLO red {welcome.split()[-1]}"):
        assert first_answer(server.url, line, Origin=plain, **PROXIED).startswith("BYE tls")
    assert first_answer(server.url, "HELLO guest against=duck", Origin=plain, **PROXIED).startswith("WELCOME")
    assert first_answer(server.url, "HELLO red against=duck").startswith("BYE token")


def test_nobody_plays_under_no_play(serve):
    server = serve("--no-play", web=True)
    assert api(server.url, "arena")["server"]["play"] is None
    assert "nobody may play here" in refusal(server.url)
    assert request(server.url, "api/games/1/review?seat=0").status == 403


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("serve --origin arena.example.org", "as in https://arena.example.org"),
        ("serve --origin https://*.example.org", "is not a page's address"),
        (f"serve --no-play --origin {PUBLIC}", "cannot go with --no-play"),
        ("serve --no-web --play", "cannot go with --no-web"),
        ("serve" + f" --origin {PUBLIC}" * 9, "at most 8"),
        ("play --web --name me", "--web takes only"),
    ],
)
@pytest.mark.slow
def test_flags_that_cannot_be_met(tmp_path, flags, cause):
    assert cause in arena(*flags.split(), status=2, cwd=tmp_path).stderr
    assert not list(tmp_path.iterdir())


def test_a_review_is_only_of_a_finished_unrated_game_and_for_those_who_may_play(serve):
    server = serve("--fill-after", 0, web=True)
    server.connect("rated games=1").play_to("BYE")
    server.connect("live against=duck").prompt()
    statuses = {"1/review?seat=0": 403, "2/review?seat=0": 404, "1/review?seat=4": 400, "1/review": 400}
    assert {path: request(server.url, f"api/games/{path}").status for path in statuses} == statuses
    for headers in (PROXIED, {"Sec-Fetch-Site": "cross-site"}):
        assert request(server.url, "api/games/2/review?seat=0", headers=headers).status == 403


def test_reviews_wait_in_one_queue_of_limited_length():
    queue = reviews.Reviews(len)
    places = [queue.ask({"id": number}, 0)["ahead"] for number in [*range(reviews.MOST_WAITING), 7]]
    assert places == [*range(40), 7]
    with pytest.raises(RefusalError, match="40 games are waiting"):
        queue.ask({"id": 7}, 1)


class Framed:
    """The client's end of a WebSocket into a `World`."""

    def __init__(self, world, door, hello, host="127.0.0.1"):
        ours, self.socket = socket.socketpair()
        world.ends += [ours, self.socket]
        self.socket.setblocking(False)
        self._world, self._frames, self.events = world, Connection(ConnectionType.CLIENT), []
        door.admit(ours, Caller(host, is_visitor=True))  # the address is only a label: nothing leaves this process
        if not self.said("BYE"):
            self.send(TextMessage(f"HELLO {hello}"))

    def send(self, *events):
        self.socket.sendall(b"".join(map(self._frames.send, events)))
        self._world.reactor.read()

    def said(self, *starts):
        try:
            while data := self.socket.recv(1 << 16):
                self._frames.receive_data(data)
                self.events += self._frames.events()
        except OSError:
            pass
        return [each.data for each in self.events if isinstance(each, TextMessage) and each.data.startswith(starts)]


@pytest.fixture
def world(tmp_path):
    """Its `visit` connects a visitor, with time between them for the visitors' share to recover."""
    with ExitStack() as stack:
        made = World(tmp_path / "a.db")
        stack.callback(made.close)
        sock = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        made.door = acceptor.Acceptor(made.reactor, sock, None, 1000, len, made.handshakes.greet)

        def visit(*arguments):
            made.reactor.advance(websocket.CONNECTION_SECONDS / websocket.SHARE)
            return Framed(made, made.door, *arguments)

        made.visit = visit
        yield made


def test_visitors_have_a_share_of_the_places_and_dropping_does_not_free_one(world):
    def is_seated(host):
        visitor = world.visit("guest against=duck ms=0", host)
        seated = bool(visitor.said("WELCOME"))
        assert seated or visitor.said("BYE busy")
        visitor.socket.close()
        world.reactor.read()
        return seated

    assert [is_seated("192.0.2.1") for _ in range(110)] == [True] * visitors.VISITORS_PER_ADDRESS + [False] * 10
    assert [is_seated("127.0.0.1") for _ in range(110)] == [True] * 100 + [False] * 10
    assert world.connect("bot against=duck").is_asked()


def test_visitors_have_half_of_the_tables_against_shark(world):
    assert [bool(world.visit("guest against=shark").said("WELCOME")) for _ in range(40)] == [True] * 32 + [False] * 8
    assert all(world.connect("bot against=shark").said("WELCOME") for _ in range(32))


def test_once_visitors_have_had_their_share_of_time_they_wait_and_bots_do_not(world):
    crowd = [Framed(world, world.door, "guest against=duck") for _ in range(60)]
    assert 45 < sum(bool(visitor.said("WELCOME")) for visitor in crowd) < 55
    bot = world.connect("bot against=duck games=1")
    world.play_out([bot])
    assert bot.said("END") and not crowd[-1].said("WELCOME")
    world.wait(1)
    assert all(visitor.said("LEAD", "FOLLOW") for visitor in crowd)


@pytest.mark.parametrize(("pings", "goodbyes"), [(990, 0), (1100, 1)])
def test_frames_that_carry_no_line(world, pings, goodbyes):
    visitor = world.visit("guest against=duck")
    for _ in range(pings // 10):
        visitor.said("BYE") or visitor.send(*[Ping()] * 10)
    assert len(visitor.said("BYE dropped")) == goodbyes


@pytest.mark.parametrize(("minutes", "goodbyes"), [(29, 0), (31, 1)])
def test_a_quiet_connection_is_pinged_and_in_the_end_closed(world, minutes, goodbyes):
    visitor = world.visit("guest table=alone")
    for _ in range(3 * minutes):
        world.wait(20)
        visitor.said("BYE")
    assert len(visitor.said("BYE dropped")) == goodbyes
    assert sum(isinstance(event, Ping) for event in visitor.events) > 80


@pytest.mark.parametrize(("seconds", "tables"), [(590, 1), (610, 0)])
def test_an_absent_persons_table_is_freed_when_their_clock_runs_out_and_is_not_played_out(world, seconds, tables):
    world.visit("guest against=fox games=1 ms=600000").socket.close()
    for pause in (seconds, 1):
        world.wait(pause)
    assert (len(world.tables.live), world.tables.counts["games"]) == (tables, 0)


def test_a_game_goes_on_for_a_bot_when_its_visitors_have_left(world):
    visitor, bot = world.visit("guest table=t detail=1"), world.connect("bot table=t")
    visitor.send(TextMessage("FILL duck\nQUIT"))
    world.play_out([bot])
    assert bot.said("END")[0].endswith("forfeits=0")
