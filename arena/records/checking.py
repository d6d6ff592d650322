"""Checking a record against the rules, and against the secret that dealt it."""

from arena.cards import NAMES, spell
from arena.errors import CheckError
from arena.games import deals
from arena.games.hearts import rules
from arena.records.game import Game


def check_play(game: Game) -> None:
    """Raises `CheckError` at the first card, score or place that the rules do not give."""
    totals = [0, 0, 0, 0]
    for number, record in enumerate(game.rounds, 1):
        where = f"game {game.id}, round {number}"
        if rules.game_is_over(totals):
            raise CheckError(f"{where}: the game was already over, at {totals}")
        if missing := set(range(52)) - set(record.deal):
            raise CheckError(f"{where}: the hands are not one deck; nobody holds {' '.join(spell(sorted(missing)))}")
        state = rules.Round(record.deal)
        for move, card in enumerate(record.plays):
            if not state.legal >> card & 1:
                play = f"{NAMES[card]} ({state.broken_rule(card)})" if card < len(NAMES) else "what is no card"
                raise CheckError(f"{where}, trick {move // 4 + 1}: seat {state.turn} cannot play {play}")
            state.play(card)
        points = rules.round_score(state.taken)
        if list(record.points) != points:
            raise CheckError(f"{where}: the points are given as {list(record.points)}, but the cards give {points}")
        totals = [total + more for total, more in zip(totals, points, strict=True)]
    _check_result(game, totals)


def _check_result(game: Game, totals: list[int]) -> None:
    where = f"game {game.id}"
    if not rules.game_is_over(totals):
        raise CheckError(f"{where}: it stops at {totals}, before anyone reached {rules.GAME_OVER_AT}")
    if list(game.scores) != totals:
        raise CheckError(f"{where}: the scores are given as {list(game.scores)}, but the cards give {totals}")
    forfeits = [forfeit.seat for forfeit in game.forfeits]
    if list(game.places) != (places := rules.places(totals, forfeits)):
        raise CheckError(f"{where}: the places are given as {list(game.places)}, but the scores give {places}")


def check_deals(game: Game, secret: bytes) -> None:
    """Raises `CheckError` unless the hands are those that the secret gives."""
    for number, record in enumerate(game.rounds, 1):
        dealt = record._replace(deal=deals.deal(secret, game.info.deal, number))
        for seat in range(4):
            if record.hand(seat) != dealt.hand(seat):
                hand = " ".join(spell(dealt.hand(seat)))
                raise CheckError(f"game {game.id}, round {number}: the secret deals seat {seat} another hand: {hand}")
