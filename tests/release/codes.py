"""The wire's codes, each provoked from a server and read off a socket."""

import re
import tempfile
from contextlib import closing
from pathlib import Path

from arena.core.cards import NAMES
from arena.core.protocol.lines import parse_notice
from arena.core.registry import PROMPTS
from tests import rosters
from tests.belote.deals import VECTORS, text
from tests.fake_time import World
from tests.support import Server, arena, first_legal

MOST_STEPS = 3000
BELOTE_MISTAKES = [
    "hello\n",
    "s 2\nQh 8h Ah 2h\nAc 7c 8c 9c\n",
    "s 2\nQh 8h Ah\n",
    "s 2\nQh 8h Ah Qh\n",
    "s 2\nh 1\n",
    f"s 2\n{'x' * 2000}\n",
    *(text(vector["in"]) + "Qh 8h Ah 9h\n" for vector in VECTORS),
]


def codes_on_the_wire():
    with tempfile.TemporaryDirectory() as folder:
        lines = "\n".join([*_from_a_process(folder), *_with_time_in_hand(Path(folder, "world.db"))])
    return set(re.findall(r"(?:^ERROR |^BYE |^FAULT .* rule=)([a-z-]+)", lines, re.MULTILINE))


def _from_a_process(folder):
    with Server(folder) as server:
        belote, idle = server.connect(), server.connect("a table=t")
        belote.send(f"BELOTE\n{''.join(BELOTE_MISTAKES)}QUIT")
        belote.wait_for("BYE")
        host, kicked, banned = server.connect("a table=f detail=1"), server.connect("pest table=k"), server.connect()
        host.send("FILL nobody")
        host.wait_for("ERROR")
        arena("kick", "pest", "--ban", "--db", server.db)
        kicked.wait_for("BYE")
        banned.send("HELLO pest")
        banned.wait_for("BYE")
        server.process.terminate()
        idle.wait_for("BYE")
    return [line for client in (belote, idle, host, kicked, banned) for line in client.lines]


def _with_time_in_hand(db):
    with closing(World(db, capacity=12, move_ms=0)) as world:
        ends = []

        def connect(*lines):
            ends.append(far := world.connect())
            for line in lines:
                far.send(line)
                world.reactor.read()
            return far

        _break_rules(connect("HELLO wrong against=random"), world)
        for line in (
            "HELLO",
            "HELLO a games=0",
            "HELLO a colour=red",
            "HELLO a resume=0",
            "GET / HTTP/1.1",
            "\x16\x03",
        ):
            connect(line)
        connect("HELLO a table=noisy", "what?", "PLAY 9 2c", "#\n" * 2000)
        connect(connect("HELLO a table=twice").said("WELCOME")[0].replace("WELCOME", "HELLO"), "QUIT")
        connect("HELLO a table=cut").socket.shutdown(1)
        _play_out(world, [connect(f"HELLO a table=four {wish}") for wish in ("", "", "", "games=1", "")])
        deaf = connect("HELLO deaf table=deaf")
        next(session for session in world.sessions if session.name == "deaf").peer.send("NOISE\n" * 100_000)
        deaf.send("#")
        for number in range(13):
            connect(f"HELLO a table=crowd{number}")
        rosters.issue(world.database, ["red"])
        connect("HELLO a")
        connect()
        for _ in range(200):
            world.wait(0.001)
            deaf.read()
        world.wait(31)
        return [line for far in ends for line in far.read()]


def _break_rules(far, world):
    """Send each kind of illegal word once, as the chance comes."""
    sent = set()
    for _ in range(MOST_STEPS):
        if len(sent) == 5:
            break
        world.wait(0.01)
        verb, words, fields = parse_notice(prompt := far.read()[-1])
        if verb not in PROMPTS:
            continue
        lines = far.lines[max(at for at, line in enumerate(far.lines) if line.startswith("HAND")) :]
        hand = [card for card in lines[0].split()[1:14] if not any(card in line for line in lines if "TRICK" in line)]
        barred = [card for card in hand if card not in fields["legal"]]
        wrong = {"no card": "xx", "not held": next(card for card in NAMES if card not in hand)}
        wrong |= {(verb, verb == "LEAD" and len(hand) == 13): card for card in barred}
        kind = next((kind for kind in wrong if kind not in sent), None)
        sent |= {kind} - {None}
        far.send(f"PLAY {words[0]} {wrong[kind]}" if kind else first_legal(prompt))
    far.send("QUIT")
    world.wait(0.01)


def _play_out(world, ends):
    answered = dict.fromkeys(ends, 0)
    for _ in range(MOST_STEPS):
        if not world.tables.live:
            break
        world.wait(0.01)
        for far in ends:
            for prompt in far.said(*PROMPTS)[answered[far] :]:
                far.send(first_legal(prompt))
                answered[far] += 1
