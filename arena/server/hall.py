"""The hall admits each `HELLO`, and passes every change of a session to the register and to the session's room."""

from arena.protocol.requests import Hello, PeerError
from arena.server.against import HouseTables
from arena.server.lobby import Lobby
from arena.server.log import Log
from arena.server.private import PrivateTables
from arena.server.register import Register
from arena.server.session import Session
from arena.server.settings import Settings
from arena.server.sockets import PER_ADDRESS, is_loopback
from arena.server.tables import Tables
from arena.store import roster
from arena.store.database import Database, StoreError
from arena.store.runs import Run
from arena.table.hub import Hub
from arena.table.peer import Peer


class Hall:
    def __init__(
        self, hub: Hub, settings: Settings, writer: Database, reader: Database, run: Run, capacity: int, log: Log
    ) -> None:
        self.register = Register(hub)
        self.tables = Tables(hub, settings, writer, run, log, self._free, self._reopen)
        self.lobby = Lobby(hub, settings, self.tables)
        self._private = PrivateTables(hub, self.tables)
        self._house = HouseTables(hub, self.tables)
        self._hub, self._settings, self._reader, self._capacity, self._log = hub, settings, reader, capacity, log

    def check_token(self, name: str | None, token: str | None) -> None:
        try:
            admitted = roster.admits(self._reader, name, token)
        except StoreError:
            raise PeerError("busy", "the server cannot read its roster just now; try again in a moment") from None
        if not admitted:
            whose = "its own" if name else "a"
            raise PeerError("token", f"this server has a roster; give a listed name {whose} token=, from the organiser")

    def enter(self, hello: Hello, peer: Peer, host: str) -> None:
        """Welcome a bot, or raise `PeerError` with its `BYE`."""
        if hello.resume is not None:
            session = self.register.find(hello.name, hello.resume)
            self._log(f"{session.name} resumed from {host}")
            session.welcome(peer)
            return
        self.check_token(hello.name, hello.token)
        crowded = self.register.active_by_host[host] >= PER_ADDRESS and not is_loopback(host)
        if crowded or len(self.register.active) >= self._capacity:  # dropped bots hold seats without connections
            raise PeerError("busy", "every place is taken; try again in a minute")
        if hello.table:
            self._private.check(hello)
        self._house.check(hello)
        rated = not (hello.table or hello.against or self._settings.seed is not None)
        clock = self._settings.clock(None if rated else hello.ms)
        wish = f"table {hello.table}" if hello.table else ", ".join(hello.against) or "the open lobby"
        self._log(f"{hello.name} connected from {host}, for {wish}")
        Session(hello, clock, host, self._hub.now, self._update).welcome(peer)

    def waiting(self) -> list[str]:
        """The names in the open lobby, the longest waiting first."""
        return [session.name for session in self.lobby.waiting]

    def _update(self, session: Session) -> None:
        if session.peer is None and session in self.register.active and (session.table is None or not session.farewell):
            self._log(f"{session.name} left ({session.farewell[0]})" if session.farewell else f"{session.name} dropped")
        self.register.update(session)
        hello = session.hello
        (self._private if hello.table else self._house if hello.against else self.lobby).update(session)

    def _free(self, sessions: list[Session]) -> None:
        for session in sessions:
            try:
                self.check_token(session.name, session.hello.token)
            except PeerError as error:
                if error.code == "token":  # revoked since it was admitted
                    session.part(error.code, error.text)
        for session in sessions:
            self._update(session)

    def _reopen(self) -> None:
        for session in self.register:
            if session.ready:
                self._update(session)
