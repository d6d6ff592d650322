"""A whole bot with no library: python bare_socket.py [HOST:PORT [NAME [FIELD=VALUE...]]]"""

import socket
import sys

if sys.argv[1:2] in (["--help"], ["-h"]):
    print("usage:", __doc__.partition(": ")[2])
    sys.exit()
host, _, port = (sys.argv[1:] or ["127.0.0.1:2626"])[0].rpartition(":")
with socket.create_connection((host, int(port))) as server:
    server.sendall(f"HELLO {' '.join(sys.argv[2:]) or 'bare'}\n".encode())
    for line in server.makefile(encoding="utf-8"):
        verb, *words = line.split()
        if verb in ("LEAD", "FOLLOW"):
            fields = dict(word.split("=", 1) for word in words if "=" in word)
            card = min(fields["legal"].split(","), key=lambda card: "23456789TJQKA".index(card[0]))
            server.sendall(f"PLAY {words[0]} {card}\n".encode())
        elif verb in ("END", "FAULT", "ERROR", "BYE"):
            print(line, end="")
