"""Private tables: who has named each, when it starts, and how people come to play another game there."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from math import inf
from unicodedata import normalize

from arena.core.interface import Rules
from arena.core.protocol import notices
from arena.core.protocol.house import SHARK_LEVELS
from arena.core.protocol.requests import PeerError
from arena.server.house import House
from arena.server.net.reactor import Reactor
from arena.server.person import STAND_IN, PersonSession
from arena.server.session import Session, State

RETURN_SECONDS = 10.0
"""How long the next game waits for a bot that dropped without forfeiting, and how long bots wait for people."""
ABSENCE_SECONDS = 120.0
"""A person who has been away for this long gives way to a fifth, unless they came first."""


class PrivateTables:
    """The first four that name a table, or fewer with house bots, play at it until one of them leaves."""

    def __init__(self, reactor: Reactor, house: House) -> None:
        self.by_name: dict[str | None, PrivateTable] = {}
        self._reactor, self._house = reactor, house

    def check(self, name: str | None, rules: Rules) -> None:
        """The first to name a table has chosen its rules."""
        if not (table := self.by_name.get(name)):
            return
        if table.rules != rules:
            cure = f"ask for rules={table.rules.title}, or choose another name for table="
            raise PeerError("field", f"that table plays {table.rules.title}, not {rules.title}; {cure}")
        if table.players or (len(table.members) == 4 and not table.giving_way()):
            raise PeerError("full", "four bots already have that table; choose another name for table=")

    def gathering(self, session: Session, verb: str) -> "PrivateTable":
        """The table of one who says this verb, or `PeerError` with its `ERROR`."""
        table = self.by_name.get(session.hello.table)
        if not table or table.players:
            raise PeerError("fill", f"{verb} is for a private table that has not started; ask for one with table=")
        return table

    def update(self, session: Session) -> None:
        name = session.hello.table
        table = self.by_name.get(name)
        if table and session in table.members:
            table.wake(self._reactor.now())
        elif session.state is State.WAITING:
            try:
                self.check(name, session.rules)
            except PeerError as error:  # it dropped before the first game, and its place was taken
                session.dismiss(error.code, error.text)
                return
            table = table or PrivateTable(session.rules, self._reactor, self._house, partial(self.by_name.pop, name))
            self.by_name[name] = table
            table.join(session)


class PrivateTable:
    """Those that have named one table, across all of their games. After a game with a person, it gathers again."""

    def __init__(self, rules: Rules, reactor: Reactor, house: House, forget: Callable[[], object]) -> None:
        self.rules = rules
        self.members: list[Session] = []
        """In order of arrival."""
        self.players: list[Session | str] = []
        """By seat, with house bots by name. It is empty while the table gathers."""
        self.wake_at = inf
        self._last_players: list[Session | str] = []
        self._has_hints = False
        self._reactor, self._house, self._forget = reactor, house, forget

    def giving_way(self) -> Session | None:
        """Who would lose their place to a newcomer, at a full table."""
        later = [member for member in self.members if member.person][1:]
        long_ago = self._reactor.now() - ABSENCE_SECONDS
        return next(
            (each for each in reversed(later) if each.dropped_at is not None and each.dropped_at <= long_ago), None
        )

    def join(self, session: Session) -> None:
        """One who reloads the page has their place again, since that may choose their partner."""
        if len(self.members) == 4 and (absent := self.giving_way()):
            self.members.remove(absent)
        end = len(self.members)
        later = (at for at, member in enumerate(self.members) if member.arrived_at > session.arrived_at)
        self.members.insert(next(later, end) if session.detailed else end, session)
        self.wake(self._reactor.now())

    def allow_hints(self, session: Session, words: Sequence[str]) -> None:
        if session is not self._host() or list(words) not in (["on"], ["off"]):
            raise PeerError("hint", "only the table's host may choose; they say HINTS on, or HINTS off")
        self._has_hints = words[0] == "on"
        self.wake(self._reactor.now())

    def fill(self, session: Session, words: Sequence[str]) -> None:
        """Those who have not said that they will play again are left out."""
        if session is not (host := self._host()):
            raise PeerError("fill", f"only the table's host, {host.name}, may fill it; wait for them")
        others = {str(at): member for at, member in enumerate(self.members) if member is not host and member.is_ready}
        if len(words) == 1:
            words = [*others, *[words[0]] * 3][:3]
        if len(words) != 3 or sorted(filter(str.isdigit, words)) != list(others):
            example = ",".join([*others, "fox", "fox", "duck"][:3])
            raise PeerError("fill", f"give one house bot, or three seats with each member once, as in FILL {example}")
        if any(word in SHARK_LEVELS and word not in self._house.names for word in words):
            raise PeerError("fill", f"shark is not installed here; choose from {', '.join(self._house.names)}")
        try:
            self._house.check([word for word in words if word not in others], host.caller.is_visitor)
        except PeerError as error:
            raise PeerError("fill", error.text) from None
        host.is_ready = True
        self.players = [host, *(others.get(word, word) for word in words)]
        self._send_away(lambda member: not member.is_ready, "full", "the next game has begun without you")
        self.wake(self._reactor.now())

    def wake(self, now: float) -> None:
        if any(member.table for member in self.members):
            return
        if self.players and not all(member.is_ready for member in self.members):
            self._last_players, self.players = self.players, []
        if not self.players:
            self._gather(now)
        if not self.players:
            return
        absent = [member for member in self.members if not member.can_sit]
        if not absent:
            self._wait_until(inf)
            self._house.start(self.players, self.rules)
        elif now >= self.wake_at or any(each.state is not State.DROPPED or each.out == "dropped" for each in absent):
            self._wait_until(inf)
            self._forget()
            self._send_away(
                lambda _: True, "table", f"{absent[0].name} has left this table; connect again for a new one"
            )
        else:
            self._wait_until(min(self.wake_at, now + RETURN_SECONDS))

    def _gather(self, now: float) -> None:
        self.members = [member for member in self.members if member.can_sit]
        if not self._last_players or any(member.person and member.peer for member in self.members):
            self._wait_until(inf)
        elif now >= self.wake_at or not any(member.person for member in self.members):
            self._wait_until(inf)
            self._send_away(lambda each: not each.person, "table", "its people have left; connect again for a new one")
        else:
            self._wait_until(min(self.wake_at, now + RETURN_SECONDS))
        if not self.members:
            self._forget()
            return
        self._tell_apart()
        if all(member.is_ready and member.peer for member in self.members):
            if self._last_players:
                self.players = self._seats_again()
            elif len(self.members) == 4:
                self.players = list(self.members)
        if not self.players:
            self._announce()

    def _seats_again(self) -> list[Session | str]:
        """As in the last game, with newcomers in the seats of those who have left, and then of house bots.

        There are none if all of one's company has left, or if the house bots cannot be had.
        """
        seats = [each if isinstance(each, str) or each in self.members else None for each in self._last_players]
        if len(self.members) == 1 and None in seats:
            return []
        for newcomer in (member for member in self.members if member not in seats):
            house = (at for at, each in enumerate(seats) if isinstance(each, str))
            seats[seats.index(None) if None in seats else next(house)] = newcomer
        players = [each or STAND_IN for each in seats]
        with suppress(PeerError):  # the host's `FILL` gets the reason
            self._house.check([each for each in players if isinstance(each, str)], self.members[0].caller.is_visitor)
            return players
        return []

    def _tell_apart(self) -> None:
        """A person whose name is taken gets a number after it, which is theirs for good once they have played."""
        named = [member for member in self.members if member.games or not member.person]
        taken = {_compared(member.person or member.name) for member in named} | {"you"}  # as a page calls its own seat
        for person in (member for member in self.members if isinstance(member, PersonSession)):
            person.has_hints = self._has_hints
            if person not in named:
                names = (f"{person.typed} ({number})" if number > 1 else person.typed for number in count(1))
                person.person = next(name for name in names if _compared(name) not in taken)
                taken.add(_compared(person.person))

    def _announce(self) -> None:
        names = [member.name for member in self.members]
        shown = [member.person or member.name for member in self.members]
        lists = {
            "away": [at for at, member in enumerate(self.members) if not member.peer],
            "unready": [at for at, member in enumerate(self.members) if not member.is_ready],
        }
        for at, member in enumerate(self.members):
            if member.detailed and member.peer and not member.peer.is_behind:  # or others could grow its backlog
                host = self.members.index(self._host())
                member.peer.send(notices.table(at, names, host, shown, self._has_hints, **lists))

    def _host(self) -> Session:
        """Of those here that can say `FILL`, the first to have said `HELLO`. So a host that resumes is the host again.

        After a game, its players go before newcomers, and one who is ready for another before one who is not.
        """
        able = (member for member in self.members if member.detailed and member.peer)
        return min(able, key=lambda member: (member not in self._last_players, not member.is_ready, member.arrived_at))

    def _send_away(self, goes: Callable[[Session], bool], code: str, text: str) -> None:
        going = list(filter(goes, self.members))
        self.members = [member for member in self.members if member not in going]
        for member in going:
            member.dismiss(code, text)

    def _wait_until(self, time: float) -> None:
        self.wake_at = time
        self._reactor.update_timer(self)


def _compared(name: str) -> str:
    return normalize("NFKC", name).casefold()
