"""`shark`'s review of a seat, for the page. Each takes seconds, so it runs in a process of its own, at low priority."""

import json
import subprocess
import sys

import trio

from arena.core.bots.house import costliest_decisions, shark_is_installed
from arena.core.system import lower_priority
from arena.launch.tools import running_module
from arena.results.records.reading import from_line
from arena.results.records.replay import transcript
from arena.server.log import Log
from arena.web.answers import Json, RefusalError, encode

DECISIONS_SHOWN = 5
MOST_WAITING = 40
MOST_KEPT = 400
LONGEST_SECONDS = 300
_KEYS = ("round", "trick", "played", "preferred", "cost", "margin")


class Reviews:
    """Makes them one at a time, in the order asked for, and keeps the latest."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._waiting: dict[tuple[int, int], Json] = {}
        """By game and seat, the game. The first is being reviewed."""
        self._made: dict[tuple[int, int], Json | None] = {}
        self._has_work = trio.Event()

    def ask(self, game: Json, seat: int) -> Json:
        """The review or, until that is made, its place in the queue."""
        key = game["id"], seat
        if not shark_is_installed():
            raise RefusalError(404, 'shark is not installed on this server; that takes pip install ".[shark]"')
        if key in self._made:
            if review := self._made[key]:
                return review
            del self._made[key]
            raise RefusalError(503, "shark could not review that game; try again, or see the server's log")
        if key not in self._waiting and len(self._waiting) >= MOST_WAITING:
            raise RefusalError(503, f"{MOST_WAITING} games are waiting for a review; try again in a few minutes")
        self._waiting.setdefault(key, game)
        self._has_work.set()
        return {"ahead": list(self._waiting).index(key), "decisions": None}

    async def run(self) -> None:
        while True:
            await self._has_work.wait()
            while self._waiting:
                key, game = next(iter(self._waiting.items()))
                self._made[key] = await self._review(game, key[1])
                del self._waiting[key]
                if len(self._made) > MOST_KEPT:
                    del self._made[next(iter(self._made))]
            self._has_work = trio.Event()

    async def _review(self, game: Json, seat: int) -> Json | None:
        command = running_module([sys.executable], __name__, str(seat))
        try:
            with trio.fail_after(LONGEST_SECONDS):
                done = await trio.run_process(command, stdin=encode(game), capture_stdout=True, capture_stderr=True)
            return {"ahead": 0, "decisions": json.loads(done.stdout)}
        except subprocess.CalledProcessError as error:
            cause = error.stderr.decode(errors="replace").strip().rpartition("\n")[2] or str(error)
        except (OSError, ValueError, trio.TooSlowError) as error:
            cause = str(error) or f"it took over {LONGEST_SECONDS} s"
        self._log(f"shark could not review game {game['id']}: {cause}")
        return None


def main(seat: str) -> None:
    """The process's side: a game on standard input, and its costliest decisions on standard output."""
    lower_priority()
    game, _ = from_line(sys.stdin.read())
    lines = (line for line, _ in transcript(game, int(seat)))
    found = costliest_decisions(lines, game.rules, lambda _: None)[:DECISIONS_SHOWN]
    print(json.dumps([{key: getattr(each, key) for key in _KEYS} for each in found]))
