"""The lobby and the tables through any order of joins, answers, drops, resumptions and time-outs."""

import os
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import Bundle, RuleBasedStateMachine, initialize, invariant, multiple, rule

from arena.core.protocol import notices
from arena.core.protocol.lines import parse_notice
from arena.core.registry import GAME_VERBS, PLAIN, PROMPTS
from arena.results.records.checking import check_deals, check_game
from arena.results.records.replay import transcript
from arena.results.store.games import all_games, last_id
from arena.server.session import ACTIVE, CONNECTED, State
from tests.fake_time import World

PLACES = st.sampled_from(["", "table=t", "table=u", "against=duck"])


class Lobby(RuleBasedStateMachine):
    clients = Bundle("clients")

    def __init__(self):
        super().__init__()
        self.folder, self.world, self.everyone = tempfile.TemporaryDirectory(), None, []

    @initialize(move_ms=st.sampled_from([0, 2000]), games_at_once=st.sampled_from([1, 2, 99]))
    def open(self, move_ms, games_at_once):
        self.world = World(Path(self.folder.name, "a.db"), move_ms=move_ms, games_at_once=games_at_once)
        self.world.seating.lobbies.by_rules[PLAIN]._random, self.games_at_once = Random(1), games_at_once

    def connect(self, hello):
        self.everyone.append(self.world.connect(hello))
        return self.everyone[-1]

    @rule(
        target=clients, names=st.text("abcde", min_size=1, max_size=4), place=PLACES, games=st.sampled_from([1, 2, 9])
    )
    def join(self, names, place, games):
        return multiple(*(self.connect(f"{name} games={games} {place}") for name in names))

    @rule(moves=st.sampled_from([1, 20, 700]))
    def everyone_answers(self, moves):
        for _ in range(moves):
            asked = [far for far in self.everyone if far.is_asked()]
            for far in asked:
                far.answer()
            self.world.reactor.read()
            if not asked:
                return

    @rule(
        far=clients, line=st.sampled_from(["QUIT", "QUIT after=game", "PLAY 1 Qs", "PLAY 2 x", "junk", "HELLO again"])
    )
    def say(self, far, line):
        far.send(line)
        self.world.reactor.read()

    @rule(far=clients, noticed=st.booleans())
    def drop(self, far, noticed):
        far.read()
        far.socket.close()
        if noticed:
            self.world.reactor.read()

    @rule(target=clients, far=clients)
    def resume(self, far):
        return multiple(*(self.connect(line.removeprefix("WELCOME ")) for line in far.said("WELCOME")))

    @rule(seconds=st.sampled_from([0.02, 1.5, 4, 8, 61]))
    def time_passes(self, seconds):
        self.world.reactor.read()
        self.world.reactor.advance(seconds)

    @rule(name=st.sampled_from("aB"))
    def kick(self, name):
        self.world.sessions.kick(name)
        assert not any(each.name == name.lower() and each.peer for each in self.world.sessions)

    @rule()
    def games_are_stored(self):
        self.world.store()

    @invariant()
    def a_session_is_in_one_place(self):
        world = self.world
        seats = [seat for table in world.tables.live.values() for seat in table.seats]
        assert len(set(seats)) == len(seats)
        assert all(session.state is State.WAITING for session in world.seating.lobbies.waiting())
        assert world.sessions.active == sum(session.state in ACTIVE for session in world.sessions)
        for session in world.sessions:
            assert (session.state in CONNECTED) == bool(session.peer)
            assert (
                (session.state in (State.PLAYING, State.AWAY, State.LEFT)) == bool(session.table) == (session in seats)
            )

    @invariant()
    def a_name_is_in_few_rated_games(self):
        tables = [table for table in self.world.tables.live.values() if table.info.rated]
        seated = Counter(seat.name for table in tables for seat in table.seats if seat.can_time_out)
        assert max(seated.values(), default=0) <= self.games_at_once

    def teardown(self):
        world = self.world
        if world is None:
            return
        try:
            for far in self.everyone:
                far.read()
                far.socket.close()
            for _ in range(12):
                world.wait(61)
            assert not (world.tables.live or world.reactor.timers or world.reactor.readers or list(world.sessions))
            assert not (
                world.seating.lobbies.count_waiting() or world.seating.private.by_name or world.sessions._active_by_host
            )
            assert not (world.seating.lobbies._names or world.tables.counts["errors"])
            games = {game.id: game for game in all_games(world.database)}
            assert len(games) == last_id(world.database)
            for game in games.values():
                check_game(game)
                check_deals(game, world.run.secret)
            for far in self.everyone:
                check_connection(far, games)
        finally:
            world.close()
            self.folder.cleanup()


def check_connection(far, games):
    """Its lines are those of the records, in order and with none left out, and nothing follows a BYE."""
    assert not any(line.startswith("BYE") for line in far.lines[:-1])
    turns = [int(line.split()[1]) for line in far.said(*PROMPTS)]
    assert not turns or turns == list(range(turns[0], turns[0] + len(turns)))
    expected = []
    for line in far.said(*GAME_VERBS):
        verb, words, fields = parse_notice(line)
        if verb == "GAME":
            assert not expected
            expected = [each for each, card in transcript(games[int(fields["id"])], int(words[0])) if card is None]
        assert line.removesuffix(notices.REPLAY_MARK) + "\n" == expected.pop(0)


TestLobby = Lobby.TestCase
TestLobby.settings = settings(max_examples=int(os.environ.get("ARENA_EXAMPLES", 25)), stateful_step_count=25)
