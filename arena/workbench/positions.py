"""Each decision of a recorded game as its seat saw it, for a policy to learn from."""

from collections.abc import Iterator
from typing import Any

from arena.core.bots.driver import Driver
from arena.core.bots.observation import observe
from arena.core.cards import CARDS, Card
from arena.core.protocol.lines import parse_notice
from arena.results.records.game import Game
from arena.results.records.replay import transcript

_DIGITS = bytes.maketrans(b"\0\1", b"01")


def positions_in(game: Game) -> Iterator[dict[str, Any]]:
    """Seat by seat. What the dealer chose, at a fault, after a forfeit or for a bot that was not asked, is left out."""
    for seat, name in enumerate(game.players):
        tracker, passed = Driver.tracker(game.rules), list[Card]()
        faulted = {fault.turn for fault in game.faults if fault.seat == seat}
        left_at = [(forfeit.round, forfeit.trick) for forfeit in game.forfeits if forfeit.seat == seat]
        for line, chosen in transcript(game, seat):
            tracker.hear(line)
            (verb, words, fields), view = parse_notice(line), tracker.view
            if verb in game.rules.opening_verbs:
                passed = []
            if chosen is None:
                continue
            if int(words[0]) not in faulted and (view.round, view.trick_number()) not in left_at:
                yield {
                    "game": game.id,
                    "rules": game.rules.name,
                    "round": view.round,
                    "trick": view.trick_number(),
                    "seat": seat,
                    "player": name,
                    "kind": view.kind(),
                    "ask": view.arguments(),
                    "passed": list(passed),
                    "legal": fields["legal"].split(","),
                    "chosen": chosen,
                    "observation": observe(view, passed).translate(_DIGITS).decode(),
                }
            if verb in game.rules.optional_prompts and chosen in CARDS:
                passed.append(CARDS[chosen])
