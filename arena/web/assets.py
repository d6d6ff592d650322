"""The page's own files, which are the same on a port and in a static site."""

from importlib.resources import files

from arena.core.registry import GAMES

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'"
)
MEDIA_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


def read_assets() -> dict[str, bytes]:
    folder = files("arena.web") / "static"
    skins = [file for game in GAMES.values() for file in sorted(files(game.package).iterdir(), key=str)]
    assets = {file.name: file.read_bytes() for file in folder.iterdir() if file.name.rpartition(".")[2] in MEDIA_TYPES}
    for kind in (".js", ".css"):
        assets[f"each-game{kind}"] = b"\n".join(file.read_bytes() for file in skins if file.name.endswith(kind))
    return assets
