"""Taking the dealer through a recorded game again: for its rounds, or for what a seat was told."""

from collections import Counter
from collections.abc import Iterator, Mapping

from arena.core.cards import spell
from arena.core.dealer import Dealer
from arena.core.errors import CheckError
from arena.core.interface import Round
from arena.core.protocol import notices
from arena.results.records.game import BY_A_FAULT, Fault, Forfeit, Game, when


def dealer_of(game: Game, outboxes: Mapping[int, list[str]] | None = None) -> Dealer:
    """One that holds the game's deals, and has played nothing yet."""
    deck = set(game.rules.deck)
    for number, record in enumerate(game.rounds, 1):
        if (missing := deck.difference(record.deal)) or len(record.deal) != len(deck):
            nobodys = " ".join(spell(sorted(missing)))
            raise CheckError(f"game {game.id}, round {number}: the hands are not one deck; nobody holds {nobodys}")
    return Dealer(game.rules, [record.deal for record in game.rounds], outboxes)


def moves(game: Game, dealer: Dealer) -> Iterator[tuple[Round, int, int]]:
    """Each action with its microseconds, and the round as it stands before the dealer makes it.

    Raises `CheckError` at the first action or score that the rules do not give.
    """
    words = game.rules.words
    for number, record in enumerate(game.rounds, 1):
        state, where = dealer.round, f"game {game.id}, round {number}"
        if dealer.is_over:
            raise CheckError(f"{where}: the game was already over, at {dealer.totals}")
        for action, micros in zip(record.actions, record.micros, strict=True):
            if not state.legal >> action & 1:
                play = f"{words[action]} ({state.broken_rule(action)})" if action < len(words) else "what is no card"
                raise CheckError(
                    f"game {game.id}, {when(number, state.trick_number)}: seat {state.turn} cannot play {play}"
                )
            yield state, action, micros
            dealer.play(action)
        if state.legal:
            raise CheckError(f"{where}: it stops in trick {state.trick_number}")
        if list(record.points) != (points := state.points()):
            raise CheckError(f"{where}: the points are given as {list(record.points)}, but the cards give {points}")


def replayed(game: Game) -> Dealer:
    """The dealer at the end of the game, with all of its rounds."""
    dealer = dealer_of(game)
    for _ in moves(game, dealer):
        pass
    return dealer


def opening_steps(game: Game) -> dict[Fault | Forfeit, int]:
    """For each fault and forfeit that came before a round's tricks, which action of that round it was at, from 1."""
    steps: dict[Fault | Forfeit, int] = {}
    faults = {(fault.seat, fault.turn): fault for fault in game.faults if not fault.trick}
    forfeits = {(forfeit.seat, forfeit.round): forfeit for forfeit in game.forfeits if not forfeit.trick}
    turns, made = [seat.first_turn - 1 for seat in game.seats], Counter[int]()
    for state, _, micros in moves(game, dealer_of(game)) if faults or forfeits else ():
        seat = state.turn
        made[state.number] += 1
        if state.is_asked_of(game.seats[seat].answers):
            turns[seat] += 1
            if fault := faults.get((seat, turns[seat])):
                steps[fault] = made[state.number]
            forfeit = forfeits.get((seat, state.number))
            if forfeit and (fault and game.ends_seat(fault) if forfeit.reason in BY_A_FAULT else not micros):
                steps.setdefault(forfeit, made[state.number])
    return steps


def transcript(game: Game, seat: int) -> Iterator[tuple[str, str | None]]:
    """Each line from `GAME` to `END`. A prompt comes with the word that was then played.

    The turns that a stand-in took have no prompt.
    """
    record, outbox = game.seats[seat], list[str]()
    faults = {fault.turn: fault for fault in game.faults if fault.seat == seat}
    overtime, turn, bank = dict(record.overtime), record.first_turn, record.bank
    dealer = dealer_of(game, {seat: outbox})
    dealer.begin(game.id, game.players, [each.seed for each in game.seats], game.info.anonymous)
    for state, action, _ in moves(game, dealer):
        if state.turn == seat and state.is_asked_of(record.answers) and turn < record.first_turn + record.turns:
            yield from ((line, None) for line in outbox)
            outbox.clear()
            if not game.stand_in_at(seat, turn):
                yield state.prompt(turn, record.ms, bank), game.rules.words[action]
            if fault := faults.get(turn):
                outbox.append(notices.fault(turn, fault.kind, fault.played, fault.rule, game.ends_seat(fault)))
            bank -= overtime.get(turn, 0)
            turn += 1
    dealer.finish(game.forfeiters)
    yield from ((line, None) for line in outbox)
