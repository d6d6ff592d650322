"""Connections that split, delay and cut what passes. It does what `Proxy` does, at half the cost of its threads."""

import socket
import time
from contextlib import suppress
from itertools import count
from random import Random

from arena.client.connection import Endpoint, UnavailableError
from tests.websocket_client import FramedSocket

SPLIT, DELAY, CUT = 0.1, 0.01, 0.004
"""The chances for each write. The last two are for each read, too."""


class BadSocket:
    """No cut comes before the client has its WELCOME. Any other call goes to the socket beneath."""

    def __init__(self, sock, random, on_cut):
        self._socket, self._random, self._on_cut = sock, random, on_cut
        self._reads, self._is_cut = 0, False

    def sendall(self, data):
        data = self._what_passes(data)
        at = self._random.randrange(len(data)) if data and self._random.random() < SPLIT else 0
        for piece in filter(None, (data[:at], data[at:])):
            self._socket.sendall(piece)
        self._end_if_cut()

    def recv(self, size):
        data = b"" if self._is_cut else self._what_passes(self._socket.recv(size))
        self._reads += 1
        self._end_if_cut()
        return data

    def _what_passes(self, data):
        if self._random.random() < DELAY:
            time.sleep(self._random.random() * 0.02)
        if data and self._reads > 2 and self._random.random() < CUT:
            self._is_cut = True
            self._on_cut()
            return data[: self._random.randrange(len(data))]
        return data

    def _end_if_cut(self):
        if self._is_cut:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def __getattr__(self, name):
        return getattr(self._socket, name)


class BadEndpoint:
    """Stands in for the `Endpoint` of a port on loopback. With `framed`, that is the viewer's, for its WebSocket."""

    tls = False

    def __init__(self, port, seed, framed=False):
        self.framed, self.cuts = framed, 0
        self._endpoint, self._seed, self._numbers = Endpoint("127.0.0.1", port), seed, count()

    def connect(self):
        sock = BadSocket(self._endpoint.connect(), Random(f"{self._seed}/{next(self._numbers)}"), self._count_cut)
        try:
            return FramedSocket(sock, str(self._endpoint)) if self.framed else sock
        except OSError as error:
            sock.close()
            raise UnavailableError(str(error)) from error

    def token_for(self, sock, given):
        return given

    def _count_cut(self):
        self.cuts += 1
