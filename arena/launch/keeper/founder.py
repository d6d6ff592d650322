"""Forking a keeper for each sandbox, which is several times quicker than to start a new Python."""

import marshal
import os
import sys

from arena.launch.keeper import kernel
from arena.launch.keeper.keeper import Orders, keep


def main(clone: str) -> None:
    """Each request on standard input is four descriptors: a bot's three pipes and its orders. A pid answers it.

    `clone` is that call's number on this processor.
    """
    while descriptors := kernel.receive_descriptors(0):
        if not (keeper := kernel.fork_sibling(int(clone))):
            os._exit(_as_keeper(descriptors))
        os.write(0, keeper.to_bytes(4))
        for each in descriptors:
            os.close(each)


def _as_keeper(descriptors: list[int]) -> int:
    try:
        os.setsid()
        orders = Orders()
        vars(orders).update(marshal.loads(os.pread(descriptors[3], os.fstat(descriptors[3]).st_size, 0)))
        for number, pipe in enumerate(descriptors[:3]):
            os.dup2(pipe, number)
        for each in descriptors:
            os.close(each)
        return keep(orders)
    except Exception as error:
        print(f"Landlock's keeper: {error}", file=sys.stderr, flush=True)
        return 1
