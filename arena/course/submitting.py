"""The entrant's side of a ladder: packing a bot, and asking /api/me. The token goes in a header, to that host alone."""

import io
import json
import os
import re
import socket
import ssl
import time
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

import httpx

from arena.client.trust import USE_ITS_ADDRESS, check_fingerprint, is_private, pinning_context, split_fingerprint
from arena.core.errors import ArenaError, CheckError
from arena.core.text import printable, printable_lines
from arena.course.settings import MOST_UPLOAD_MB
from arena.launch.bots import find_bot
from arena.launch.candidates import is_program
from arena.launch.languages import is_code

ANSWER_SECONDS = 120
CHECK_SECONDS = 1800
_MOST_ANSWER = 16 << 20
_POLL_SECONDS, _LONGEST_POLL_SECONDS = 0.5, 15
"""The further back in the queue, the more seldom, or a class that waits would slow its own ladder."""


class UnreachableError(ArenaError):
    """The ladder gave no answer, or cannot give one just now."""


def pack(argument: str) -> tuple[str, bytes, list[str]]:
    """The name and the content of the file to upload for a BOT, and what is left behind.

    An archive, or any other file that is no program, goes as it is. The ladder knows what to make of those.
    """
    path = Path(argument)
    if os.path.isfile(path) and not (is_program(path) or is_code(path.name)):  # noqa: PTH113 (it never raises)
        if path.stat().st_size > MOST_UPLOAD_MB << 20:
            cure = "hand in only what the bot needs"
            raise CheckError(f"not accepted: {printable(path.name)} is over {MOST_UPLOAD_MB} MB; {cure}")
        return path.name, path.read_bytes(), []
    bot = find_bot(argument)
    if bot.source is None or bot.variant:
        cure = 'give a file or a folder, and put any command or arguments in its bot.toml, as run = "..."'
        raise ArenaError(f"'{printable(argument)}' cannot be handed in; {cure}")
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, file in bot.files().items():
            info = zipfile.ZipInfo(f"{Path(bot.main or '').stem if bot.only else bot.folder.name}/{name}")
            info.create_system, info.external_attr = 3, (0o755 if file.executable else 0o644) << 16
            archive.writestr(info, file.data, zipfile.ZIP_DEFLATED)
    return f"{bot.name}.zip", packed.getvalue(), bot.listing().left_behind


def check_size(packed: bytes, terms: dict[str, Any]) -> None:
    if len(packed) > terms.get("upload_mb", 0) << 20:
        size = f"it is {len(packed) / 2**20:.1f} MB when packed, and this ladder takes {terms.get('upload_mb')} MB"
        raise CheckError(f"not accepted: {size}; hand in only what the bot needs")


class LadderClient:
    """One entrant's requests to one ladder. What the ladder refuses is a `CheckError`."""

    def __init__(self, url: str, token: str | None, trust: str | None) -> None:
        url, self._fingerprint = split_fingerprint(url)
        url = f"https://{url}" if self._fingerprint and "//" not in url else url
        try:
            parts = urlsplit(url)
            if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or parts.username:
                raise ValueError
        except ValueError:
            cure = "give BOT first, and then the ladder's whole address, such as https://arena.example.org/"
            raise ArenaError(f"the URL must begin with http:// or https://, and name a host; {cure}") from None
        if token is not None and not re.fullmatch("[A-Za-z0-9_]+", token):
            raise ArenaError("a token is arena_ and 32 letters and digits, with nothing around it; copy just that")
        if (trust or self._fingerprint) and parts.scheme == "http":
            raise ArenaError("--trust and #sha256= are for an address that begins with https://; check the address")
        try:
            self._tls = ssl.create_default_context(cafile=trust) if parts.scheme == "https" else None
        except OSError as error:
            raise ArenaError(f"cannot trust {trust}: {error.strerror}; give the ladder's certificate, in PEM") from None
        if self._fingerprint:
            self._tls = pinning_context()
        self._token = token
        self.page = f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/')}/"

    def hand_in(self, file_name: str, data: bytes) -> dict[str, Any]:
        check_size(data, self._ask("GET", "me"))
        return self._ask("POST", f"me/versions?{urlencode({'file': file_name})}", data)

    def assignment(self) -> dict[str, Any]:
        return self._ask("GET", "assignment")

    def await_check(self, version: dict[str, Any], announce: Callable[[str], None]) -> dict[str, Any]:
        """The version once it has been checked. A ladder that is restarted meanwhile is waited for."""
        deadline, has_told, place = time.monotonic() + CHECK_SECONDS, False, None
        while version["state"] in ("waiting", "stale"):
            if version["state"] == "waiting" and (held_up := version.get("check")):
                raise ArenaError(f"it is stored, but cannot be checked yet: {printable(str(held_up[0]['note']), 1000)}")
            if time.monotonic() > deadline:
                raise ArenaError(f"it is stored, but its check has not ended; look at {self.page}#/me later")
            if place != (place := int(version.get("place") or 0)) and place > 1:
                announce(f"It is number {place} in the queue for a check. It counts even if you press Ctrl-C.")
            time.sleep(min(_POLL_SECONDS * (1 + place // 5), _LONGEST_POLL_SECONDS))
            try:
                version = self._ask("GET", f"me/versions/{version['number']}")
            except UnreachableError:
                if not has_told:
                    has_told = True
                    announce(
                        "The ladder is out of reach. Your version is stored, and is checked when the ladder is back."
                    )
                    announce(f"Wait here, or press Ctrl-C and look at {self.page}#/me later.")
                time.sleep(4 * _POLL_SECONDS)
        return version

    def _ask(self, method: str, path: str, body: bytes | None = None) -> dict[str, Any]:
        headers = {"Content-Type": "application/octet-stream", "Accept-Encoding": "identity"}
        headers |= {"Authorization": f"Bearer {self._token}"} if self._token else {}
        try:
            with (
                httpx.Client(verify=self._tls or False, timeout=ANSWER_SECONDS, trust_env=False) as client,
                client.stream(
                    method, f"{self.page}api/{path}", content=body, headers=headers, extensions={"trace": self._trace}
                ) as response,
            ):
                text = next(response.iter_raw(_MOST_ANSWER), b"")
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            if untrusted := re.search(r"certificate verify failed: (.*?)(?: \(_ssl|$)", str(error)):
                cure = f"{USE_ITS_ADDRESS}, or ask the organiser for the certificate, and give it as --trust FILE"
                raise ArenaError(f"the certificate of {self.page} is not trusted ({untrusted[1]}); {cure}") from None
            cure = "check its page's address, http or https included, and that it runs; it is safe to try again"
            raise UnreachableError(f"no answer from {self.page} ({printable(str(error))}); {cure}") from None
        return self._read(response.status_code, text, is_first="/" not in path)

    def _trace(self, event: str, about: dict[str, Any]) -> None:
        """httpx tells of a new connection before it sends anything on it."""
        if event == f"connection.{'start_tls' if self._tls else 'connect_tcp'}.complete":
            self._check(about["return_value"].get_extra_info("socket"))

    def _check(self, sock: socket.socket) -> None:
        if self._fingerprint and isinstance(sock, ssl.SSLSocket):
            check_fingerprint(sock, self._fingerprint, self.page)
        if not is_private(sock):
            sock.close()
            cure = "ask the organiser for the ladder's address that begins with https://"
            risk = "read your token" if self._token else "change its terms on the way"
            raise ArenaError(f"{self.page} has no TLS, so others could {risk}, and nothing was sent; {cure}")

    def _read(self, status: int, text: bytes, is_first: bool) -> dict[str, Any]:
        try:
            answer = dict(json.loads(text))
        except (ValueError, TypeError, RecursionError):
            answer = {}
        if status < 300 and answer.keys() & {"name", "rules"}:
            return answer
        reason = printable_lines(str(answer.get("error", f"status {status}")), 1000)
        if status >= 500:
            raise UnreachableError(f"{self.page} cannot answer just now ({reason}); it is safe to try again")
        if "error" not in answer or (is_first and status == 404):
            raise ArenaError(
                f"{self.page} is not a ladder's page, or a proxy is in the way (status {status}); check the address"
            )
        raise CheckError(f"not accepted: {reason}")
