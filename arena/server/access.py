"""Who may play on a server: its bans, its roster, its guests, and `arena kick`.

A kick reaches a running server through the database, so that whoever may write that may kick.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import trio

from arena.core.errors import ArenaError
from arena.core.protocol.requests import Hello, PeerError
from arena.results.store import roster, sanctions
from arena.results.store.database import Database, StoreError
from arena.server.recorder import Recorder
from arena.server.session import Caller, Goodbye
from arena.server.settings import Settings

POLL_SECONDS = 0.25
ANSWER_SECONDS = 10


class Access:
    """Asks the database each time, so that a ban or a revoked token holds at once."""

    def __init__(self, reader: Database, settings: Settings) -> None:
        self._reader, self._settings = reader, settings

    def check(self, name: str | None, token: str | None, rated: bool = False, is_person: bool = False) -> None:
        """Raise `PeerError` with the `BYE` for a client that may not play. A Belote client has no name."""
        try:
            if name and sanctions.sanction_on(self._reader, name).banned:
                raise PeerError("banned", "this name is banned from this server; ask its organiser")
            if roster.admits(self._reader, name, token):
                return
            is_guest = self._settings.guests and not token and not (name and roster.lists(self._reader, name))
            if is_person and not is_guest:
                raise PeerError("token", self._why_not(str(name), token))
        except StoreError:
            raise PeerError("busy", "the server cannot read its roster just now; try again in a moment") from None
        if not is_guest:
            cure = f"give {'a listed name (--name) and its own' if name else 'a'} token= (--token), from the organiser"
            as_guest = ", or play as a guest, with no token and a name that is not listed" * self._settings.guests
            raise PeerError("token", f"this server has a roster; {cure}{as_guest}")
        if rated:
            raise PeerError("token", "the rated lobby needs a token; a guest asks for against= (--against) or table=")

    def _why_not(self, name: str, token: str | None) -> str:
        """For a person. It tells nothing of the roster that the token, or a guest's try, does not."""
        if token and (holder := roster.holder(self._reader, token)):
            return f"that token is for the name {holder.entrant}; play under that name"
        if token:
            cure = "leave it out to play as a guest" if self._settings.guests else "ask the organiser for another"
            return f"that token is mistyped or revoked; paste it again, or {cure}"
        if self._settings.guests:
            return f"the name {name} is on this server's roster; give its token, or choose another name"
        return "this server seats only those on its roster; give your name there, and your token from the organiser"

    def check_exposure(self, token: str | None, caller: Caller) -> None:
        """With no roster a token means nothing, and is passed over."""
        if not (token and caller.is_exposed):
            return
        with suppress(StoreError):
            if not (self._settings.certificate or roster.in_force(self._reader)):
                return
        if caller.is_visitor:
            cure = "use its port for bots, or its page through a proxy with HTTPS"
            raise PeerError("tls", f"this server takes no token over a plain WebSocket from elsewhere; {cure}")
        cure = "ask its organiser to restart it, which turns TLS on, and for a new token"
        raise PeerError("tls", f"this server has no TLS, and takes no token from another machine; {cure}")

    def refusal(self, hello: Hello) -> Goodbye | None:
        """For a bot that was admitted earlier: its token may have been revoked, or a roster made, since then."""
        try:
            self.check(hello.name, hello.token, self._settings.is_rated(hello), bool(hello.person))
        except PeerError as error:
            if error.code != "busy":
                return error.code, error.text
        return None


def kick(database: Database, name: str) -> int:
    """Ask the server to remove a name, and say how many of its connections there were."""
    kick_id, deadline = sanctions.request_kick(database, name), time.monotonic() + ANSWER_SECONDS
    try:
        while (removed := sanctions.kick_answer(database, kick_id)) is None:
            if time.monotonic() > deadline:
                cure = "check its log, and that it is of this release"
                raise ArenaError(f"the server on {database.path} did not answer in {ANSWER_SECONDS} s; {cure}")
            time.sleep(0.02)
        return removed
    finally:
        sanctions.forget_kick(database, kick_id)


async def obey_kicks(reader: Database, recorder: Recorder, remove: Callable[[str], int]) -> None:
    """The server's side. A request that an interrupted command left behind is obeyed before anyone has connected."""
    seen = 0
    while True:
        with suppress(StoreError):  # the recorder reports a database that cannot be used
            for kick_id, name in sanctions.kicks_after(reader, seen):
                seen = kick_id
                await recorder.write(partial(sanctions.answer_kick, kick_id=kick_id, removed=remove(name)))
        await trio.sleep(POLL_SECONDS)
