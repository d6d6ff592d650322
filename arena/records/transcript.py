"""What a seat was told in a recorded game, line for line."""

from collections.abc import Iterator

from arena.games.hearts.rules import Round
from arena.protocol import notices
from arena.records.game import Game


def told(game: Game, seat: int) -> Iterator[tuple[str, int | None]]:
    """Each line from `GAME` to `END`. A prompt comes with the number of the card that was then played."""
    record = game.seats[seat]
    faults = {fault.turn: fault for fault in game.faults if fault.seat == seat}
    overtime = dict(record.overtime)
    turn, bank, totals = record.first_turn, record.bank, [0, 0, 0, 0]
    yield notices.game(seat, game.id, game.players, record.seed), None
    for number, played in enumerate(game.rounds, 1):
        yield notices.hand(played.hand(seat), number), None
        state = Round(played.deal)
        for card in played.plays:
            if state.turn == seat and turn < record.first_turn + record.turns:
                yield notices.prompt(turn, state.trick, state.legal, record.ms, bank), card
                if fault := faults.get(turn):
                    yield notices.fault(turn, fault.kind, fault.played, fault.rule, game.ends_seat(fault)), None
                bank -= overtime.get(turn, 0)
                turn += 1
            if trick := state.play(card):
                yield notices.trick(*trick), None
        totals = [total + points for total, points in zip(totals, played.points, strict=True)]
        yield notices.round_over(totals, played.points, played.moon), None
    yield notices.end(game.scores, game.places, [forfeit.seat for forfeit in game.forfeits]), None
