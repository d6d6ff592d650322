"""`arena play`: a person at the table."""

import tempfile
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from arena.cli import browser, display, options
from arena.cli.signals import interrupt_on_any_signal, run_interruptibly, run_service
from arena.client.connection import Connection, Endpoint
from arena.contest.match import ready_bots
from arena.contest.runner import GameRunner
from arena.contest.tasks import Setup
from arena.core.deals import new_secret
from arena.core.errors import ArenaError
from arena.core.interface import Rules
from arena.core.person import LeftError, Person
from arena.core.protocol.lines import parse_notice
from arena.core.registry import PLAIN, game_of
from arena.launch.process import leaving_nothing
from arena.launch.program import Conditions
from arena.results.records.game import USUAL_CLOCK, GameInfo
from arena.server.net.reactor import open_reactor
from arena.server.table.local import play_game
from arena.server.table.process_seat import ProcessSeat
from arena.workbench.person_seat import PersonSeat


def command(
    arguments: Annotated[list[str] | None, typer.Argument(metavar="BOT...", help=options.BOT_HELP)] = None,
    rules: options.RuleWords = None,
    seed: options.Seed = None,
    web: Annotated[bool, typer.Option("--web", help="Play in a browser on this machine, until Ctrl-C.")] = False,
    web_port: Annotated[
        int | None,
        typer.Option(
            metavar="PORT", min=0, max=65535, help="With --web, the viewer's port; 0 picks one.  [default: 0]"
        ),
    ] = None,
    server: Annotated[str | None, typer.Option(metavar="HOST:PORT", help="Play on this server.")] = None,
    name: options.Name = None,
    table: options.Table = None,
    token: options.Token = None,
    tls: options.Tls = False,
    trust: options.Trust = None,
) -> None:
    """Play a game yourself, against up to three bots. Foxes fill the empty seats.

    The bots sit on your left, opposite you and on your right, so in Belote the second is your partner.

    You have no clock in the terminal, and ten minutes a move with --web.

    On a server, the opponents are its house bots or those at your --table, and you get its longest clock.
    """
    arguments = arguments or []
    if len(arguments) > 3:
        raise ArenaError(f"you take one of the four seats, so name up to three bots, not {len(arguments)}")
    if web and (server or name or table or token or tls or trust):
        cure = "to play on a server in a browser, open its viewer"
        raise ArenaError(f"--web takes only bots, --rules, --seed and --web-port, as it plays here; {cure}")
    if web_port is not None and not web:
        raise ArenaError("--web-port is for playing in a browser; add --web")
    if table and not server:
        raise ArenaError("--table is a table on a server; add --server HOST:PORT")
    if table and arguments:
        raise ArenaError("at a --table you play whoever joins it; leave out the bots, or --table")
    if server and seed:
        raise ArenaError("a server deals from its own secret; leave out --seed, or --server")
    if not server:
        options.warn_unused("without --server", name=name, token=token, tls=tls, trust=trust)
    wanted = options.rules_named(rules) or PLAIN
    opponents, person = [*arguments, "fox", "fox", "fox"][:3], game_of(wanted).person()(wanted, display.cards)
    interrupt_on_any_signal()
    try:
        if web:
            with leaving_nothing(), tempfile.TemporaryDirectory(prefix="arena-play-") as folder:
                _in_a_browser(opponents, wanted, seed, web_port or 0, Path(folder, "play.db"))
        elif server:
            fields = {
                "games": 1,
                "ms": 0,
                "token": token,
                "table": table,
                "against": None if table else ",".join(opponents),
            }
            endpoint = Endpoint.parse(server, trust or tls)
            _on_server(person, Connection(endpoint, name or "person", fields, wanted, wanted.optional_prompts))
        else:
            with leaving_nothing():
                run_interruptibly(lambda: _here(person, opponents, wanted, seed))
    except* LeftError:
        print("\nYou left the game.")


def _on_server(person: Person, connection: Connection) -> None:
    with connection:
        display.tell("Waiting for the table.")
        for line in connection.lines():
            if card := person.hear(line):
                connection.send(f"PLAY {parse_notice(line)[1][0]} {card}\n")


def _in_a_browser(opponents: list[str], rules: Rules, seed: str | None, port: int, db: Path) -> None:
    from arena.server.log import open_log
    from arena.server.server import open_server
    from arena.server.settings import Settings
    from arena.web.viewer import open_viewer
    from arena.workbench.own_bots import offer

    names, own_bots = offer(opponents, rules, display.tell)

    async def serve(stopped: Callable[[], Awaitable[None]]) -> None:
        async with (
            open_server(Settings(db, port=0, seed=seed, lobbies=(rules,)), log, own_bots) as server,
            open_viewer(db, "127.0.0.1", port, log, server) as url,
        ):
            page = f"{url}#/play/{rules.title}/against/{','.join(names)}"
            print(f"play at {page}\nCtrl-C stops. The games are not kept, but each replay has a Download.", flush=True)
            if program := browser.find():
                browser.show(program, page)
            await stopped()

    with open_log() as log:
        run_service(serve)


async def _here(person: Person, opponents: list[str], rules: Rules, seed: str | None) -> None:
    setup = Setup(new_secret(seed), USUAL_CLOCK, Conditions(), rules=rules)
    bots = ready_bots(opponents, rules, display.tell)
    async with open_reactor() as reactor:
        with ExitStack() as stack:
            runner = GameRunner(reactor)
            stack.callback(runner.close)
            seats = [await runner.seat(bot, setup) for bot in bots]
            for seat in seats:
                if isinstance(seat, ProcessSeat) and seat.gone:
                    raise ArenaError(f"{seat.name} {seat.trouble}; for a diagnosis, try it with `arena check`")
                if note := rules.note_if_unasked(seat.name, seat.answers):
                    display.tell(note)
            info = GameInfo(1, 1, "play", 1, rules=rules)
            game = await play_game(reactor, info, setup.secret, [PersonSeat("you", person), *seats], "play")
    for forfeit in game.forfeits:
        display.tell(f"{game.players[forfeit.seat]}, {forfeit}")
