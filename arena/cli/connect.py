"""`arena connect`: any bot to a server."""

from typing import Annotated

import typer

from arena.cli import options
from arena.core.protocol.requests import MOST_GAMES
from arena.launch.program import STARTUP_MS


def command(
    argument: options.Bot,
    server: Annotated[str, typer.Argument(metavar="HOST:PORT", help="The server.")] = "127.0.0.1:2626",
    name: options.Name = None,
    games: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=MOST_GAMES, help="Leave after this many games.")
    ] = None,
    rules: Annotated[list[str] | None, options.rules_option("those in the bot's HELLO, or plain")] = None,
    table: options.Table = None,
    against: Annotated[
        str | None,
        typer.Option(metavar="BOTS", help="Play the server's house bots: one, or three with commas between."),
    ] = None,
    move_ms: Annotated[
        int | None, typer.Option(metavar="MS", min=0, help="Ask for a longer clock, at an unrated table.")
    ] = None,
    forever: Annotated[
        bool, typer.Option("--forever", help="When the server stops or cannot be reached, wait for it and play on.")
    ] = False,
    startup_ms: options.StartupMs = STARTUP_MS,
    token: options.Token = None,
    tls: options.Tls = False,
    trust: options.Trust = None,
) -> None:
    """Send a bot to a server. A dropped connection is resumed without the bot noticing.

    With neither --table nor --against, it joins the open lobby, and plays until Ctrl-C.
    """
    from arena.cli.display import tell
    from arena.cli.signals import interrupt_on_any_signal
    from arena.client.connection import Endpoint
    from arena.core.protocol.requests import client_name
    from arena.core.registry import PLAIN
    from arena.launch.bots import find_bot
    from arena.launch.building import prepare
    from arena.launch.process import leaving_nothing
    from arena.workbench.connect import RemoteBot

    interrupt_on_any_signal()
    endpoint, bot = Endpoint.parse(server, trust or tls), find_bot(argument)
    fields = {"games": games, "table": table, "against": against, "ms": move_ms, "token": token}
    wanted = options.rules_named(rules)
    fields["rules"] = wanted.name if wanted else None
    with leaving_nothing():
        program = prepare(bot, wanted or PLAIN, tell)
        RemoteBot(program, endpoint, name or client_name(bot.name), fields, startup_ms).play(forever)
