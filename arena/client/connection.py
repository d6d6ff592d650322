"""A connection to a server that survives drops, for the reference client and `arena connect`."""

import os
import socket
import ssl
import sys
import threading
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from enum import Enum, auto
from math import inf
from typing import NamedTuple, Self

from arena.client import trust
from arena.core.bots.driver import BotError
from arena.core.errors import ArenaError, CheckError
from arena.core.interface import Rules
from arena.core.protocol import notices
from arena.core.protocol.lines import DEFAULT_PORT, FINGERPRINT_MARK, SERVER_LINE_LIMIT, LineSplitter, parse_notice
from arena.core.registry import GAME_VERBS, PLAIN, PROMPTS
from arena.core.text import printable

CONNECT_SECONDS = 10
RESUME_SECONDS = 60
REFUSED_SECONDS = 5
"""A port that refuses for this long has lost its server, and our place with it."""
CTRL_C_SECONDS = 0.25 if os.name == "nt" else None
"""On Windows, Ctrl-C is noticed only between calls that wait for a socket, so none may last longer than this."""
_ORDERLY_GOODBYES = ("done", "table", "shutdown")
_KEEPALIVE = {"TCP_KEEPIDLE": 30, "TCP_KEEPALIVE": 30, "TCP_KEEPINTVL": 10, "TCP_KEEPCNT": 3}
"""A server whose machine has vanished sends nothing, and by default that is noticed only after two hours."""


class UnavailableError(ArenaError):
    """The server cannot be had just now, and a new connection may succeed later."""


_ERRORS = {
    **dict.fromkeys(("idle", "flood", "slow"), CheckError),
    **dict.fromkeys(("busy", "resume", "abandoned"), UnavailableError),
}
"""By the code of a `BYE`."""


class Endpoint(NamedTuple):
    """A server's address, and how to reach it."""

    host: str
    port: int
    tls: bool | str = False
    """True to trust the system's authorities, or the path of a certificate to trust."""
    fingerprint: str | None = None
    """Of the one certificate to trust, whatever `tls` says."""

    @classmethod
    def parse(cls, text: str, tls: bool | str = False) -> Self:
        """Reads HOST:PORT, HOST, :PORT, PORT or [IPv6]:PORT. A fingerprint may follow."""
        text, fingerprint = trust.split_fingerprint(text)
        if text.lower().startswith(("http://", "https://")):
            cure = "to hand in to a ladder, use `arena submit`; to play on a server, write HOST:PORT"
            raise ArenaError(f"'{printable(text)}' is the address of a page; {cure}")
        host, colon, port = text.rpartition(":")
        if text.endswith("]") or not (colon or text.isdigit()):
            host, port = text, str(DEFAULT_PORT)
        if not (port.isascii() and port.isdigit() and len(port) < 6 and 0 < int(port) < 65536) or "/" in host:
            raise ArenaError(f"'{printable(text)}' is not a server's address; write HOST:PORT, as in 127.0.0.1:2626")
        return cls(host.strip("[]") or "127.0.0.1", int(port), tls or bool(fingerprint), fingerprint)

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def address(self) -> str:
        """As it is given to a client."""
        return f"{self}{FINGERPRINT_MARK}{self.fingerprint}" if self.fingerprint else str(self)

    def token_for(self, sock: socket.socket, given: object) -> object:
        """The token to send on a connection to it: the one that was `given`, or else ARENA_TOKEN if that is safe."""
        token = given or os.environ.get("ARENA_TOKEN") or None
        if not token or trust.is_private(sock):
            return token
        danger = f"the connection to {self} has no TLS, so others could read a token"
        if given:
            sock.close()
            raise ArenaError(f"{danger}, and none was sent; {trust.USE_ITS_ADDRESS}, or else --tls")
        _tell(f"note: {danger}, and ARENA_TOKEN is not sent. If you need one, {trust.USE_ITS_ADDRESS}")
        return None

    def connect(self) -> socket.socket:
        """A blocking socket with `CONNECT_SECONDS` as its time-out."""
        try:
            sock = socket.create_connection((self.host, self.port), CONNECT_SECONDS)
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            sock.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        except (OSError, UnicodeError) as error:
            reason, cure = getattr(error, "strerror", None) or error, "check the address, or start `arena serve`"
            raise UnavailableError(f"cannot reach {self}: {reason}; {cure}") from error
        for option, value in _KEEPALIVE.items():
            with suppress(AttributeError, OSError):  # each system has some of them
                sock.setsockopt(socket.IPPROTO_TCP, getattr(socket, option), value)
        return self._secure(sock) if self.tls else sock

    def _secure(self, sock: socket.socket) -> socket.socket:
        with sock:
            try:
                authority = self.tls if isinstance(self.tls, str) else None
                context = trust.pinning_context() if self.fingerprint else ssl.create_default_context(cafile=authority)
            except OSError as error:
                raise ArenaError(f"cannot read the certificate {self.tls}: {error.strerror}; give a PEM file") from None
            # Python 3.13 added both flags. With the first, a server's own certificate can be trusted. With the second,
            # an authority made by the usual openssl command cannot, since it states no key usage.
            if isinstance(self.tls, str):
                context.verify_flags = (context.verify_flags | ssl.VERIFY_X509_PARTIAL_CHAIN) & ~ssl.VERIFY_X509_STRICT
            try:
                secure = context.wrap_socket(sock, server_hostname=self.host)
            except ssl.SSLCertVerificationError as error:
                cure = f"check the host's name, and {trust.USE_ITS_ADDRESS}, or pass its certificate with --trust"
                raise ArenaError(f"cannot trust {self}: {error.verify_message.rstrip('.')}; {cure}") from None
            except OSError as error:
                cure = "leave TLS off if it has no certificate"
                if self.fingerprint:
                    cure = "ask its organiser to restart it"
                kind = ArenaError if getattr(error, "reason", None) == "WRONG_VERSION_NUMBER" else UnavailableError
                raise kind(f"{self} did not answer in TLS; {cure}") from error
        if self.fingerprint:
            trust.check_fingerprint(secure, self.fingerprint, str(self))
        return secure


class _State(Enum):
    """Where a `Connection` is."""

    GREETING = auto()
    """It has said `HELLO`, and has never been welcomed."""
    WELCOMED = auto()
    RESUMING = auto()
    """From a drop to the next `WELCOME`, however many sockets that takes."""
    CLOSED = auto()


class Connection:
    """Gives each of the server's lines once, as if the connection had never dropped.

    One thread reads `lines`; any thread may `send`.
    """

    def __init__(
        self,
        endpoint: Endpoint,
        name: str,
        fields: Mapping[str, object],
        rules: Rules = PLAIN,
        answers: Collection[str] = (),
    ) -> None:
        self._endpoint, self._name = endpoint, name
        fields = {**fields, **rules.to_field(), "answers": ",".join(rules.prompts_among(answers)) or None}
        _hello(name, {**fields, "token": fields.get("token") or None})  # a bad word is told before any connection
        self._lock = threading.Lock()
        self._state = _State.GREETING
        self._key: str | None = None
        self._game: str | None = None
        self._seen = 0
        """How many of this game's lines have been given out."""
        self._to_skip = 0
        self._turn: str | None = None
        self._answer: str | None = None
        self._quit: str | None = None
        self._socket = endpoint.connect()
        self.send(_hello(name, {**fields, "token": endpoint.token_for(self._socket, fields.get("token"))}))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.leave(crashed=isinstance(error, BotError))
        self._become(_State.CLOSED)
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()

    def leave(self, crashed: bool) -> None:
        self.send("QUIT reason=crash\n" if crashed else "QUIT\n")

    def send(self, line: str) -> None:
        """Send a line. An answer or a `QUIT` is remembered, in case it is lost."""
        words = line.upper().split()
        with self._lock:
            if words[:2] == ["PLAY", self._turn] and self._answer is None:
                self._answer = line
            elif words[:1] == ["QUIT"]:
                self._quit = line
            with suppress(OSError):  # the reader finds the drop and mends it
                self._socket.sendall(line.encode("utf-8", "replace"))

    def lines(self) -> Iterator[str]:
        """The lines from `WELCOME` to `BYE`. After a `BYE` that is not an orderly end, raises its reason."""
        while True:
            for line in self._read():
                verb, words, fields = parse_notice(line)
                if self._is_unseen(verb, words, fields):
                    yield line.replace(notices.REPLAY_MARK, "") + "\n"
                if verb == "BYE" and words[0] != "dropped":
                    if words[0] in _ORDERLY_GOODBYES:
                        return
                    kind = _ERRORS.get(words[0], ArenaError)
                    raise kind(f"{self._endpoint} said goodbye ({printable(words[0])}): {printable(words[1], 600)}")
            if self._state is _State.CLOSED:
                return
            self._resume()

    def _become(self, state: _State) -> None:
        """The one place where the state changes. Only `CLOSED` is final."""
        with self._lock:
            if self._state in (state, _State.CLOSED):
                return
            self._state = state
            if state is _State.WELCOMED:
                self._socket.settimeout(None)  # a table may be long in coming
            elif state is _State.RESUMING:
                self._dropped_at, self._pause = time.monotonic(), 0.0

    def _read(self) -> Iterator[str]:
        splitter = LineSplitter(SERVER_LINE_LIMIT)
        with suppress(OSError):
            while data := self._receive_securely() if self._endpoint.tls else self._receive():
                yield from (line.decode("utf-8", "replace") for line in splitter.feed(data) if line)

    def _receive(self) -> bytes:
        return self._socket.recv(65536) if CTRL_C_SECONDS is None or self._wait_readable() else b""

    def _wait_readable(self) -> bool:
        """False if the connection is closed, or if the socket's time-out passes first."""
        import select

        timeout = self._socket.gettimeout()
        deadline = time.monotonic() + (timeout or inf)
        while self._state is not _State.CLOSED and time.monotonic() < deadline:
            if select.select([self._socket], [], [], CTRL_C_SECONDS or timeout)[0]:
                return True
        return False

    def _receive_securely(self) -> bytes:
        """OpenSSL lets only one thread use a connection at a time, so wait outside the lock and read inside it."""
        sock, timeout = self._socket, self._socket.gettimeout()
        while self._wait_readable():
            with self._lock:
                sock.settimeout(0)
                try:
                    return sock.recv(65536)
                except ssl.SSLWantReadError:
                    continue
                finally:
                    sock.settimeout(timeout)
        return b""

    def _is_unseen(self, verb: str, words: list[str], fields: dict[str, str]) -> bool:
        if verb in PROMPTS:
            if words[:1] != [self._turn]:
                with self._lock:
                    self._turn, self._answer = "".join(words[:1]), None
                return True
            if self._answer:
                self.send(self._answer)
            return False
        if verb == "WELCOME":
            first, self._key = self._state is _State.GREETING, fields.get("resume")
            self._become(_State.WELCOMED)
            return first
        if verb == "GAME":
            if fields.get("id") != self._game or "replay" not in fields:
                self._game, self._seen = fields.get("id"), 0
            self._to_skip = self._seen
        if verb in GAME_VERBS:
            if self._to_skip:
                self._to_skip -= 1
                return False
            self._seen += 1
            return True
        return verb != "ARENA" and "replay" not in fields and (verb, words[:1]) != ("BYE", ["dropped"])

    def _resume(self) -> None:
        if self._key is None:
            cure = "check that this is the port of `arena serve`, and whether it wants TLS"
            raise UnavailableError(f"{self._endpoint} did not welcome us; {cure}")
        self._become(_State.RESUMING)
        self._socket.close()
        while True:
            time.sleep(self._pause)
            self._pause = min(1.0, self._pause * 2 + 0.01)
            waited = time.monotonic() - self._dropped_at
            if waited > RESUME_SECONDS:
                cure = "check the network and connect again"
                raise UnavailableError(f"lost {self._endpoint} for {RESUME_SECONDS} s; {cure}")
            try:
                sock = self._endpoint.connect()
                break
            except ArenaError as error:
                if isinstance(error.__cause__, ConnectionRefusedError) and waited > REFUSED_SECONDS:
                    raise UnavailableError(
                        f"the server at {self._endpoint} has gone; connect again when it is back"
                    ) from None
        with self._lock, suppress(OSError):
            self._socket = sock
            sock.sendall(f"HELLO {self._name} resume={self._key}\n{self._quit or ''}".encode())


def _hello(name: str, fields: Mapping[str, object]) -> str:
    words = [name, *(f"{key}={value}" for key, value in fields.items() if value is not None)]
    if any(len(word.split()) != 1 for word in words):
        raise ArenaError("a name, table, opponent or token cannot be empty or hold a space; check each")
    return f"HELLO {' '.join(words)}\n"


def describe(lines: Iterable[str]) -> Iterator[str]:
    """Pass the lines on, and tell the person at the terminal how it goes."""
    game, players = "", [""]
    for line in lines:
        if line.startswith(("WELCOME", "GAME", "END", "ERROR", "BYE")):
            verb, words, fields = parse_notice(line)
            if verb == "WELCOME":
                _tell(f"connected as {''.join(words[:1])}; waiting for a table")
            elif verb == "GAME":
                game, players = fields.get("id", ""), fields.get("players", "").split(",")
            elif verb == "END":
                _tell(f"game {game}: " + ", ".join(map(" ".join, zip(players, words, strict=False))))
            elif verb == "ERROR" or (verb == "BYE" and words[0] in _ORDERLY_GOODBYES and words[1]):
                _tell(f"the server says: {words[1]}")
        yield line


def _tell(text: str) -> None:
    print(printable(text, 600), file=sys.stderr)
