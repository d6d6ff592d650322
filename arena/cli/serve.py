"""`arena serve`: the server for Hearts and Belote."""

import gc
import math
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from pathlib import Path
from typing import Annotated

import typer

from arena.cli import options, streams
from arena.core.errors import ArenaError
from arena.core.protocol.lines import DEFAULT_PORT
from arena.core.registry import RULES_HELP, read_rules
from arena.results.records.game import USUAL_CLOCK

MOST_GAMES_AT_ONCE = 1000
MOST_LOBBIES = 8


def command(
    host: Annotated[
        str, typer.Option("--host", metavar="HOST", help="The address to listen on; 0.0.0.0 for the whole network.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option("--port", metavar="PORT", min=0, max=65535, help="The port for bots; 0 picks one.")
    ] = DEFAULT_PORT,
    db: options.Db = options.DEFAULT_DB,
    seed: options.Seed = None,
    move_ms: options.MoveMs = USUAL_CLOCK.ms,
    bank_ms: options.BankMs = USUAL_CLOCK.bank,
    fill_after: Annotated[
        float, typer.Option(metavar="SECONDS", min=0, help="How long a bot waits before house bots fill its table.")
    ] = 3,
    games_at_once: Annotated[
        int, typer.Option(metavar="N", min=1, max=MOST_GAMES_AT_ONCE, help="How many rated games one name may sit in.")
    ] = 1,
    rules: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WORDS",
            help=f"The rules: {RULES_HELP}. Repeat it for each lobby, up to {MOST_LOBBIES}."
            "  [default: plain, standard and belote]",
        ),
    ] = None,
    guests: Annotated[
        bool, typer.Option("--guests", help="With a roster, let others play at unrated tables, with no token.")
    ] = False,
    certificate: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A PEM certificate for TLS.  [default: its own, with a roster]")
    ] = None,
    key: options.Key = None,
    allow_plain: Annotated[
        bool, typer.Option("--allow-plain", help="For a trusted room: also take bots, and their tokens, with no TLS.")
    ] = False,
    log_wire: Annotated[bool, typer.Option("--log-wire", help="Log every line: < from a bot, > to it.")] = False,
    web_host: options.WebHost = "127.0.0.1",
    web_port: options.WebPort = None,
    no_web: options.NoWeb = False,
    play: Annotated[
        bool | None,
        typer.Option(
            "--play/--no-play",
            show_default=False,
            help="Let all who can reach the viewer play there, or nobody.  [default: only browsers on this machine]",
        ),
    ] = None,
    origin: Annotated[
        list[str] | None,
        typer.Option(metavar="URL", help="The public address of a proxy in front of the viewer. It implies --play."),
    ] = None,
) -> None:
    """Run a server for Hearts and Belote, with its viewer, until Ctrl-C.

    Games in the open lobbies are rated, unless there is a --seed. Unrated tables play any rules. The log goes to
    standard error.
    """
    from arena.cli.signals import run_service
    from arena.server.log import open_log
    from arena.server.server import Server, open_server
    from arena.server.settings import Settings

    if math.isnan(fill_after):
        raise ArenaError("--fill-after takes a number of seconds, or inf for never")
    if no_web and (play or origin):
        raise ArenaError("--play and --origin are for the viewer, so they cannot go with --no-web; leave one out")
    if no_web:
        options.warn_unused("with --no-web", web_port=web_port, web_host=None if web_host == "127.0.0.1" else web_host)
    lobbies = tuple(dict.fromkeys(map(read_rules, rules))) if rules else Settings.lobbies
    if len(lobbies) > MOST_LOBBIES:
        raise ArenaError(f"a server has at most {MOST_LOBBIES} lobbies; give --rules fewer times")
    settings = Settings(
        db,
        host,
        port,
        seed,
        move_ms,
        bank_ms,
        fill_after,
        certificate,
        key,
        log_wire,
        guests,
        games_at_once,
        lobbies,
        allow_plain,
    )

    if not no_web:
        from arena.web.play_policy import play_policy
        from arena.web.viewer import open_viewer

        policy = play_policy(play, origin or [])

    def viewer(server: Server) -> AbstractAsyncContextManager[str | None]:
        return nullcontext() if no_web else open_viewer(db, web_host, web_port, log, server, policy)

    async def serve(stopped: Callable[[], Awaitable[None]]) -> None:
        async with open_server(settings, log) as server, viewer(server) as url:
            print(f"listening on {server.endpoint.address}", flush=True)
            if url:
                print(f"watch at {url}", flush=True)
            # Play makes no reference cycles, and a full collection with 10,000 bots seated would pause every table.
            gc.freeze()
            gc.set_threshold(10_000, 10, 1000)
            await stopped()

    streams.outlive_reader("the server goes on")
    with open_log() as log:
        run_service(serve)
