"""Streams Belote deals to a Card Arena server, and prints its answers. It needs only the standard library.

    python client.py [HOST:PORT] < deals.txt

Score lines go to standard output and errors to standard error. Set ARENA_TOKEN for a roster on this machine.
"""

import ipaddress
import os
import socket
import sys
import threading
from contextlib import suppress


def send_deals(server: socket.socket) -> None:
    """Runs on its own thread: the server stops reading from a client that does not read its answers."""
    with suppress(OSError):  # the server has gone, and `referee` will say so
        while data := os.read(sys.stdin.fileno(), 65536):
            server.sendall(data)
        server.shutdown(socket.SHUT_WR)


def referee(server: socket.socket) -> int:
    """Returns the exit status: 0 if all is well, 1 after an error in a deal, 2 if the server left early."""
    token = os.environ.get("ARENA_TOKEN")
    if token and not ipaddress.ip_address(server.getpeername()[0]).is_loopback:
        print("ARENA_TOKEN is not sent, since this client has no TLS; `arena belote --server` has", file=sys.stderr)
        token = None
    server.sendall(f"BELOTE token={token}\n".encode() if token else b"BELOTE\n")
    status = 0
    for line in server.makefile(encoding="utf-8"):
        verb, code, text = [*line.rstrip().split(" ", 2), "", ""][:3]
        if verb.isdigit():
            print(line, end="", flush=True)
        elif verb == "READY":
            threading.Thread(target=send_deals, args=(server,), daemon=True).start()
        elif verb == "ERROR" and code != "skipped":
            print(f"Error: {text}", file=sys.stderr)
            status = 1
        elif verb == "BYE" and code == "done":
            return status
        elif verb == "BYE":
            print(f"the server said goodbye ({code}): {text}", file=sys.stderr)
            return 2
    raise ConnectionError("it closed before its last answer")


def main() -> int:
    address = sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1:2626"
    if address in ("--help", "-h"):
        print(__doc__)
        return 0
    host, _, port = address.rpartition(":")
    try:
        with socket.create_connection((host.strip("[]"), int(port))) as server:
            server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return referee(server)
    except (OSError, ValueError) as error:
        print(f"cannot use {address}: {error}; give the HOST:PORT that `arena serve` prints", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
