"""A server's sessions and tables, on real sockets and a real database, with the clock in the test's hands."""

import select
import socket

from arena.results.store.database import Database
from arena.results.store.games import add_games
from arena.results.store.runs import start_run
from arena.server.access import Access
from arena.server.admission import Handshakes, Sessions
from arena.server.game_end import conclude
from arena.server.net.link import Link
from arena.server.net.reactor import Reactor
from arena.server.recorder import WriteResult
from arena.server.referee import RefereeService
from arena.server.seating import Seating
from arena.server.session import Caller
from arena.server.settings import Settings
from arena.server.tables import Tables
from tests.support import first_legal


class ManualReactor:
    writes = None
    update_timer = Reactor.update_timer

    def __init__(self):
        self.time, self.timers, self.readers = 0.0, {}, {}

    def now(self):
        return self.time

    def add_timer(self, timer):
        self.timers[timer] = None

    def remove_timer(self, timer):
        self.timers.pop(timer, None)

    def watch(self, descriptor, on_readable):
        self.readers[descriptor] = on_readable

    def unwatch(self, descriptor):
        del self.readers[descriptor]

    def spawn(self, task):
        """No task is run. `World.store` does the recorder's work."""

    def give_way(self):
        pass

    def read(self):
        while ready := select.select(list(self.readers), [], [], 0)[0] if self.readers else []:
            for descriptor in ready:
                self.readers.get(descriptor, lambda: None)()

    def advance(self, seconds):
        self.time += seconds
        for timer in list(self.timers):
            if timer in self.timers and timer.wake_at <= self.time:
                timer.wake(self.time)


class Far:
    """The client's end of a connection."""

    def __init__(self, sock):
        self.socket, self.lines, self._partial = sock, [], ""
        sock.setblocking(False)

    def send(self, line):
        try:
            self.socket.sendall(f"{line}\n".encode())
        except OSError:
            return

    def read(self):
        try:
            while data := self.socket.recv(1 << 16):
                *lines, self._partial = (self._partial + data.decode()).split("\n")
                self.lines += lines
        except OSError:
            pass
        return self.lines

    def is_asked(self):
        return self.read()[-1].startswith(("LEAD", "FOLLOW"))

    def answer(self):
        self.send(first_legal(self.said("LEAD", "FOLLOW")[-1]))
        self.lines.append("(answered)")

    def said(self, *starts):
        return [line for line in self.read() if line.startswith(starts)]


class World:
    def __init__(self, db, capacity=1000, **settings):
        self.reactor, self.database, self.ends = ManualReactor(), Database(db, "write"), []
        self.run = start_run(self.database, "serve", b"secret", {})
        self.settings, self.capacity = Settings(db, **settings), capacity
        self.log = []
        self.tables = Tables(self.reactor, self.settings, self.database, self.run, self.log.append)
        self.seat_afresh()

    def seat_afresh(self):
        """With no session, and every room empty."""
        access = Access(self.database, self.settings)
        self.seating = Seating(self.reactor, self.settings, self.tables, access, {})
        self.sessions = Sessions(self.reactor, self.settings, access, self.seating, self.capacity, self.log.append)
        referee = RefereeService(self.reactor, lambda: False)
        self.handshakes = Handshakes(self.reactor, self.sessions, referee, self.log.append, self.settings.log_wire)

    def connect(self, hello=None, host="127.0.0.1"):
        ours, theirs = socket.socketpair()
        self.handshakes.greet(Link(self.reactor, ours), Caller(host))
        self.ends += [ours, theirs]
        far = Far(theirs)
        if hello:
            far.send(f"HELLO {hello}")
            self.reactor.read()
        return far

    def store(self):
        recorder = self.tables.recorder
        while recorder.waiting:
            add_games(self.database, recorder.waiting[:1])
            conclude(WriteResult([recorder.waiting.pop(0)]), self.tables, self.sessions)

    def play_out(self, clients):
        """These answer at once until none is asked. No time passes."""
        while asked := [far for far in clients if far.is_asked()]:
            for far in asked:
                far.answer()
            self.reactor.read()
        self.store()

    def wait(self, seconds):
        self.reactor.read()
        self.reactor.advance(seconds)
        self.store()

    def close(self):
        for end in self.ends:
            end.close()
        self.database.close()
