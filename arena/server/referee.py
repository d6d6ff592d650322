"""The Belote mode: carrying bytes between a link and the referee, without delaying any table."""

from collections.abc import Callable
from functools import partial
from time import perf_counter

import trio

from arena.belote.wire import Conversation
from arena.core.protocol.lines import CLIENT_LINE_LIMIT
from arena.core.protocol.requests import redacted
from arena.server.net.link import Link, LinkState
from arena.server.net.peer import Peer
from arena.server.net.reactor import TICK, Reactor

IDLE_SECONDS = 3600
PIECE = 512
"""Bytes refereed at a go, with the rest of their last line: some forty tricks."""
REST = 4
"""While any game is being played, all Belote streams together rest this many times as long as they work."""
BRIEF = 0.0001
"""Seconds of work that earn no rest, so that a client that sends a trick at a time is answered at once."""
LONGEST_PAUSE = 0.25


class RefereeService:
    """Serves the connections that said `BELOTE`, one piece of input at a time among them all."""

    def __init__(self, reactor: Reactor, games_in_play: Callable[[], bool]) -> None:
        self._reactor, self._games_in_play = reactor, games_in_play
        self._turn = trio.Lock()
        self.peers: set[Peer] = set()

    def serve(self, peer: Peer) -> None:
        peer.send("READY\n")
        peer.link.pause()
        self.peers.add(peer)
        self._reactor.spawn(partial(self._converse, peer, peer.detach()))

    async def _converse(self, peer: Peer, data: bytes) -> None:
        conversation, link, unlogged = Conversation(), peer.link, b""
        while not (conversation.over or link.state is LinkState.CLOSED):
            if not data:
                with trio.move_on_after(IDLE_SECONDS) as silence:
                    data = await _receive(link, self._reactor)
                if silence.cancelled_caught:
                    peer.goodbye("idle", f"nothing came for {IDLE_SECONDS} s; connect again")
                    break
            end = data.find(b"\n", PIECE) + 1 or len(data)
            piece, data = data[:end], data[end:]
            if peer.tap:  # a read may end anywhere in a line
                whole, ended, unlogged = (unlogged + piece).rpartition(b"\n")
                _log(peer, "<", whole + ended)
                if not piece or len(unlogged) > CLIENT_LINE_LIMIT:
                    _log(peer, "<", unlogged)
                    unlogged = b""
            await self._answer(peer, conversation, piece)
            if link.backlog and not await _drained(link):
                peer.goodbye("idle", f"you read nothing for {IDLE_SECONDS} s; read the answers as you send")
                break
        self.peers.remove(peer)
        link.close()

    async def _answer(self, peer: Peer, conversation: Conversation, piece: bytes) -> None:
        async with self._turn:
            began = perf_counter()
            answers = conversation.feed(piece)
            _log(peer, ">", answers)
            peer.link.send(answers)
            worked = perf_counter() - began
            if worked > BRIEF and self._games_in_play():
                await trio.sleep(REST * worked)


async def _drained(link: Link) -> bool:
    """Wait for a client that sends faster than it reads. Nothing is read from it meanwhile, which slows it."""
    pause = TICK
    with trio.move_on_after(IDLE_SECONDS):
        while link.backlog:
            await trio.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE)
    return not link.backlog


async def _receive(link: Link, reactor: Reactor) -> bytes:
    arrived, received = trio.Event(), b""

    def on_data(data: bytes) -> None:
        nonlocal received
        received = data
        link.pause()
        arrived.set()
        reactor.give_way()

    link.deliver_to(on_data)
    link.resume()
    await arrived.wait()
    return received


def _log(peer: Peer, direction: str, data: bytes) -> None:
    if peer.tap:
        for line in data.decode("utf-8", "replace").splitlines():
            peer.tap(direction, redacted(line))
