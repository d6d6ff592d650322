"""What the referee says when it cannot accept a line."""

from arena.core.errors import CheckError


class BeloteError(CheckError):
    """A misplay, or input that is no deal. `str(error)` is the sentence, and what does not apply is `None`."""

    kind: str
    """One stable word, such as "revoke"."""
    evidence: str
    """What proves the misplay, or how to put the input right."""
    player: int | None
    """The player at fault, 1 to 4."""
    card: str | None
    """The card that was refused."""
    trick: int | None
    """The trick that was refused, 1 to 8."""
    earlier_trick: int | None
    """The trick that proves the misplay."""
    suspects: tuple[int, ...]
    """The players of whom at least one is at fault. It is just `player` when that is known."""

    def __init__(
        self,
        kind: str,
        sentence: str,
        evidence: str,
        player: int | None = None,
        card: str | None = None,
        trick: int | None = None,
        earlier_trick: int | None = None,
        suspects: tuple[int, ...] = (),
    ) -> None:
        super().__init__(kind, sentence, evidence)  # these three rebuild it when it is pickled or copied
        self.kind = kind
        self.evidence = evidence
        self.player = player
        self.card = card
        self.trick = trick
        self.earlier_trick = earlier_trick
        self.suspects = (player,) if player else suspects

    def __str__(self) -> str:
        return str(self.args[1])
