"""`arena belote`: score Belote deals and catch misplays."""

import io
import sys
from typing import Annotated

import typer


def command(
    files: Annotated[
        list[str] | None, typer.Argument(metavar="[FILE]...", help="Files of deals. Standard input is - or no file.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object a deal.")] = False,
    early: Annotated[
        bool, typer.Option("--early", help="Stop a deal as soon as no hands fit the play, and name the suspects.")
    ] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Accept only the exact spelling.")] = False,
    expect: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Compare another program's output, and explain the first difference."),
    ] = None,
) -> None:
    """Score Belote deals and catch misplays.

    A deal is a header, such as "s 2" for spades as trumps and team 2 under contract, then eight tricks, such as
    "Qh 8h Ah 9h", each on its own line in the order played. Each trick is answered with the two teams' scores and the
    player who leads next, and the eighth with the final scores too. After any error the exit status is 1.
    """
    from arena.belote import scoring
    from arena.belote.reports import JsonReport, Report

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(newline="\n")  # score lines are the same bytes on Windows
    files = files or [scoring.STANDARD_INPUT]
    report = (JsonReport if as_json else Report)(sys.stdout, sys.stderr)
    if expect is not None:
        scoring.compare(files, expect, report, early=early, strict=strict)
        return
    scoring.score(files, report, early=early, strict=strict)
    if report.failed:
        raise typer.Exit(1)
