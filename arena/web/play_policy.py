"""Who may take a seat through the viewer: the flags `--play` and `--origin`, applied to a request."""

import ipaddress
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import Headers

from arena.core.errors import ArenaError
from arena.core.text import printable
from arena.server.net.sockets import is_loopback
from arena.server.session import Caller
from arena.web.answers import RefusalError

MOST_ORIGINS = 8
_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip")
_USUAL_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class PlayPolicy:
    """By default, only for this machine. A page is served only if it is our own, at our address or at a proxy's."""

    for_anyone: bool = False
    origins: Sequence[str] = ()
    """The proxies' public addresses, as a browser spells them."""

    def check(self, peer: str, headers: Headers) -> None:
        """Raises `RefusalError` for a request that may not play."""
        if not (self.for_anyone or _is_from_this_machine(peer, headers)):
            raise RefusalError(403, "this server seats only browsers on its own machine; start it with --play")
        check_own_page(headers, self.origins, "play")

    def caller(self, peer: str, headers: Headers) -> Caller:
        """Only a proxy on this machine is believed on who its client is."""
        host = peer
        if is_loopback(peer) and not _is_from_this_machine(peer, headers):
            with suppress(ValueError):
                host = str(ipaddress.ip_address(",".join(headers.getlist("x-forwarded-for")).split(",")[-1].strip()))
        return Caller(host, is_visitor=True, is_exposed=is_exposed(peer, headers, self.origins))


def has_https_proxy(origins: Sequence[str]) -> bool:
    return any(origin.startswith("https:") for origin in origins)


def is_exposed(peer: str, headers: Headers, origins: Sequence[str]) -> bool:
    """Whether a request that came with no TLS has crossed a network so.

    A proxy is believed on whether its client spoke HTTPS if it is on this machine, or if `origins` name one that does.
    """
    if _is_from_this_machine(peer, headers):
        return False
    if not (is_loopback(peer) or has_https_proxy(origins)):
        return True
    if scheme := headers.get("origin") or headers.get("x-forwarded-proto"):
        return scheme.lower().partition(":")[0] != "https"
    is_proxied = is_loopback(peer) or any(name in headers for name in _PROXY_HEADERS)
    return not (has_https_proxy(origins) and (is_proxied or f"https://{headers.get('host', '')}".lower() in origins))


def check_own_page(headers: Headers, origins: Sequence[str], action: str) -> None:
    """Raises `RefusalError` for a request that another site's page has made."""
    origin, host = headers.get("origin"), headers.get("host", "").lower()
    if origin is not None and origin.lower() not in (*origins, f"http://{host}", f"https://{host}"):
        cure = "if that is this server's public address, name it with --origin"
        raise RefusalError(403, f"a page from {printable(origin, 100)} may not {action} here; {cure}")
    if headers.get("sec-fetch-site") in ("cross-site", "same-site") and origin is None:
        raise RefusalError(403, "a page from elsewhere may not ask for this; open this server's own page")


def play_policy(play: bool | None, origins: Sequence[str]) -> PlayPolicy | None:
    """From the flags. `None` lets nobody play."""
    if play is False and origins:
        raise ArenaError("--origin lets a proxy's visitors play, so it cannot go with --no-play; leave one out")
    return None if play is False else PlayPolicy(bool(play or origins), read_origins(origins))


def read_origins(origins: Sequence[str]) -> list[str]:
    if len(origins) > MOST_ORIGINS:
        raise ArenaError(f"a server takes --origin at most {MOST_ORIGINS} times; name fewer")
    return list(map(_read_origin, origins))


def _read_origin(text: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(text.strip())
        name = (parts.hostname or "").encode("idna").decode()
        if parts.scheme in _USUAL_PORTS and name and "@" not in parts.netloc and not set(name) & set("* "):
            port = "" if parts.port in (None, _USUAL_PORTS[parts.scheme]) else f":{parts.port}"
            return f"{parts.scheme}://{f'[{name}]' if ':' in name else name}{port}"
    cure = "write the one that visitors open, as in https://arena.example.org"
    raise ArenaError(f"--origin '{printable(text, 100)}' is not a page's address; {cure}")


def _is_from_this_machine(peer: str, headers: Headers) -> bool:
    """A proxy's connection is from this machine too. It gives itself away by a header, or by the address asked for."""
    addresses = [f"//{headers.get('host', '')}", *headers.getlist("origin")]
    is_proxied = any(name in headers for name in _PROXY_HEADERS)
    return is_loopback(peer) and not is_proxied and all(map(_names_this_machine, addresses))


def _names_this_machine(url: str) -> bool:
    with suppress(ValueError):
        name = urlsplit(url).hostname or ""
        return name == "localhost" or is_loopback(name)
    return False
