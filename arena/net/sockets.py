"""Opening a port and a certificate, with each failure put into words."""

import errno
import ipaddress
import socket
import ssl
from pathlib import Path

from arena.errors import ArenaError
from arena.text import printable

PER_ADDRESS = 1000
"""Connections from one address other than loopback: enough for a class behind one router."""


class PortInUseError(ArenaError):
    """Another program listens there."""


def listen(host: str, port: int, flags: tuple[str, str] = ("--host", "--port")) -> socket.socket:
    """A listening socket. `flags` are those that chose the host and the port."""
    try:
        found = socket.getaddrinfo(host or None, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
        family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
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


def is_loopback(host: str) -> bool:
    address = ipaddress.ip_address(host)
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def tls_context(certificate: Path | None, key: Path | None) -> ssl.SSLContext | None:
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
    return context
