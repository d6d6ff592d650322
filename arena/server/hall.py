"""The hall admits each `HELLO`, and passes every change of a session to the register and to the session's room."""

from arena.net.peer import Peer
from arena.net.reactor import Reactor
from arena.net.sockets import PER_ADDRESS, is_loopback
from arena.protocol.requests import Hello, PeerError
from arena.server.against import HouseTables
from arena.server.lobby import Lobby
from arena.server.log import Log
from arena.server.private import PrivateTables
from arena.server.register import Register
from arena.server.session import Session
from arena.server.settings import Settings
from arena.server.tables import Tables
from arena.store import roster, sanctions
from arena.store.database import Database, StoreError
from arena.store.runs import Run


class Hall:
    def __init__(
        self,
        reactor: Reactor,
        settings: Settings,
        writer: Database,
        reader: Database,
        run: Run,
        capacity: int,
        log: Log,
    ) -> None:
        self.register = Register(reactor)
        self.tables = Tables(reactor, settings, writer, run, log, self._free, self._reopen)
        self.lobby = Lobby(reactor, settings, self.tables, self._recheck)
        self._private = PrivateTables(reactor, self.tables)
        self._house = HouseTables(reactor, self.tables)
        self._reactor, self._settings, self._reader, self._capacity, self._log = (
            reactor,
            settings,
            reader,
            capacity,
            log,
        )

    def check_access(self, name: str | None, token: str | None, rated: bool = False) -> None:
        """Raise `PeerError` with the `BYE` for a client that may not play. A Belote client has no name."""
        try:
            if name and sanctions.sanction_on(self._reader, name).banned:
                raise PeerError("banned", "this name is banned from this server; ask its organiser")
            if roster.admits(self._reader, name, token):
                return
            is_guest = self._settings.guests and not token and not (name and roster.lists(self._reader, name))
        except StoreError:
            raise PeerError("busy", "the server cannot read its roster just now; try again in a moment") from None
        if not is_guest:
            cure = f"give {'a listed name (--name) and its own' if name else 'a'} token= (--token), from the organiser"
            as_guest = ", or play as a guest, with no token and a name that is not listed" * self._settings.guests
            raise PeerError("token", f"this server has a roster; {cure}{as_guest}")
        if rated:
            raise PeerError("token", "the rated lobby needs a token; a guest asks for against= (--against) or table=")

    def enter(self, hello: Hello, peer: Peer, host: str) -> None:
        """Welcome a bot, or raise `PeerError` with its `BYE`."""
        if hello.resume is not None:
            session = self.register.find(hello.name, hello.resume)
            if session.table is None:  # a game in play may be finished
                self._part_if_refused(session)
            self._log(f"{session.name} resumed from {host}")
            session.welcome(peer)
            return
        self.check_access(hello.name, hello.token, self._is_rated(hello))
        crowded = self.register.active_by_host[host] >= PER_ADDRESS and not is_loopback(host)
        if crowded or len(self.register.active) >= self._capacity:  # dropped bots hold seats without connections
            raise PeerError("busy", "every place is taken; try again in a minute")
        if hello.table:
            self._private.check(hello)
        self._house.check(hello)
        clock = self._settings.clock(None if self._is_rated(hello) else hello.ms)
        wish = f"table {hello.table}" if hello.table else ", ".join(hello.against) or "the open lobby"
        self._log(f"{hello.name} connected from {host}, for {wish}")
        session = Session(hello, clock, host, self._reactor.now, self._update)
        session.welcome(peer)
        if self.lobby.is_queued(session):
            self._log(f"{hello.name} is in the lobby already, so this connection waits its turn; see --games-at-once")

    def kick(self, name: str) -> int:
        """Send away every session of this name, for good, and say how many were connected or seated."""
        sessions = [session for session in self.register if session.name.lower() == name.lower()]
        removed = sum(session in self.register.active and not session.farewell for session in sessions)
        for session in sessions:
            session.kick("kicked", "the organiser has removed you from this server")
        return removed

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
            self._part_if_refused(session)
        for session in sessions:
            self._update(session)

    def _recheck(self, session: Session) -> None:
        if self._part_if_refused(session):
            self._update(session)

    def _part_if_refused(self, session: Session) -> bool:
        """Its token may have been revoked, or a roster made, since it was admitted."""
        try:
            self.check_access(session.name, session.hello.token, self._is_rated(session.hello))
        except PeerError as error:
            if error.code != "busy":
                session.part(error.code, error.text)
        return session.farewell is not None

    def _is_rated(self, hello: Hello) -> bool:
        return not (hello.table or hello.against or self._settings.seed is not None)

    def _reopen(self) -> None:
        for session in self.register:
            if session.ready:
                self._update(session)
