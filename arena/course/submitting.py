"""The entrant's side of a ladder: packing a bot, and asking /api/me. The token goes in a header, to that host alone."""

import io
import json
import ssl
import time
import zipfile
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

from arena.collect.archives import SUFFIX
from arena.errors import ArenaError, CheckError
from arena.launch.bots import find_bot
from arena.text import printable, printable_lines

ANSWER_SECONDS = 120
CHECK_SECONDS = 1800
_MOST_ANSWER = 16 << 20
_POLL_SECONDS = 0.5


class UnreachableError(ArenaError):
    """The ladder gave no answer, or cannot give one just now."""


def pack(argument: str) -> tuple[str, bytes, list[str]]:
    """The name and the content of the file to upload for a BOT, and what is left behind."""
    if SUFFIX.search(argument) and (path := Path(argument)).is_file():
        return path.name, path.read_bytes(), []
    bot = find_bot(argument)
    if bot.source is None or (bot.arguments and not bot.has_toml):
        cure = 'give a file or a folder, and put any command or arguments in its bot.toml, as run = "..."'
        raise ArenaError(f"'{printable(argument)}' cannot be handed in; {cure}")
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, file in bot.files().items():
            info = zipfile.ZipInfo(f"{Path(bot.main or '').stem if bot.only else bot.folder.name}/{name}")
            info.create_system, info.external_attr = 3, (0o755 if file.executable else 0o644) << 16
            archive.writestr(info, file.data, zipfile.ZIP_DEFLATED)
    return f"{bot.name}.zip", packed.getvalue(), bot.listing().left_behind


class LadderClient:
    """One entrant's requests to one ladder. What the ladder refuses is a `CheckError`."""

    def __init__(self, url: str, token: str, trust: str | None) -> None:
        try:
            self._url = parts = urlsplit(url.strip())
            if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or parts.username:
                raise ValueError
        except ValueError:
            cure = "give the address of its page, as in https://arena.example.org/"
            raise ArenaError(f"that URL is not a ladder's; {cure}") from None
        if not (token.isascii() and token.isprintable()):
            raise ArenaError("that is no token, which is arena_ and 32 letters and digits; copy it again")
        if trust and parts.scheme == "http":
            raise ArenaError("--trust is for an address that begins with https://; check the address")
        try:
            self._tls = ssl.create_default_context(cafile=trust) if parts.scheme == "https" else None
        except OSError as error:
            raise ArenaError(f"cannot trust {trust}: {error.strerror}; give the ladder's certificate, in PEM") from None
        self._token = token
        self.page = f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/')}/"
        self.is_exposed = not self._tls and parts.hostname not in ("localhost", "127.0.0.1", "::1")

    def hand_in(self, file_name: str, data: bytes, name: str | None) -> dict[str, Any]:
        me = self._ask("GET", "me")
        if len(data) > me.get("upload_mb", 0) << 20:
            size = f"it is {len(data) / 2**20:.1f} MB when packed, and this ladder takes {me.get('upload_mb')} MB"
            raise CheckError(f"not accepted: {size}; hand in only what the bot needs")
        query = {"file": file_name} | ({"name": name} if name else {})
        return self._ask("POST", f"me/versions?{urlencode(query)}", data)

    def await_check(self, version: dict[str, Any]) -> dict[str, Any]:
        """The version once it has been checked. A ladder that is restarted meanwhile is waited for."""
        deadline = time.monotonic() + CHECK_SECONDS
        while version["state"] == "waiting":
            if time.monotonic() > deadline:
                raise ArenaError(f"it is stored, but its check has not ended; look at {self.page}#/me later")
            time.sleep(_POLL_SECONDS)
            try:
                version = self._ask("GET", f"me/versions/{version['number']}")
            except UnreachableError:
                time.sleep(4 * _POLL_SECONDS)
        return version

    def _ask(self, method: str, path: str, body: bytes | None = None) -> dict[str, Any]:
        url, headers = self._url, {"Authorization": f"Bearer {self._token}", "Content-Type": "application/octet-stream"}
        try:
            if self._tls:
                connection: HTTPConnection = HTTPSConnection(url.netloc, timeout=ANSWER_SECONDS, context=self._tls)
            else:
                connection = HTTPConnection(url.netloc, timeout=ANSWER_SECONDS)
            try:
                connection.request(method, f"{url.path.rstrip('/')}/api/{path}", body, headers)
                response = connection.getresponse()
                text = response.read(_MOST_ANSWER)
            finally:
                connection.close()
        except ssl.SSLCertVerificationError as error:
            cure = "if the organiser made it, ask them for it, and give it as --trust FILE"
            raise ArenaError(
                f"the certificate of {self.page} is not trusted ({error.verify_message}); {cure}"
            ) from None
        except (OSError, HTTPException, UnicodeError) as error:
            cure = "check the address, http or https included, and that the ladder runs; it is safe to try again"
            raise UnreachableError(f"no answer from {self.page} ({printable(str(error))}); {cure}") from None
        return self._read(response.status, text, is_first=path == "me")

    def _read(self, status: int, text: bytes, is_first: bool) -> dict[str, Any]:
        try:
            answer = dict(json.loads(text))
        except (ValueError, TypeError, RecursionError):
            answer = {}
        if status < 300 and "name" in answer:
            return answer
        reason = printable_lines(str(answer.get("error", f"status {status}")), 1000)
        if status >= 500:
            raise UnreachableError(f"{self.page} cannot answer just now ({reason}); it is safe to try again")
        if "error" not in answer or (is_first and status == 404):
            raise ArenaError(f"{self.page} is no ladder, or a proxy is in the way (status {status}); check the address")
        raise CheckError(f"not accepted: {reason}")
