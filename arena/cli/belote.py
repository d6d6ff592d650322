"""`arena belote`: score Belote deals and catch misplays."""

import os
from typing import Annotated

import typer

from arena.cli import options
from arena.errors import ArenaError


def command(
    files: Annotated[
        list[str] | None, typer.Argument(metavar="FILE...", help="Files of deals. Standard input is - or no file.")
    ] = None,
    as_json: options.Json = False,
    early: Annotated[
        bool, typer.Option("--early", help="Stop a deal as soon as no hands fit the play, and name the suspects.")
    ] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Accept only the exact spelling.")] = False,
    expect: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Compare another program's output, and explain the first difference."),
    ] = None,
    server: Annotated[str | None, typer.Option(metavar="HOST:PORT", help="Have this server referee the deals.")] = None,
    token: options.Token = None,
    tls: options.Tls = False,
    trust: options.Trust = None,
) -> None:
    """Score Belote deals and catch misplays.

    A deal is a header, such as "s 2" for spades as trumps and team 2 under contract, then eight tricks, such as
    "Qh 8h Ah 9h", each on its own line in the order played. Each trick is answered with the two teams' scores and the
    player who leads next, and the eighth with the final scores too. After any error the exit status is 1.
    """
    from arena.belote import scoring

    files = files or []
    if server is not None:
        if as_json or early or strict or expect is not None:
            raise ArenaError("--json, --early, --strict and --expect need the local referee; drop them or --server")
        from arena.belote import remote
        from arena.client.connection import Endpoint

        endpoint = Endpoint.parse(server, trust or tls)
        token = token or os.environ.get("ARENA_TOKEN")
        raise typer.Exit(remote.score(files, remote.Remote(str(endpoint), endpoint.connect, token)))
    if token or tls or trust:
        raise ArenaError("--token, --tls and --trust are for a server; add --server HOST:PORT")
    if expect is None:
        raise typer.Exit(scoring.score(files, as_json=as_json, early=early, strict=strict))
    scoring.compare(files, expect, as_json=as_json, early=early, strict=strict)
