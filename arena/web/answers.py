"""The JSON interface's answers about one game, and what all of its answers have in common.

A stored game is given whole, and a live one only as far as its whole table has seen.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from arena.core.errors import ArenaError
from arena.core.interface import Rules
from arena.core.registry import PLAIN
from arena.results.records.export import to_json
from arena.results.records.game import FORFEIT_REASONS, Fault, Forfeit, Game
from arena.results.records.replay import opening_steps, replayed
from arena.server.table.table import PublicState, Table

Json = dict[str, Any]


class RefusalError(ArenaError):
    """A question with no answer, and the HTTP status that says why."""

    def __init__(self, http_status: int, message: str) -> None:
        super().__init__(message)
        self.http_status = http_status


def encode(answer: Json) -> bytes:
    return json.dumps(answer, separators=(",", ":")).encode()


def about(rules: Rules) -> Json:
    named = {"rules": rules.name, "rules_title": rules.title, "rules_text": rules.explanation}
    return named | {"rules_game": rules.game}


def unless_plain(rules: Rules) -> Json:
    """A plain game names no rules, here as in an export."""
    return {} if rules == PLAIN else about(rules)


def unless_alike(players: Sequence[str], shown: Sequence[str]) -> Json:
    """People's names as they typed them, if the players' names do not say as much."""
    return {} if players == shown else {"shown": shown}


def stored_game(game: Game) -> Json:
    added = {"live": False, "notes": stored_notes(game), "results": replayed(game).results()}
    return to_json(game) | unless_plain(game.rules) | unless_alike(game.players, game.shown) | added


def stored_notes(game: Game) -> list[Json]:
    return _notes([(fault, fault.reason) for fault in game.faults], game.forfeits, opening_steps(game))


def live_game(state: PublicState) -> Json:
    """Which rule a refused answer broke stays unsaid, since that tells what its seat holds."""
    faults = [(fault, fault.reason if fault.rule is None else f"an illegal {_kind(fault)}") for fault in state.faults]
    return {
        **state.info.to_json(),
        **unless_plain(state.info.rules),
        "players": state.players,
        **unless_alike(state.players, state.shown),
        **({"covers": [cover._asdict() for cover in state.covers]} if state.covers else {}),
        "rounds": state.rounds,
        "live": True,
        "notes": _notes(faults, state.forfeits, {}),
        "results": state.results,
    }


def _kind(fault: Fault) -> str:
    return "card" if fault.trick else "answer"


def table_in_play(table: Table) -> Json:
    number, totals = table.score()
    named = unless_plain(table.info.rules) | unless_alike(table.players, table.shown)
    return {"id": table.info.id, "players": table.players, "scores": totals, "round": number, **named}


def _notes(
    faults: Sequence[tuple[Fault, str]], forfeits: Sequence[Forfeit], steps: Mapping[Fault | Forfeit, int]
) -> list[Json]:
    def note(event: Fault | Forfeit, kind: str, text: str) -> Json:
        place = {"round": event.round, "trick": event.trick} | ({"step": steps[event]} if event in steps else {})
        return {"kind": kind, "seat": event.seat, **place, "text": text}

    notes = [note(fault, "fault", f"{reason}; {fault.consequence}") for fault, reason in faults]
    notes += [note(forfeit, "forfeit", FORFEIT_REASONS[forfeit.reason]) for forfeit in forfeits]
    return sorted(notes, key=lambda note: (note["round"], note["trick"]))
