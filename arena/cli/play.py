"""`arena play`: a person at the table."""

from contextlib import ExitStack
from typing import Annotated

import typer

from arena.cli import display, options
from arena.cli.signals import interrupt_on_any_signal, run_interruptibly
from arena.client.connection import Connection, Endpoint
from arena.contest.match import ready_bots
from arena.contest.runner import GameRunner
from arena.contest.tasks import Setup
from arena.errors import ArenaError
from arena.games.deals import new_secret
from arena.games.interface import Rules
from arena.games.rule_sets import PLAIN
from arena.launch.process import leaving_nothing
from arena.launch.program import Conditions
from arena.net.reactor import open_reactor
from arena.protocol import notices
from arena.records.game import USUAL_CLOCK, GameInfo
from arena.table.local import play_game
from arena.table.process_seat import ProcessSeat
from arena.workbench.by_game import BY_GAME
from arena.workbench.person import LeftError, Person, PersonSeat


def command(
    arguments: Annotated[list[str] | None, typer.Argument(metavar="BOT...", help=options.BOT_HELP)] = None,
    rules: options.RuleWords = None,
    seed: options.Seed = None,
    server: Annotated[str | None, typer.Option(metavar="HOST:PORT", help="Play on this server.")] = None,
    name: options.Name = None,
    table: options.Table = None,
    token: options.Token = None,
    tls: options.Tls = False,
    trust: options.Trust = None,
) -> None:
    """Play a game yourself, with no clock, against up to three bots. Foxes fill the empty seats.

    The bots sit on your left, opposite you and on your right, so in Belote the second is your partner.

    On a server, the opponents are its house bots or those at your --table, and you get its longest clock.
    """
    arguments = arguments or []
    if len(arguments) > 3 or (table and (arguments or not server)) or (server and seed):
        raise ArenaError("play against up to three bots; --table needs --server and no bots, and --seed no --server")
    wanted = options.rules_named(rules) or PLAIN
    opponents, person = [*arguments, "fox", "fox", "fox"][:3], BY_GAME[wanted.game].person(wanted, display.cards)
    interrupt_on_any_signal()
    try:
        if server:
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
                connection.send(f"PLAY {notices.parse(line)[1][0]} {card}\n")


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
