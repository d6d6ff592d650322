"""The Belote mode: carrying bytes between a link and the referee, without delaying any Hearts table."""

from collections.abc import Callable
from functools import partial
from time import perf_counter

import trio

from arena.belote.wire import Conversation
from arena.protocol.requests import redacted
from arena.table.hub import TICK, Hub
from arena.table.link import Link
from arena.table.peer import Peer

IDLE_SECONDS = 3600
PIECE = 512
"""Bytes refereed at a go: some forty tricks, in about a third of a millisecond."""
REST = 4
"""While Hearts is being played, all Belote streams together rest this many times as long as they work."""


class BeloteDesk:
    def __init__(self, hub: Hub, hearts_in_play: Callable[[], bool]) -> None:
        self._hub, self._hearts_in_play = hub, hearts_in_play
        self._turn = trio.Lock()
        self.peers: set[Peer] = set()

    def serve(self, peer: Peer) -> None:
        peer.send("READY\n")
        peer.link.pause()
        self.peers.add(peer)
        self._hub.spawn(partial(self._converse, peer, peer.detach()))

    async def _converse(self, peer: Peer, data: bytes) -> None:
        conversation, link = Conversation(), peer.link
        while not conversation.over:
            with trio.move_on_after(IDLE_SECONDS) as silence:
                data = data or await _receive(link, self._hub)
            if silence.cancelled_caught:
                peer.goodbye("idle", f"nothing came for {IDLE_SECONDS} s; connect again")
                break
            piece, data = data[:PIECE], data[PIECE:]
            async with self._turn:
                began = perf_counter()
                _log(peer, "<", piece)
                answers = conversation.feed(piece)
                _log(peer, ">", answers)
                link.send(answers)
                if self._hearts_in_play() and len(piece) == PIECE:
                    await trio.sleep(REST * (perf_counter() - began))
            while link.backlog:  # it sends faster than it reads
                await trio.sleep(TICK)
        self.peers.remove(peer)
        link.close()


async def _receive(link: Link, hub: Hub) -> bytes:
    arrived, received = trio.Event(), b""

    def on_data(data: bytes) -> None:
        nonlocal received
        received = data
        link.pause()
        arrived.set()
        hub.give_way()

    link.on_data = on_data
    link.resume()
    await arrived.wait()
    return received


def _log(peer: Peer, direction: str, data: bytes) -> None:
    if peer.tap:
        for line in data.decode("utf-8", "replace").splitlines():
            peer.tap(direction, redacted(line))
