"""`arena belote`: score Belote deals and catch misplays."""

from typing import Annotated

import typer

from arena.cli import options
from arena.core.errors import ArenaError

MOST_GENERATED = 10_000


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
    generate: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, max=MOST_GENERATED, help="Write N test deals. Each 12 have every outcome and misplay."
        ),
    ] = None,
    seed: Annotated[str | None, typer.Option(metavar="TEXT", help="Which deals to --generate.  [default: 1]")] = None,
) -> None:
    """Score Belote deals and catch misplays.

    A deal is a header, such as "s 2" for spades as trumps and team 2 under contract, then eight tricks, such as
    "Qh 8h Ah 9h", each on its own line in the order played. Each trick is answered with the two teams' scores and the
    player who leads next, and the eighth with the final scores too. After any error the exit status is 1.
    """
    from arena.belote import scoring

    files = files or []
    if generate is not None:
        if any([files, as_json, early, strict, expect, server, token, tls, trust]):
            raise ArenaError("--generate writes deals, and takes only --seed; save them, and then referee that file")
        from arena.belote.played import made_up_deals, print_deals

        print_deals(made_up_deals(generate, "1" if seed is None else seed))
        return
    if seed is not None:
        raise ArenaError("--seed chooses the deals of --generate; add --generate N")
    if server is not None:
        if as_json or early or strict or expect is not None:
            raise ArenaError("--json, --early, --strict and --expect need the local referee; drop them or --server")
        from arena.belote import remote
        from arena.client.connection import Endpoint

        endpoint = Endpoint.parse(server, trust or tls)
        referee = remote.Remote(str(endpoint), endpoint.connect, lambda sock: endpoint.token_for(sock, token))
        raise typer.Exit(remote.score(files, referee))
    if token or tls or trust:
        raise ArenaError("--token, --tls and --trust are for a server; add --server HOST:PORT")
    if expect is None:
        raise typer.Exit(scoring.score(files, as_json=as_json, early=early, strict=strict))
    scoring.compare(files, expect, as_json=as_json, early=early, strict=strict)
