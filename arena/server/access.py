"""Who may play on a server: its bans, its roster and its guests."""

from arena.protocol.requests import Hello, PeerError
from arena.server.session import Goodbye
from arena.server.settings import Settings
from arena.store import roster, sanctions
from arena.store.database import Database, StoreError


class Access:
    """Asks the database each time, so that a ban or a revoked token holds at once."""

    def __init__(self, reader: Database, settings: Settings) -> None:
        self._reader, self._settings = reader, settings

    def check(self, name: str | None, token: str | None, rated: bool = False) -> None:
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

    def refusal(self, hello: Hello) -> Goodbye | None:
        """For a bot that was admitted earlier: its token may have been revoked, or a roster made, since then."""
        try:
            self.check(hello.name, hello.token, self._settings.is_rated(hello))
        except PeerError as error:
            if error.code != "busy":
                return error.code, error.text
        return None
