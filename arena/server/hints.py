"""Hints for people at the table, from the strongest house bot that is installed."""

from collections.abc import Callable
from functools import partial

import trio

from arena.core.bots.advice import advised_pass, advised_word
from arena.core.bots.house import installed_names
from arena.core.bots.player import BasePlayer
from arena.core.errors import ArenaError
from arena.core.interface import Round
from arena.core.protocol import notices
from arena.core.protocol.requests import PeerError
from arena.server.net.reactor import Reactor
from arena.server.person import PersonSession
from arena.server.tables import Tables

THINKING_MS = 4000
"""The clock that the bot is told. `shark` takes at most a quarter of it."""

_Question = tuple[Round, int | None]
"""A round, with the open turn. A pass has none, since a person picks their cards before they are asked."""


class Hints:
    """Works out one at a time, on a thread, and each only once. So a crowd delays only its own hints."""

    def __init__(self, reactor: Reactor, tables: Tables) -> None:
        self._reactor, self._tables = reactor, tables
        self._waiting: dict[PersonSession, None] = {}
        self._is_serving = False

    def ask(self, person: PersonSession) -> None:
        """Act on `HINT`, or raise `PeerError` with its `ERROR`."""
        if person.hello.table and not person.has_hints:
            raise PeerError("hint", "this table plays without hints; its host can allow them before the deal")
        if not _question_of(person):
            raise PeerError("hint", "you have nothing to choose just now; ask on your turn")
        self._waiting[person] = None
        if not self._is_serving:
            self._is_serving = True
            self._reactor.spawn(self._serve)

    async def _serve(self) -> None:
        while self._waiting:
            del self._waiting[person := next(iter(self._waiting))]
            try:
                await self._advise(person)
            except Exception as error:  # the others must still get theirs
                self._tables.log_error(error, "while working out a hint")
                cause = str(error) if isinstance(error, ArenaError) else "the server's log has the cause"
                if person.peer:
                    person.peer.refuse(PeerError("hint", f"no hint could be worked out; {cause}"))
        self._is_serving = False

    async def _advise(self, person: PersonSession) -> None:
        name, house = installed_names(person.rules)[-1], self._tables.house[person.rules.game]
        if name not in house:
            await self._tables.load(name, person.rules)
        if person.hint or not (question := _question_of(person)):
            person.tell_hint()
            return
        words = await trio.to_thread.run_sync(_advice(house[name], person, question), limiter=self._tables.thinkers)
        if question == _question_of(person):
            person.hint = notices.hint(words, name, question[0].number, question[1])
            person.tell_hint()


def _question_of(person: PersonSession) -> _Question | None:
    if not (table := person.table) or person.out:
        return None
    state = table.round
    if state.optional_prompt == "PASS":
        return (state, None) if state.turn <= table.seats.index(person) else None
    return (state, person.turn) if table.asked is person else None


def _advice(bot: type[BasePlayer], person: PersonSession, question: _Question) -> Callable[[], list[str]]:
    """The work for the thread. It holds only what the seat was told, and nothing that the table may change."""
    (state, turn), lines = question, list(person.outbox)
    if turn is None:
        return partial(advised_pass, bot, lines, THINKING_MS)
    prompt, usual = state.prompt(turn, THINKING_MS, 0), person.rules.words[state.duck()]
    return lambda: [advised_word(bot, lines, prompt) or usual]
