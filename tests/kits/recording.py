"""Records the transcripts of `arena conform` from a real server: python -m tests.kits.recording"""

import io
import runpy
import tempfile
from contextlib import redirect_stdout

from arena.core.bots.driver import Driver
from arena.core.protocol.lines import parse_notice
from arena.core.registry import GAME_VERBS, PROMPTS, read_rules
from arena.games.hearts.switches import SWITCHES
from arena.workbench.transcripts import DROP, FOLDER
from tests.support import ROOT, Client, Server

WITNESSES = runpy.run_path(str(ROOT / "bots/kits/python/witness.py"))


class Scribe:
    """Python's witness, whose lines are written down with what it knows."""

    def __init__(self, rules):
        self.lines, self._known = [], {}
        self._driver = Driver(WITNESSES[read_rules(rules).game])

    def hear(self, line):
        with redirect_stdout(io.StringIO()) as printed:
            answer = self._driver.hear(line)
        for report in printed.getvalue().splitlines():
            fields = parse_notice(report)[2]
            before = {} if fields["call"] == "new" else self._known
            news = [f"{key}={value}" for key, value in fields.items() if key == "call" or before.get(key) != value]
            self.lines.append(f"K: {' '.join(news)}")
            self._known = fields
        return answer and answer.strip()


def record(server, hello, rounds=None, late=(), lost=(), cut=(), twice=()):
    """It leaves after so many `rounds`. The others list turns: those whose answer comes too `late`, is `lost` in a
    drop, or is followed by a `cut`; and those of the drops that come `twice`, the second time before any WELCOME."""
    name, rules = hello.split()[0], parse_notice(f"HELLO {hello}")[2].get("rules", "plain")
    scribe, answers, dropped, seen, place, key, game = Scribe(rules), {}, set(), 0, 0, None, None
    lines = scribe.lines

    def connect(line):
        client = Client(server.port)
        lines.extend([f"S: {client.read()}", f"C: {line}"])
        client.send(line)
        return client

    client = connect(f"HELLO {hello}")
    while line := client.read():
        lines.append(f"S: {line}")
        verb, words, fields = parse_notice(line)
        key = fields.get("resume", key)
        if verb == "GAME":
            seen, place, game = seen * (fields["id"] == game), 0, fields["id"]
        if verb in GAME_VERBS and (place := place + 1) > seen:
            seen = place
            scribe.hear(line)
            if verb == "ROUND" and rounds and not (rounds := rounds - 1):
                client.send("QUIT")
                lines.append(f"S: {client.wait_for('BYE')}")
        if verb not in PROMPTS:
            continue
        turn = int(words[0])
        answers[turn] = answers.get(turn) or scribe.hear(line)
        lines.append(f"C: {answers[turn]}")
        if turn not in late and (turn not in lost or turn in dropped):
            client.send(answers[turn])
        if turn in (*lost, *cut) and turn not in dropped:
            if turn in cut:
                client.wait_for(*PROMPTS, "BYE")
            dropped.add(turn)
            client.close()
            lines += [DROP, "S: ARENA 1", f"C: HELLO {name} resume={key}"] * (turn in twice) + [DROP]
            client = connect(f"HELLO {name} resume={key}")
    client.close()
    return lines


def last_turns(lines):
    """Of each game."""
    return [int(game.rpartition("C: PLAY ")[2].split()[0]) for game in "\n".join(lines).split("S: END ")[:-1]]


def recorded(hello, *flags, **mishaps):
    with tempfile.TemporaryDirectory() as folder, Server(folder, "--seed", hello, *flags) as server:
        return record(server, hello, **mishaps)


def transcripts():
    """By the name of each file: its title and its lines."""
    hearts, belote = "witness against=random answers=PASS rules=", "witness against=random answers=BID rules=belote"
    short_clock = "--move-ms", 500, "--bank-ms", 0
    yield "plain", "plain", recorded("witness against=random", rounds=2)
    yield "standard", "standard, with each way to pass", recorded(f"{hearts}standard", rounds=4)
    for switch in SWITCHES:
        fields = f"{hearts}{switch}".replace(" answers=PASS", " answers=PASS" * (switch == "pass"))
        yield f"switch-{switch}", f"the switch {switch}", recorded(fields, rounds=1)
    yield "belote", "a game of Belote", recorded("blue against=duck answers=BID rules=belote games=1")
    lines = recorded(f"{hearts}standard,jack", *short_clock, rounds=2, late=(17, 25))
    yield "faults", "late answers, in a pass and in a trick", lines
    yield "faults-in-belote", "a late bid and a late card", recorded(belote, *short_clock, rounds=2, late=(1, 5))
    lines = recorded(f"{hearts}standard", rounds=2, lost=(2, 6), cut=(3, 9, 16), twice=(6,))
    yield "resumption", "drops, with answers and lines lost", lines
    yield "resumption-in-belote", "drops in Belote", recorded(belote, rounds=2, lost=(1,), cut=(2, 7))
    hello = "witness against=duck games=2 token=a-secret"
    lines = recorded(hello, cut=last_turns(recorded(hello)))
    yield "two-games", "two games, with a drop at the end of each", lines


if __name__ == "__main__":
    for name, title, lines in transcripts():
        (FOLDER / f"{name}.txt").write_text("\n".join([f"# {title}", *lines, ""]), encoding="utf-8")
