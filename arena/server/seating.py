"""Who sits with whom. A session waits in one of three rooms: a lobby, a private table, or a table of house bots.

Each room is told of every change to its sessions, and starts a table when it can.
"""

from arena.core.interface import Rules
from arena.core.protocol.requests import Hello, PeerError, Wish
from arena.server.access import Access
from arena.server.hints import Hints
from arena.server.house import House, OwnBots
from arena.server.lobby import Lobbies
from arena.server.net.reactor import Reactor
from arena.server.person import PersonSession
from arena.server.private_tables import PrivateTables
from arena.server.session import Caller, Session, State
from arena.server.settings import Settings
from arena.server.tables import Tables


class Seating:
    """Sends each session to the room that its `HELLO` asked for."""

    def __init__(self, reactor: Reactor, settings: Settings, tables: Tables, access: Access, own_bots: OwnBots) -> None:
        self.lobbies = Lobbies(reactor, settings, tables, access)
        self.house = House(reactor, tables, own_bots)
        self.private = PrivateTables(reactor, self.house)
        self._hints = Hints(reactor, tables)

    def check(self, hello: Hello, rules: Rules, caller: Caller) -> None:
        """Raise `PeerError` with the `BYE` for a bot that its room cannot take."""
        if hello.table:
            self.private.check(hello.table, rules)
        elif hello.against:
            self.house.check(hello.against, caller.is_visitor)
        else:
            self.lobbies.check(rules)

    def grant(self, session: Session, wish: Wish) -> None:
        """Or raise `PeerError` with its `ERROR`."""
        if wish.verb == "FILL":
            self.private.gathering(session, "FILL").fill(session, wish.words)
        elif not isinstance(session, PersonSession):
            raise PeerError("syntax", f"{wish.verb} is only for a person's seat; see person= in HELLO")
        elif wish.verb == "HINTS":
            self.private.gathering(session, "HINTS").allow_hints(session, wish.words)
        elif wish.verb == "HINT":
            self._hints.ask(session)
        elif wish.verb == "COVER":
            session.hand_over(wish.words)
        elif wish.verb == "BACK":
            session.come_back()
        else:
            session.get_ready()

    def update(self, session: Session) -> None:
        self.house.update(session)
        if session.hello.table:
            self.private.update(session)
        elif not session.hello.against:
            self.lobbies.update(session)
        elif session.state is State.WAITING and session.is_ready:
            players: list[Session | str] = [session, *session.hello.against]
            shift = session.games % 4
            self.house.start(players[-shift:] + players[:-shift], session.rules)
