"""`/ws`: the HTTP handshake of a WebSocket. Its socket then goes to the server, and the viewer has no more to do."""

import socket

import trio
from starlette.datastructures import Headers
from wsproto import ConnectionType, WSConnection
from wsproto.events import AcceptConnection, RejectConnection, RejectData, Request
from wsproto.utilities import RemoteProtocolError

from arena.server.log import Log
from arena.server.server import Server
from arena.server.session import Caller
from arena.web.answers import RefusalError, encode
from arena.web.guard import Guard
from arena.web.play_policy import PlayPolicy

REQUEST_STARTS = (b"GET /ws ", b"GET /ws?")
MOST_HEAD = 1 << 14
NOT_A_WEBSOCKET = "/ws takes a WebSocket, on a connection of its own; a proxy must pass on Upgrade and Connection"


class Upgrader:
    """Answers a connection whose first request is for `/ws`."""

    def __init__(self, server: Server | None, policy: PlayPolicy | None, guard: Guard, log: Log) -> None:
        self._server, self._policy, self._guard, self._log = server, policy, guard, log

    async def answer(self, stream: trio.SocketStream, head: bytes) -> None:
        """`head` is what has been read so far."""
        peer, handshake = stream.socket.getpeername()[0], WSConnection(ConnectionType.SERVER)
        while b"\r\n\r\n" not in head and len(head) <= MOST_HEAD and (more := await stream.receive_some(MOST_HEAD)):
            head += more
        await self._guard.take_turn()
        try:
            server, caller = self._judge(peer, _headers(handshake, head))
        except RefusalError as error:
            self._log(f"{peer} was refused a WebSocket: {error}")
            await stream.send_all(_rejection(error))
            return
        await stream.send_all(handshake.send(AcceptConnection()))
        trio.lowlevel.notify_closing(stream.socket)
        server.acceptor.admit(socket.socket(fileno=stream.socket.detach()), caller)

    def _judge(self, peer: str, headers: Headers) -> tuple[Server, Caller]:
        self._guard.check_host(headers)
        if self._server is None or self._policy is None:
            raise RefusalError(403, "nobody may play here; that needs `arena serve`, without --no-play")
        self._policy.check(peer, headers)
        return self._server, self._policy.caller(peer, headers)


def _headers(handshake: WSConnection, head: bytes) -> Headers:
    if len(head) > MOST_HEAD or not head.endswith(b"\r\n\r\n"):
        raise RefusalError(400, f"send one request of at most {MOST_HEAD} bytes, and wait for its answer")
    try:
        handshake.receive_data(head)
        request = next(handshake.events(), None)
    except (RemoteProtocolError, UnicodeError):
        request = None
    if not isinstance(request, Request):
        raise RefusalError(400, NOT_A_WEBSOCKET)
    return Headers(raw=[(b"host", request.host.encode()), *request.extra_headers])


def _rejection(error: RefusalError) -> bytes:
    body, http = encode({"error": str(error)}), WSConnection(ConnectionType.SERVER)
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    rejection = RejectConnection(error.http_status, [*headers, (b"connection", b"close")], has_body=True)
    return http.send(rejection) + http.send(RejectData(body))
