"""Putting a bot through a recorded game again."""

import sys
from collections.abc import Iterator
from contextlib import suppress

from arena.client.driver import Driver
from arena.errors import CheckError
from arena.launch.program import Program
from arena.protocol import notices, requests
from arena.protocol.requests import Opening, PeerError, Play, Quit, Request
from arena.records.game import Game
from arena.records.replay import transcript
from arena.text import printable
from arena.workbench.dialogue import Dialogue

QUIET_SECONDS = 5


def connection_lines(game: Game, seat: int) -> Iterator[tuple[str, str | None]]:
    """What the seat was told, as the whole of a connection. A prompt comes with the card that was then played."""
    yield notices.GREETING, None
    yield notices.welcome(game.players[seat], "0" * 32), None
    yield from transcript(game, seat)
    yield notices.bye("done"), None


def rerun(game: Game, seat: int, program: Program) -> int:
    """The number of answers, all the same as before. Raises `CheckError`, with the position, at anything else."""
    tracker, cards = Driver.tracker(game.rules), 0
    with Dialogue(program, shown=True) as bot:
        try:
            while not isinstance(hello := _next_request(bot), Opening):
                pass
            unasked = set(game.seats[seat].answers).difference(requests.answers_named(hello.words))
            if unasked:
                verbs = " and ".join(sorted(unasked))
                print(f"(it does not answer {verbs}, so there it keeps the recorded choices)", file=sys.stderr)
            for line, recorded in list(connection_lines(game, seat))[1:]:
                verb, words, _ = notices.parse(line)
                if verb in unasked:
                    continue
                bot.say(line)
                tracker.hear(line)
                if recorded is not None:
                    turn = int(words[0])
                    while not (isinstance(answer := _next_request(bot), Play) and answer.turn == turn):
                        print(f"(a line that is not the answer to turn {turn} is passed over)", file=sys.stderr)
                    if game.rules.read_action(answer.word) != game.rules.read_action(recorded):
                        raise CheckError(
                            f"{_difference(game, seat, verb, answer, recorded)}\n{_position(tracker, line)}"
                        )
                    cards += 1
        except EOFError:
            raise CheckError(f"the bot {bot.how_it_left()}\n{_position(tracker)}") from None
        bot.end_input()
        if bot.process.wait(2) and bot.process.stop():
            raise CheckError(f"the bot made the same {cards} moves, and then {bot.how_it_left()}")
    return cards


def _next_request(bot: Dialogue) -> Request:
    while True:
        try:
            request = requests.parse(_hear(bot))
        except PeerError as error:
            print(f"(passed over: {error.text})", file=sys.stderr)
            continue
        if isinstance(request, Quit) and not request.after_game:
            raise EOFError
        if request:
            return request


def _hear(bot: Dialogue) -> bytes | None:
    with suppress(TimeoutError):
        return bot.hear(QUIET_SECONDS)
    print("(still waiting: if the bot is not paused or thinking, `arena check` will say why)", file=sys.stderr)
    return bot.hear()


def _difference(game: Game, seat: int, verb: str, answer: Play, recorded: str) -> str:
    does = {"PASS": "passes", "BID": "bids"}.get(verb, "plays")
    now = f"the bot {does} {printable(answer.word, 20) or 'nothing'}"
    for fault in game.faults:
        if (fault.seat, fault.turn) == (seat, answer.turn):
            return f"{now}, where the game has a fault in {fault}"
    return f"{now}, where the game has {recorded}"


def _position(tracker: Driver, prompt: str = "") -> str:
    if not tracker.view.round:
        return "It had not said HELLO."
    return f"{prompt and f'Asked: {prompt}'}The position: {tracker.view.describe()}"
