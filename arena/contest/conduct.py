"""Checking that a record's faults, forfeits, turns, clocks and date are those of a game that a table could have dealt.

A move may take longer than its clock with no overtime noted: the server may have stalled, and the first release never
charged a house bot that thinks. So the times bound the overtime from above only.
"""

from datetime import UTC, datetime, timedelta

from arena.cards import NAMES, NUMBERS, read_card
from arena.errors import CheckError
from arena.games.hearts import rules
from arena.house.simple import duck_plays
from arena.records.game import FAULTS_ALLOWED, MOST_MICROS, MOST_MS, Fault, Forfeit, Game, moment_of

FIRST_RELEASE = datetime(2026, 12, 25, tzinfo=UTC)
CLOCKS_DIFFER = timedelta(days=1)
"""How far the clocks of two honest machines may be apart, or one may be set back."""
_LONG_BEFORE = timedelta(days=365)


def check_conduct(game: Game) -> None:
    """Raises `CheckError` at the first thing that cannot have happened. The game has passed `check_play`."""
    if len({seat.seed for seat in game.seats}) < 4:
        raise CheckError(f"game {game.id}: two seats have the same seed")
    if game.info.rated and len({name.lower() for name in game.players}) < 4:
        raise CheckError(f"game {game.id}: one name has two seats of a rated game")
    for seat in range(4):
        _check_faults(game, seat)
    is_eventful = game.faults or game.forfeits or any(seat.overtime for seat in game.seats)
    for seat, times in enumerate(_check_dealers_cards(game) if is_eventful else [[]] * 4):
        _check_clock(game, seat, times)
    _check_date(game)


def _ordinal(event: Fault | Forfeit) -> int:
    """Which of its seat's cards it is about, from 1."""
    return 13 * (event.round - 1) + event.trick


def _check_faults(game: Game, seat: int) -> None:
    where, record = f"game {game.id}: seat {seat}", game.seats[seat]
    faults = [fault for fault in game.faults if fault.seat == seat]
    forfeits = [forfeit for forfeit in game.forfeits if forfeit.seat == seat]
    if len(forfeits) > 1:
        raise CheckError(f"{where} forfeits twice")
    reason, last = (forfeits[0].reason, _ordinal(forfeits[0])) if forfeits else (None, 13 * len(game.rounds))
    ended_by_fault = reason in ("faults", "dropped")
    may_have_left_unasked = reason is not None and not ended_by_fault
    ordinals = list(map(_ordinal, faults))
    if (
        len(faults) > FAULTS_ALLOWED
        or (len(faults) == FAULTS_ALLOWED) != (reason == "faults")
        or ordinals != sorted(set(ordinals))
        or max(ordinals, default=0) > last - may_have_left_unasked
        or (ended_by_fault and last not in ordinals)
        or (reason == "dropped" and faults[-1].kind != "timeout")
    ):
        raise CheckError(f"{where} has {len(faults)} faults, which does not fit the forfeits")
    if not last - may_have_left_unasked <= record.turns <= last:
        raise CheckError(f"{where} was asked {record.turns} times, which does not fit the forfeits")
    for fault in faults:
        if fault.turn != (turn := record.first_turn + _ordinal(fault) - 1):
            raise CheckError(f"{where} has a fault at turn {fault.turn}, but that card was its turn {turn}")
        if fault.kind == "timeout" and not (record.ms or game.ends_seat(fault)):
            raise CheckError(f"{where} runs out of time at turn {fault.turn}, but has no clock")


def _check_dealers_cards(game: Game) -> list[list[int]]:
    """Check those played after a fault or a forfeit, and give the microseconds of each seat's moves."""
    faults = {fault[:3]: fault for fault in game.faults}
    forfeits = {forfeit.seat: forfeit for forfeit in game.forfeits}
    times: list[list[int]] = [[], [], [], []]
    for number, record in enumerate(game.rounds, 1):
        state = rules.Round(record.deal)
        for at, (card, micros) in enumerate(zip(record.plays, record.micros, strict=True)):
            seat, trick = state.turn, at // 4 + 1
            times[seat].append(micros)
            if fault := faults.get((seat, number, trick)):
                _check_fault(fault, card, state, f"game {game.id}, round {number}, trick {trick}")
            elif seat in forfeits and len(times[seat]) >= _ordinal(forfeits[seat]):
                where = f"game {game.id}, round {number}, trick {trick}"
                if card != (ducked := duck_plays(state)):
                    played = f"duck plays {NAMES[ducked]} for it, not {NAMES[card]}"
                    raise CheckError(f"{where}: seat {seat} has forfeited, so {played}")
                if micros:
                    raise CheckError(f"{where}: seat {seat} has forfeited, so its card takes no time")
            state.play(card)
    return times


def _check_fault(fault: Fault, card: int, state: rules.Round, where: str) -> None:
    if not fault.played == NAMES[card] == NAMES[rules.lowest(state.legal)]:
        raise CheckError(f"{where}: after a fault the dealer plays the lowest legal card")
    if fault.kind == "timeout":
        if fault.rule is not None or fault.sent is not None:
            raise CheckError(f"{where}: a time-out has no card that was sent, and breaks no rule")
        return
    sent = read_card(fault.sent or "")
    broken = state.broken_rule(NUMBERS[sent] if sent else None)
    if fault.sent is None or broken is None or broken != fault.rule:
        truth = f"breaks the rule {broken}" if broken else "is legal"
        raise CheckError(f"{where}: the fault gives the rule as {fault.rule}, but '{fault.sent or ''}' {truth}")


def _check_clock(game: Game, seat: int, times: list[int]) -> None:
    where, record = f"game {game.id}: seat {seat}", game.seats[seat]
    if max(record.ms, record.bank) > MOST_MS:
        raise CheckError(f"{where} has a clock or a bank of more than {MOST_MS:,} ms")
    turns = [turn for turn, _ in record.overtime]
    asked = range(record.first_turn, record.first_turn + record.turns)
    if turns != sorted(set(turns)) or not all(record.ms and turn in asked and ms for turn, ms in record.overtime):
        raise CheckError(f"{where} has overtime at turns {turns[:10]}, which does not fit its turns and its clock")
    timeouts = {fault.turn for fault in game.faults if fault.seat == seat and fault.kind == "timeout" and record.ms}
    overtime, bank = dict(record.overtime), record.bank
    for turn in sorted({*overtime, *timeouts}):
        drawn, micros = overtime.get(turn, 0), times[turn - record.first_turn]
        bank -= drawn
        if bank < 0:
            raise CheckError(f"{where} has more overtime than its bank of {record.bank} ms")
        if turn in timeouts and bank:
            raise CheckError(f"{where} runs out of time at turn {turn}, but has {bank} ms left in its bank")
        if micros != MOST_MICROS and micros < 1000 * (record.ms + drawn - 1):
            taken = f"the move took {micros // 1000} ms"
            raise CheckError(f"{where} has {drawn} ms of overtime past its {record.ms} ms at turn {turn}, but {taken}")


def _check_date(game: Game) -> None:
    finished, now = moment_of(game.finished), datetime.now(UTC)
    where = f"game {game.id}: it is dated {game.finished}"
    if finished is None:
        raise CheckError(f"{where}, which is no time such as 2027-01-31T20:15:00Z")
    if now < FIRST_RELEASE:  # this machine's clock is wrong, so it cannot judge another's
        return
    if finished > now + CLOCKS_DIFFER:
        raise CheckError(f"{where}, which is still to come; if this machine's date is wrong, set it")
    if finished < FIRST_RELEASE - _LONG_BEFORE:
        raise CheckError(f"{where}, long before there was a Card Arena")
