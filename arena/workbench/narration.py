"""A recorded game as text, trick by trick."""

from collections.abc import Iterator
from textwrap import indent

from arena.core.bots.decisions import Decision
from arena.core.cards import CARDS, SUIT_NAMES, mask_of, numbers_in, spell
from arena.core.interface import Round, Rules
from arena.core.registry import game_of
from arena.core.wording import Show, Wording, side_names
from arena.results.records.game import Cover, Fault, Forfeit, Game
from arena.results.records.replay import replayed


def wording_of(rules: Rules) -> Wording:
    return game_of(rules).wording()()


def _seat_names(game: Game) -> list[str]:
    """The two seats of one entry are told apart by their numbers: fox/1 and fox/3."""
    return [f"{name}/{seat}" if len(game.seats_of_entry(seat)) > 1 else name for seat, name in enumerate(game.players)]


def heading_lines(game: Game) -> Iterator[str]:
    yield f"Game {game.id}: " + ", ".join(f"{name} (seat {seat})" for seat, name in enumerate(game.players))
    if game.rules.explanation:
        yield f"Rules: {game.rules.title}"
        yield from (f"  {sentence}" for sentence in game.rules.explanation)


def round_lines(game: Game, number: int, show: Show) -> Iterator[str]:
    record, names = game.rounds[number - 1], _seat_names(game)
    widest = max(map(len, names))
    widths = [max(len(name), 4) + 2 for name in names]
    yield ""
    yield f"Round {number}"
    for name, hand in zip(names, game.rules.dealt_hands(record, number), strict=True):
        yield f"  {name:<{widest}}  {show(spell(numbers_in(mask_of(hand))))}"
    state = replayed(game).rounds[number - 1]
    events: list[Fault | Forfeit | Cover] = [*game.faults, *game.forfeits, *game.covers]

    def events_in(trick: int) -> Iterator[str]:
        return (f"         ! {names[event.seat]}, {event}" for event in events if event[1:3] == (number, trick))

    yield from wording_of(game.rules).opening_lines(state, names, [bool(seat.answers) for seat in game.seats], show)
    yield from events_in(0)
    if state.plays:
        yield ""
        yield "  trick  " + "".join(name.ljust(width) for name, width in zip(names, widths, strict=True)) + "taken by"
    for trick, (cards, leader, winner, points) in enumerate(state.tricks(), 1):
        cells = [
            show([card]) + ("*" if seat == leader else "").ljust(widths[seat] - 2) for seat, card in enumerate(cards)
        ]
        yield f"  {trick:>5}  {''.join(cells)}{names[winner]}{f' {points:+}' if points else ''}"
        yield from events_in(trick)
    if state.plays:
        yield "  (* led the trick)"
    yield score_line(game, state)


def score_line(game: Game, state: Round) -> str:
    """For one of the rounds that `replayed` gives."""
    number, points, sides = state.number, state.points(), side_names(game.players, game.rules)
    totals = [sum(each.points[seat] for each in game.rounds[:number]) for seat in range(4)]
    scores = ", ".join(f"{name} {totals[seat]} ({points[seat]:+})" for seat, name in sides.items())
    return f"  after round {number}: {scores}{wording_of(game.rules).remark(state, _seat_names(game))}"


def result_lines(game: Game) -> Iterator[str]:
    sides, out = side_names(game.players, game.rules), {game.rules.sides[seat] for seat in game.forfeiters}
    yield ""
    yield "Result"
    for seat in sorted(sides, key=game.places.__getitem__):
        name, forfeited = sides[seat].ljust(max(map(len, sides.values()))), game.rules.sides[seat] in out
        score = str(game.scores[seat]).rjust(max(3, len(str(max(game.scores)))))
        yield f"  {game.rules.place_of_side(game.places[seat])}. {name}  {score}{'  forfeited' * forfeited}"


def decision_text(decision: Decision, rules: Rules, show: Show) -> str:
    """What follows its round: what was chosen, what `shark` prefers, the cost, and below those the position."""
    played, preferred = (
        show(words) if words[0] in CARDS else SUIT_NAMES.get(words[0], words[0])
        for words in (decision.played, decision.preferred)
    )
    choice = f"trick {decision.trick}: played" if decision.trick else wording_of(rules).did
    cost, position = f"{decision.cost:.1f} ± {decision.margin:.1f} points", decision.position.partition("\n")[2]
    return f"{choice} {played}, shark prefers {preferred}: {cost}\n{indent(position, '  ')}"
