"""The viewer's WebSocket behind the calls of a plain socket, so that a client written for TCP can use it."""

from wsproto import ConnectionType, WSConnection
from wsproto.events import AcceptConnection, BytesMessage, CloseConnection, Request, TextMessage
from wsproto.utilities import ProtocolError


class FramedSocket:
    """Each `sendall` is one message. Any other call goes to the socket beneath."""

    def __init__(self, sock, host):
        self.raw, self._frames = sock, WSConnection(ConnectionType.CLIENT)
        self._is_open, self._text, self._lines = False, "", b""
        sock.sendall(self._frames.send(Request(host, "/ws")))
        while not self._is_open:
            if not self._read():
                raise ConnectionError("the handshake was cut")

    def frame(self, data):
        try:
            return self._frames.send(BytesMessage(data))
        except ProtocolError:
            raise ConnectionError("it is closed") from None

    def sendall(self, data):
        self.raw.sendall(self.frame(data))

    def recv(self, size):
        while not self._lines and self._read():
            pass
        data, self._lines = self._lines[:size], self._lines[size:]
        return data

    def _read(self):
        if not (data := self.raw.recv(65536)):
            return False
        try:
            self._frames.receive_data(data)
        except ProtocolError:
            return False
        for event in self._frames.events():
            self._is_open |= isinstance(event, AcceptConnection)
            if isinstance(event, CloseConnection):
                return False
            if isinstance(event, TextMessage):
                self._text += event.data
                if event.message_finished:
                    self._lines, self._text = self._lines + f"{self._text}\n".encode(), ""
        return True

    def __getattr__(self, name):
        return getattr(self.raw, name)
