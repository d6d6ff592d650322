"""Asking a real viewer, as a page or a curious bot would."""

import json
import socket
import subprocess
from contextlib import contextmanager
from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import quote, urlsplit

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.support import ARENA, PATIENCE, Client, first_legal

STDERR_MARK = "whispered-on-stderr"
MARKUP = "<b>bold</b>"


class Answer(NamedTuple):
    status: int
    headers: dict
    text: str

    @property
    def json(self):
        return json.loads(self.text)


def request(url, path, method="GET", headers=None):
    connection = HTTPConnection(urlsplit(url).netloc, timeout=PATIENCE)
    try:
        connection.request(method, f"/{path}", headers=headers or {})
        response = connection.getresponse()
        return Answer(response.status, dict(response.getheaders()), response.read().decode())
    finally:
        connection.close()


def api(url, path):
    answer = request(url, f"api/{path}")
    assert answer.status == 200, answer
    return answer.json


def every_answer(url, games, names):
    """The text of every route, for these games and bots."""
    paths = ["arena", "games", "standings", "history", "rivals", "final", "final?after=1"]
    paths += [f"games/{game}" for game in games]
    for name in map(quote, names):
        paths += [f"bots/{name}", f"bots/{name}/faults", f"games?bot={name}"]
    return {path: request(url, f"api/{path}").text for path in paths}


class Stream:
    """A spectator that keeps all that it is sent."""

    def __init__(self, url, query=""):
        self._connection = HTTPConnection(urlsplit(url).netloc, timeout=PATIENCE)
        self._connection.request("GET", f"/api/events{query}")
        self.response = self._connection.getresponse()
        self.heard = []

    def wait_for(self, name, condition=lambda data: True):
        event = None
        while True:
            line = self.response.readline().decode()
            assert line, "the stream ended"
            self.heard.append(line)
            field, _, value = line.strip().partition(": ")
            if field == "event":
                event = value
            elif field == "data" and event == name and condition(data := json.loads(value)):
                return data

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.response.close()
        self._connection.close()


class Visitor(Client):
    """A client on the viewer's WebSocket."""

    def __init__(self, url, hello=None, headers=None, **options):
        address = f"ws{url.removeprefix('http')}ws"
        self._opened = connect(address, additional_headers=headers, proxy=None, open_timeout=PATIENCE, **options)
        self.socket = self._opened.__enter__()
        self.lines = []
        if hello:
            self.send(f"HELLO {hello}")

    def send(self, line):
        self.socket.send(line)

    def read(self):
        try:
            self.lines.append(self.socket.recv(PATIENCE))
        except ConnectionClosed:
            return ""
        return self.lines[-1]

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._opened.__exit__(*error)


def deaf_spectator(url):
    """It asks for far more than its buffers hold, and reads none of it."""
    place = urlsplit(url)
    sock = socket.socket()
    sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    sock.connect((place.hostname, place.port))
    sock.sendall(f"GET /table.css HTTP/1.1\r\nHost: {place.netloc}\r\n\r\n".encode() * 90)
    return sock


@contextmanager
def watching(db, *flags):
    """The URL of `arena watch`, which must stop cleanly and have had nothing to complain of."""
    command = [*ARENA, "watch", "--db", str(db), *(flags or ["--web-port", "0"])]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            first = process.stdout.readline()
            assert first.startswith("watch at http://127.0.0.1:"), process.stderr.read()
            yield first.split()[-1]
        finally:
            process.terminate()
        assert process.communicate(timeout=PATIENCE) == ("", "")


def play_cards(client, count):
    for _ in range(count):
        client.send(first_legal(client.prompt()))
