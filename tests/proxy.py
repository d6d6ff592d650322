"""A loopback proxy that splits, delays and cuts streams."""

import socket
import threading
import time
from contextlib import suppress
from itertools import count
from random import Random


class Proxy:
    def __init__(self, port, seed=0, split=0.1, delay=0.01, cut=0.01):
        """The last three are the chances for each read. No cut comes before the client has its WELCOME."""
        self.cuts = 0
        self._first_bytes, self._silenced = {}, set()
        self._target, self._seed, self._chances = port, seed, (split, delay, cut)
        self._listener = socket.create_server(("127.0.0.1", 0), backlog=1024)
        self.port = self._listener.getsockname()[1]
        self.address = f"127.0.0.1:{self.port}"
        threading.Thread(target=self._accept, daemon=True).start()

    def go_silent(self, start=b""):
        """Each open connection whose client began with `start` drops all bytes from now on, and neither end is told."""
        self._silenced |= {number for number, first in list(self._first_bytes.items()) if first.startswith(start)}

    def _accept(self):
        with suppress(OSError):
            for number in count():
                client, _ = self._listener.accept()
                threading.Thread(target=self._join, args=(client, number), daemon=True).start()

    def _join(self, client, number):
        with suppress(OSError), client, socket.create_connection(("127.0.0.1", self._target)) as server:
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            other = threading.Thread(target=self._carry, args=(client, server, number, ">"), daemon=True)
            other.start()
            self._carry(server, client, number, "<")
            other.join()

    def _carry(self, source, sink, number, way):
        random, (split, delay, cut) = Random(f"{self._seed}/{number}{way}"), self._chances
        with suppress(OSError):
            for reads in count():
                data = source.recv(65536)
                self._first_bytes.setdefault(number, data)
                if number in self._silenced:
                    if data:
                        continue
                    return
                if not data:
                    sink.shutdown(socket.SHUT_WR)
                    return
                if random.random() < delay:
                    time.sleep(random.random() * 0.02)
                if reads > 2 and random.random() < cut:
                    sink.sendall(data[: random.randrange(len(data))])
                    self.cuts += 1
                    break
                at = random.randrange(len(data)) if random.random() < split else 0
                for piece in filter(None, (data[:at], data[at:])):
                    sink.sendall(piece)
        for end in (source, sink):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
