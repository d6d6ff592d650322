"""Opening a port and a certificate, with each failure put into words."""

import errno
import ipaddress
import socket
import ssl
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from arena.core.errors import ArenaError
from arena.core.text import printable

PER_ADDRESS = 1000
"""Connections from one address other than loopback: enough for a class behind one router."""


class Tls(NamedTuple):
    """What a port speaks TLS with."""

    context: ssl.SSLContext
    fingerprint: str | None = None
    """Of a certificate that the arena has made, which is all that its clients know it by."""


class PortInUseError(ArenaError):
    """Another program listens there."""


def listen(host: str, port: int, flags: tuple[str, str] = ("--host", "--port")) -> socket.socket:
    """A listening socket. `flags` are those that chose the host and the port."""
    try:
        family, address = _address_for(host, port)
        return socket.create_server(address, family=family, backlog=4096)
    except (OSError, UnicodeError) as error:
        place = f"cannot listen on {printable(host)}:{port}"
        code, reason = getattr(error, "errno", None), str(getattr(error, "strerror", None) or error).partition(" (")[0]
        if code == errno.EADDRINUSE:
            raise PortInUseError(
                f"{place}: the port is in use; stop what has it, or choose another {flags[1]}"
            ) from None
        cure = f"a {flags[1]} above 1023" if code == errno.EACCES else f"one of this machine's addresses as {flags[0]}"
        raise ArenaError(f"{place}: {reason}; choose {cure}") from None


def _address_for(host: str, port: int) -> tuple[socket.AddressFamily, Any]:
    found = socket.getaddrinfo(host or None, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
    family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    return family, address


def stays_on_loopback(host: str) -> bool:
    """Whether only this machine could reach a socket that listens there."""
    with suppress(OSError, UnicodeError):
        return is_loopback(_address_for(host, 0)[1][0])
    return False


def is_loopback(host: str) -> bool:
    address = ipaddress.ip_address(host)
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def public_name(bound: str) -> str:
    """What other machines are likely to call a socket that listens at this address."""
    return socket.gethostname() if ipaddress.ip_address(bound).is_unspecified else bound


def given_tls(certificate: Path | None, key: Path | None) -> Tls | None:
    if certificate is None:
        if key:
            raise ArenaError("--key needs --certificate too")
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(certificate, key, password="")
    except OSError as error:
        unfit = "they are not a matching pair in PEM" if key else "that file does not hold both, in PEM"
        reason = unfit if isinstance(error, ssl.SSLError) else error.strerror
        cure = "give a PEM certificate, and its key with no passphrase in the same file or with --key"
        raise ArenaError(f"cannot use the certificate {certificate} and its key: {reason}; {cure}") from None
    return Tls(context)
