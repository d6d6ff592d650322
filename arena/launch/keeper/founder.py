"""Forking a keeper for each sandbox, which takes a tenth of the time that a new Python would."""

import marshal
import os
import socket
import sys
from typing import NoReturn

from arena.launch.keeper.keeper import Orders, keep

_ABOVE_ALL_DESCRIPTORS = 64
"""The founder has about ten open."""


def main() -> None:
    """Each request on standard input is four descriptors: a bot's three pipes and its orders. A pid answers it."""
    with socket.socket(fileno=os.dup(0)) as arena:
        while descriptors := socket.recv_fds(arena, 1, 4)[1]:
            waiting, release = os.pipe()
            if not (go_between := os.fork()):
                if keeper := os.fork():
                    os.pwrite(descriptors[3], keeper.to_bytes(4), 0)
                    os._exit(0)
                os.close(release)
                os.read(waiting, 1)  # until it has become the arena's own child
                _become_keeper(descriptors)
            os.waitpid(go_between, 0)
            arena.send(os.pread(descriptors[3], 4, 0))
            for each in (*descriptors, waiting, release):
                os.close(each)


def _become_keeper(descriptors: list[int]) -> NoReturn:
    status, orders = 1, Orders()
    try:
        os.setsid()
        vars(orders).update(marshal.loads(os.pread(descriptors[3], os.fstat(descriptors[3]).st_size, 4)))
        for number, pipe in enumerate(descriptors[:3]):
            os.dup2(pipe, number)
        os.closerange(3, _ABOVE_ALL_DESCRIPTORS)
        status = keep(orders)
    except Exception as error:
        print(f"Landlock's keeper: {error}", file=sys.stderr, flush=True)
    finally:
        os._exit(status)
