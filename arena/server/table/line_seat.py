"""A seat whose bot is at the far end of a link: a TCP client, or a process that the arena started."""

from arena.core.cards import NUMBERS
from arena.core.interface import Round
from arena.core.protocol.requests import Opening, PeerError, Play, Quit, Request, Wish, redacted
from arena.core.text import printable
from arena.results.records.game import Clock
from arena.server.net.peer import Peer
from arena.server.table.seat import Seat

_CARD_ENDINGS = {f"{name}\n".encode(): card for name, card in NUMBERS.items()}


class LineSeat(Seat):
    """Sends its bot the lines of the game, and judges the lines that come back."""

    def __init__(self, name: str, clock: Clock) -> None:
        super().__init__(name, clock)
        self.peer: Peer | None = None
        self.quitting = False
        """It has said `QUIT after=game`."""

    def attach(self, peer: Peer) -> None:
        self.peer, self.dropped_at = peer, None
        peer.hand_to(self, None if peer.tap else self._receive, self.detailed)

    def take_turn(self, state: Round) -> str | None:
        """`prompt` and `take_pending` are written out, since a call costs 2% of a card."""
        self.turn = turn = self.turn + 1
        prompt = self.prompt(state, self.ms, self.bank) if self.detailed else state.prompt(turn, self.ms, self.bank)
        outbox, peer, delivered = self.outbox, self.peer, self._delivered
        self._delivered = count = len(outbox)
        lines = (outbox[delivered] if count == delivered + 1 else "".join(outbox[delivered:])) + prompt
        if peer is not None and peer.is_orderly:
            peer.link.send(lines.encode())
        elif peer is not None:
            peer.send_prompt(lines)
        return None

    def flush(self) -> None:
        if (pending := self.take_pending()) and self.peer:
            self.peer.send("".join(pending))

    def poll(self) -> None:
        if self.peer:
            self.peer.link.poll()

    def _receive(self, data: bytes) -> None:
        """Nearly every read is exactly the awaited line in the usual spelling, which needs no parsing."""
        table, peer = self.table, self.peer
        assert peer is not None
        if table is not None and table.asked is self and peer.is_orderly and not peer.link.backlog:
            card = _CARD_ENDINGS.get(data.removeprefix(b"PLAY %d " % self.turn))
            if card is not None and len(data) > 3:
                table.answer_card(self, card)
                return
        peer.receive(data)

    def request(self, request: Request) -> None:
        if isinstance(request, Play):
            if not self.table or self.table.asked is not self:
                raise PeerError("turn", "no turn is open for you; wait for a prompt, and answer it once, in time")
            if request.turn != self.turn:
                verbs = " or ".join(["LEAD", "FOLLOW", *self.table.info.rules.prompts_among(self.answers)])
                raise PeerError("turn", f"the open turn is {self.turn}; copy the number from the latest {verbs}")
            self.table.answer(request.word)
        elif isinstance(request, Wish):
            self.wish(request)
        elif isinstance(request, Opening):
            raise PeerError("syntax", f"{request.verb} comes too late: you have said HELLO; answer prompts with PLAY")
        elif not (request.after_game and self.table):
            self.quit(request)
        else:
            self.quitting = True

    def tell_fault(self, line: str) -> None:
        if self.peer and (partial := self.peer.splitter.partial):
            shown = printable(redacted(partial.decode("utf-8", "replace")), 60)
            self.peer.refuse(PeerError("syntax", f"'{shown}' has no end yet; finish each line with a newline"))
        super().tell_fault(line)

    def wish(self, request: Wish) -> None:
        """Only for one that is `detailed`."""
        raise NotImplementedError

    def quit(self, request: Quit) -> None:
        """It has asked to leave now."""
        raise NotImplementedError

    def lost(self, why: str) -> None:
        raise NotImplementedError
