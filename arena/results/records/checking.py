"""Checking that a record is one that a table could have made: its deals, its play, its faults and its clocks.

Each check raises `CheckError` at the first thing that cannot have happened.

A move may take longer than its clock with no overtime noted: the server may have stalled, and the first release never
charged a house bot that thinks. So the times bound the overtime from above only.
"""

from arena.core import deals
from arena.core.cards import spell
from arena.core.dealer import Dealer
from arena.core.errors import CheckError
from arena.core.interface import Round, Rules
from arena.results.records.game import BY_A_FAULT, FAULTS_ALLOWED, MOST_MICROS, MOST_MS, Fault, Forfeit, Game, when
from arena.results.records.replay import dealer_of, moves, replayed

_Turn = tuple[int, int, int]
"""A round, a trick and the microseconds taken, for an action that a seat is asked for unless it has forfeited."""


def check_deals(game: Game, secret: bytes) -> None:
    """The hands are those that the secret gives."""
    rules = game.rules
    for number, record in enumerate(game.rounds, 1):
        where = f"game {game.id}, round {number}: the secret"
        again = record._replace(deal=deals.deal(secret, game.info.deal, number, rules.deck))
        hands = zip(rules.dealt_hands(again, number), rules.dealt_hands(record, number), strict=True)
        for seat, (due, held) in enumerate(hands):
            if due != held:
                raise CheckError(f"{where} deals seat {seat} another hand: {' '.join(spell(due))}")
        if (due := rules.dealt_face_up(again)) != rules.dealt_face_up(record):
            raise CheckError(f"{where} turns up another card: {' '.join(spell(due))}")


def check_play(game: Game) -> None:
    """Every action, score and place is one that the rules give."""
    _check_result(game, replayed(game))


def check_game(game: Game) -> None:
    """All of `check_play`, and then each seat's turns, faults, forfeit and clock."""
    dealer, turns, unasked = dealer_of(game), [list[_Turn]() for _ in range(4)], False
    for state, _, micros in moves(game, dealer):
        if state.is_asked_of(game.seats[state.turn].answers):
            turns[state.turn].append((state.number, state.trick_number, micros))
        else:
            unasked = True
    _check_result(game, dealer)
    own_turns = [_check_faults(game, seat, turns[seat]) for seat in range(4)]
    if game.faults or game.forfeits or unasked:
        _check_dealers_actions(game, own_turns)
    for seat in range(4):
        _check_clock(game, seat, turns[seat])
    _check_covers(game, turns)


def _check_result(game: Game, dealer: Dealer) -> None:
    where, totals = f"game {game.id}", dealer.totals
    if not dealer.is_over:
        raise CheckError(f"{where}: it stops at {totals}, before {game.rules.ending}")
    if list(game.scores) != totals:
        raise CheckError(f"{where}: the scores are given as {list(game.scores)}, but the cards give {totals}")
    if list(game.places) != (places := game.rules.places(totals, game.forfeiters)):
        raise CheckError(f"{where}: the places are given as {list(game.places)}, but the scores give {places}")


def _ordinal(game: Game, event: Fault | Forfeit, turns: list[_Turn], claimed: int) -> int:
    """Which of its seat's turns an event is about, from 1. Of several before the tricks, the nearest to `claimed`."""
    found = [at for at, turn in enumerate(turns, 1) if turn[:2] == (event.round, event.trick)]
    if not found:
        raise CheckError(f"game {game.id}: seat {event.seat} has no turn in {when(event.round, event.trick)}")
    return min(found, key=lambda at: abs(at - claimed))


def _check_faults(game: Game, seat: int, turns: list[_Turn]) -> int:
    """Returns how many of its turns came before `duck` took over."""
    where, record = f"game {game.id}: seat {seat}", game.seats[seat]
    faults = [fault for fault in game.faults if fault.seat == seat]
    forfeits = [forfeit for forfeit in game.forfeits if forfeit.seat == seat]
    if len(forfeits) > 1:
        raise CheckError(f"{where} forfeits twice")
    reason = forfeits[0].reason if forfeits else None
    left = reason is not None and reason not in BY_A_FAULT  # perhaps before it was asked
    last = _ordinal(game, forfeits[0], turns, record.turns + left) if forfeits else len(turns)
    ordinals = [_ordinal(game, fault, turns, fault.turn - record.first_turn + 1) for fault in faults]
    if (
        len(faults) > FAULTS_ALLOWED
        or (len(faults) == FAULTS_ALLOWED) != (reason == "faults")
        or ordinals != sorted(set(ordinals))
        or max(ordinals, default=0) > last - left
        or (reason in BY_A_FAULT and last not in ordinals)
        or (reason == "dropped" and faults[-1].kind != "timeout")
    ):
        raise CheckError(f"{where} has {len(faults)} faults, which does not fit the forfeits")
    if not last - left <= record.turns <= last:
        raise CheckError(f"{where} was asked {record.turns} times, which does not fit the forfeits")
    for fault, ordinal in zip(faults, ordinals, strict=True):
        if fault.turn != (turn := record.first_turn + ordinal - 1):
            raise CheckError(f"{where} has a fault at turn {fault.turn}, but that card was its turn {turn}")
        if fault.kind == "timeout" and not (record.ms or record.person or game.ends_seat(fault)):
            raise CheckError(f"{where} runs out of time at turn {fault.turn}, but has no clock")
    return last - left


def _check_dealers_actions(game: Game, own_turns: list[int]) -> None:
    """Those that it made after a fault, for a forfeiter, and for a bot that does not answer such a prompt."""
    faults, counts = {(fault.seat, fault.turn): fault for fault in game.faults}, [0, 0, 0, 0]
    for state, action, micros in moves(game, dealer_of(game)):
        seat, record = state.turn, game.seats[state.turn]
        where = f"game {game.id}, {when(state.number, state.trick_number)}"
        counts[seat] += (asked := state.is_asked_of(record.answers))
        if asked and (fault := faults.get((seat, record.first_turn + counts[seat] - 1))):
            _check_fault(fault, action, state, game.rules, where)
        elif not asked or counts[seat] > own_turns[seat]:
            why = f"{where}: seat {seat} {'has forfeited' if asked else 'is not asked'}"
            if action != (ducked := state.duck()):
                words = game.rules.words
                raise CheckError(f"{why}, so duck plays {words[ducked]} for it, not {words[action]}")
            if micros:
                raise CheckError(f"{why}, so its card takes no time")


def _check_fault(fault: Fault, action: int, state: Round, rules: Rules, where: str) -> None:
    if not fault.played == rules.words[action] == rules.words[state.forced_action()]:
        raise CheckError(f"{where}: after a fault the dealer plays the lowest legal card, or passes a bid")
    if fault.kind == "timeout":
        if fault.rule is not None or fault.sent is not None:
            raise CheckError(f"{where}: a time-out has no card that was sent, and breaks no rule")
        return
    broken = state.broken_rule(rules.read_action(fault.sent or ""))
    if fault.sent is None or broken is None or broken != fault.rule:
        truth = f"breaks the rule {broken}" if broken else "is legal"
        raise CheckError(f"{where}: the fault gives the rule as {fault.rule}, but '{fault.sent or ''}' {truth}")


def _check_covers(game: Game, turns: list[list[_Turn]]) -> None:
    if game.info.rated and any(record.person for record in game.seats):
        raise CheckError(f"game {game.id}: it is rated, so no seat can be a person's")
    for cover in game.covers:
        record = game.seats[cover.seat]
        at = cover.turn - record.first_turn
        if not (record.person and 0 <= at < record.turns and turns[cover.seat][at][:2] == (cover.round, cover.trick)):
            where = f"turn {cover.turn}, {when(cover.round, cover.trick)}"
            raise CheckError(f"game {game.id}: seat {cover.seat} has no person to stand in for at {where}")


def _check_clock(game: Game, seat: int, turns: list[_Turn]) -> None:
    where, record = f"game {game.id}: seat {seat}", game.seats[seat]
    if max(record.ms, record.bank) > MOST_MS:
        raise CheckError(f"{where} has a clock or a bank of more than {MOST_MS:,} ms")
    slow = [turn for turn, _ in record.overtime]
    asked = range(record.first_turn, record.first_turn + record.turns)
    if slow != sorted(set(slow)) or not all(record.ms and turn in asked and ms for turn, ms in record.overtime):
        raise CheckError(f"{where} has overtime at turns {slow[:10]}, which does not fit its turns and its clock")
    timeouts = {fault.turn for fault in game.faults if fault.seat == seat and fault.kind == "timeout" and record.ms}
    overtime, bank = dict(record.overtime), record.bank
    for turn in sorted({*overtime, *timeouts}):
        drawn, micros = overtime.get(turn, 0), turns[turn - record.first_turn][2]
        bank -= drawn
        if bank < 0:
            raise CheckError(f"{where} has more overtime than its bank of {record.bank} ms")
        if turn in timeouts and bank:
            raise CheckError(f"{where} runs out of time at turn {turn}, but has {bank} ms left in its bank")
        if micros != MOST_MICROS and micros < 1000 * (record.ms + drawn - 1):
            taken = f"the move took {micros // 1000} ms"
            raise CheckError(f"{where} has {drawn} ms of overtime past its {record.ms} ms at turn {turn}, but {taken}")
