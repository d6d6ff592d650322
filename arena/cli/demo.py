"""`arena demo`: four bots, a real server and real sockets, with nothing left behind."""

import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import trio

from arena.cli import browser, display, options
from arena.cli.signals import run_interruptibly
from arena.client.connection import Connection, Endpoint
from arena.client.running import play
from arena.core.bots.driver import answers_of
from arena.core.bots.house import simple_bots
from arena.core.bots.player import BasePlayer
from arena.core.registry import PLAIN
from arena.results.records.game import Game
from arena.results.records.replay import replayed
from arena.results.store.games import find_game
from arena.server.server import Server, open_server
from arena.server.settings import Settings
from arena.workbench import narration

BOTS = {"fox-1": "fox", "duck-1": "duck", "fox-2": "fox", "random-1": "random"}
PAUSE_SECONDS = 0.15
OFFER_SECONDS = 20


def command(rules: options.RuleWords = None, seed: options.Seed = None, no_web: options.NoWeb = False) -> None:
    """Start a server on a free port, connect four bots to it over TCP, and show their game."""
    lobbies = (options.rules_named(rules) or PLAIN,)
    with tempfile.TemporaryDirectory(prefix="arena-demo-") as folder:
        run_interruptibly(lambda: _demo(Settings(Path(folder, "demo.db"), port=0, seed=seed, lobbies=lobbies), no_web))
    print(f"\nNow write a bot of your own: {display.command_line('new', 'python')}")


async def _demo(settings: Settings, no_web: bool) -> None:
    async with open_server(settings, lambda _: None) as server:
        print(f"A server is listening on {server.endpoint}, and four bots are connecting to it.\n", flush=True)
        async with trio.open_nursery() as nursery:
            endpoint, rules = Endpoint("127.0.0.1", server.endpoint.port), settings.lobbies[0]
            for name, house in BOTS.items():
                bot = simple_bots(rules)[house]
                nursery.start_soon(_play, bot, Connection(endpoint, name, {"games": 1}, rules, answers_of(bot)))
        await _narrate(find_game("1", settings.db))
        if not no_web:
            await _offer_viewer(server)


async def _play(bot: type[BasePlayer], connection: Connection) -> None:
    with connection:
        await trio.to_thread.run_sync(play, bot, connection.lines(), connection.send, abandon_on_cancel=True)


async def _narrate(game: Game) -> None:
    later = [narration.score_line(game, state) for state in replayed(game).rounds[1:]]
    first = narration.round_lines(game, 1, display.cards)
    for line in [*narration.heading_lines(game), *first, *later, *narration.result_lines(game)]:
        print(line, flush=True)
        await trio.sleep(PAUSE_SECONDS if sys.stdout.isatty() else 0)


async def _offer_viewer(server: Server) -> None:
    if (program := browser.find()) is None:
        print(f"\nTo watch games like this in a browser, run {display.command_line('serve')} and open its viewer.")
        return
    from arena.web.viewer import open_viewer

    if (await _answer("\nWatch this game in your browser? [y/N] ", OFFER_SECONDS)).lower().startswith("y"):
        async with open_viewer(server.settings.db, "127.0.0.1", 0, display.tell, server) as url:
            print(f"watch at {url}#/game/1", flush=True)
            browser.show(program, f"{url}#/game/1")
            await _answer("Press Enter to finish. ", 3600)


async def _answer(question: str, seconds: float) -> str:
    print(question, end="", flush=True)
    with trio.move_on_after(seconds), suppress(OSError):
        typed = await trio.to_thread.run_sync(os.read, 0, 1024, abandon_on_cancel=True)
        return typed.decode(errors="replace").strip()
    print()
    return ""
