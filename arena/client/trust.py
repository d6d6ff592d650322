"""Whom a client may give its token: this machine, or a server whose certificate it has checked."""

import hashlib
import ipaddress
import re
import socket
import ssl

from arena.core.errors import ArenaError
from arena.core.protocol.lines import FINGERPRINT_MARK

USE_ITS_ADDRESS = f"use the organiser's whole address, with {FINGERPRINT_MARK} and all that follows"


def split_fingerprint(address: str) -> tuple[str, str | None]:
    """An address without the fingerprint at its end, and that in lower case."""
    place, _, rest = (address := address.strip()).partition("#")
    if not f"#{rest}".lower().startswith(FINGERPRINT_MARK):
        return address, None
    fingerprint = rest.partition("=")[2].replace(":", "").strip().lower()
    if not re.fullmatch("[0-9a-f]{64}", fingerprint):
        cure = "copy all of it again, and nothing after it"
        raise ArenaError(f"an address must end in 64 hexadecimal digits after {FINGERPRINT_MARK}; {cure}")
    return place, fingerprint


def pinning_context() -> ssl.SSLContext:
    """It takes any certificate, so `check_fingerprint` must come before anything is sent."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


def check_fingerprint(sock: ssl.SSLSocket, fingerprint: str, server: str) -> None:
    if hashlib.sha256(sock.getpeercert(binary_form=True) or b"").hexdigest() != fingerprint:
        sock.close()
        cure = "nothing was sent; ask the organiser for the current address"
        raise ArenaError(f"{server} has another certificate than its address says, so it may be an impostor; {cure}")


def is_private(sock: socket.socket) -> bool:
    """Whether nobody on a network can read what is sent on it."""
    if isinstance(sock, ssl.SSLSocket):
        return True
    address = ipaddress.ip_address(sock.getpeername()[0])
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback
