"""A recorded game as text, trick by trick."""

from collections.abc import Callable, Iterable, Iterator

from arena.cards import mask_of, numbers_in, spell
from arena.games.hearts.passing import PassingRound, passes_by_seat
from arena.records.game import Fault, Forfeit, Game
from arena.records.replay import replayed

Show = Callable[[Iterable[str]], str]
"""Spells cards for the terminal, two columns to a card."""


def heading_lines(game: Game) -> Iterator[str]:
    yield f"Game {game.id}: " + ", ".join(f"{name} (seat {seat})" for seat, name in enumerate(game.players))
    if game.rules.explanation:
        yield f"Rules: {game.rules.title}"
        yield from (f"  {sentence}" for sentence in game.rules.explanation)


def round_lines(game: Game, number: int, show: Show) -> Iterator[str]:
    record, names = game.rounds[number - 1], game.players
    widest = max(map(len, names))
    widths = [max(len(name), 4) + 2 for name in names]
    yield ""
    yield f"Round {number}"
    for name, hand in zip(names, game.rules.dealt_hands(record), strict=True):
        yield f"  {name:<{widest}}  {show(spell(numbers_in(mask_of(hand))))}"
    state = replayed(game).rounds[number - 1]
    events: list[Fault | Forfeit] = [*game.faults, *game.forfeits]

    def events_in(trick: int) -> Iterator[str]:
        return (f"         ! {names[event.seat]}, {event}" for event in events if event[1:3] == (number, trick))

    if isinstance(state, PassingRound):
        yield ""
        for seat, given in enumerate(passes_by_seat(state.passes)):
            receiver = names[(seat + state.seats_on) % 4]
            by_dealer = " (the dealer's choice)" * ("PASS" not in game.seats[seat].answers)
            yield f"  {names[seat]:<{widest}}  passes {show(spell(given))} to {receiver}{by_dealer}"
    yield from events_in(0)
    yield ""
    yield "  trick  " + "".join(name.ljust(width) for name, width in zip(names, widths, strict=True)) + "taken by"
    for trick, (cards, leader, winner, points) in enumerate(state.tricks(), 1):
        cells = [
            show([card]) + ("*" if seat == leader else "").ljust(widths[seat] - 2) for seat, card in enumerate(cards)
        ]
        yield f"  {trick:>5}  {''.join(cells)}{names[winner]}{f' {points:+}' if points else ''}"
        yield from events_in(trick)
    yield "  (* led the trick)"
    yield score_line(game, number)


def score_line(game: Game, number: int) -> str:
    record = game.rounds[number - 1]
    totals = [sum(each.points[seat] for each in game.rounds[:number]) for seat in range(4)]
    shooters = [game.players[seat] for seat, feat in game.rules.feats_in(record, number) if feat == "moons"]
    moon = "".join(f"; {name} shot the moon" for name in shooters)
    scores = zip(game.players, totals, record.points, strict=True)
    return (
        f"  after round {number}: {', '.join(f'{name} {total} ({points:+})' for name, total, points in scores)}{moon}"
    )


def result_lines(game: Game) -> Iterator[str]:
    yield ""
    yield "Result"
    for seat in sorted(range(4), key=game.places.__getitem__):
        name = game.players[seat].ljust(max(map(len, game.players)))
        yield f"  {game.places[seat]}. {name}  {game.scores[seat]:>3}{'  forfeited' * (seat in game.forfeiters)}"
