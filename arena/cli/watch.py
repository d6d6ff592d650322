"""`arena watch`: the viewer over any database, or a static site."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Annotated

import typer

from arena.cli import options, streams


def command(
    db: options.Db = options.DEFAULT_DB,
    out: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Write a static site there, and serve nothing.")
    ] = None,
    web_host: options.WebHost = "127.0.0.1",
    web_port: options.WebPort = None,
    host: Annotated[str | None, typer.Option("--host", metavar="HOST", help="The same as --web-host.")] = None,
    port: Annotated[
        int | None, typer.Option("--port", metavar="PORT", min=0, max=65535, help="The same as --web-port.")
    ] = None,
) -> None:
    """Show a database's games, standings and final in a browser, until Ctrl-C.

    The database may be a server's, a match's or a contest's, and may still be being written.
    """
    if out is None:
        _serve(db, web_host if host is None else host, web_port if port is None else port)
    else:
        hosts = {"host": host, "web_host": None if web_host == "127.0.0.1" else web_host}
        options.warn_unused("with --out, which serves nothing", port=port, web_port=web_port, **hosts)
        _write(db, out)


def _serve(db: Path, host: str, port: int | None) -> None:
    from arena.cli.signals import run_service
    from arena.server.log import open_log
    from arena.web.viewer import open_viewer

    async def watch(stopped: Callable[[], Awaitable[None]]) -> None:
        async with open_viewer(db, host, port, log) as url:
            print(f"watch at {url}", flush=True)
            await stopped()

    streams.outlive_reader("the viewer goes on")
    with open_log() as log:
        run_service(watch)


def _write(db: Path, folder: Path) -> None:
    from arena.web.site import write_site

    written = write_site(db, folder)
    print(f"wrote {folder / 'index.html'}, with {written.games:,} game{'s' * (written.games != 1)}")
    for sentence in written.left_out:
        print(f"left out {sentence}")
