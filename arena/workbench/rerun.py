"""Putting a bot through a recorded game again."""

import sys
from collections.abc import Generator, Iterator
from contextlib import suppress
from typing import NamedTuple

from arena.core.bots.driver import Driver
from arena.core.errors import CheckError
from arena.core.protocol import notices, requests
from arena.core.protocol.lines import parse_notice
from arena.core.protocol.requests import Opening, PeerError, Play, Quit, Request
from arena.core.text import printable
from arena.launch.program import Program
from arena.results.records.game import Game
from arena.results.records.replay import transcript
from arena.workbench.dialogue import Dialogue
from arena.workbench.narration import wording_of

QUIET_SECONDS = 5
_CLASSROOM_NOTE = "a classroom class cannot be told of another card, so the rest of this round is not judged"


class Answer(NamedTuple):
    """What a bot did at one prompt of a recorded game."""

    round: int
    difference: str | None
    """If it is not what was recorded: both, and the position."""


def connection_lines(game: Game, seat: int, last_round: int | None = None) -> Iterator[tuple[str, str | None]]:
    """What the seat was told, as the whole of a connection. A prompt comes with the card that was then played."""
    yield notices.GREETING, None
    yield notices.welcome(game.players[seat], "0" * 32), None
    rounds = 0
    for line, recorded in transcript(game, seat):
        yield line, recorded
        if (rounds := rounds + line.startswith("ROUND")) == last_round and rounds < len(game.rounds):
            break
    yield notices.bye("done"), None


def rerun(game: Game, seat: int, program: Program, last_round: int | None = None) -> Generator[Answer, None, None]:
    """Each of the bot's answers. After one that differs, it is told the recorded one, so the game stays as it was.

    Raises `CheckError`, with the position, if the bot leaves.
    """
    tracker, faulted = Driver.tracker(game.rules), {fault.turn for fault in game.faults if fault.seat == seat}
    set_aside = None
    with Dialogue(program, shown=True) as bot:
        try:
            while not isinstance(hello := _next_request(bot), Opening):
                pass
            unasked = set(game.seats[seat].answers).difference(requests.answers_named(hello.words))
            if unasked:
                verbs = " and ".join(sorted(unasked))
                print(f"(it does not answer {verbs}, so there it keeps the recorded choices)", file=sys.stderr)
            for line, recorded in list(connection_lines(game, seat, last_round))[1:]:
                verb, words, _ = parse_notice(line)
                if verb in unasked:
                    continue
                bot.say(line)
                tracker.hear(line)
                if recorded is None:
                    continue
                answer, difference = _answer_to(int(words[0]), bot), None
                if tracker.view.round == set_aside:
                    continue
                if game.rules.read_action(answer.word) != game.rules.read_action(recorded):
                    difference = f"{_difference(game, seat, verb, answer, recorded)}\n{_position(tracker, line)}"
                yield Answer(tracker.view.round, difference)
                if difference and answer.turn not in faulted:  # there, the game's own FAULT comes next
                    bot.say(notices.overruled(answer.turn, recorded))
                if difference and program.classroom:
                    set_aside = tracker.view.round
                    print(f"({_CLASSROOM_NOTE})", file=sys.stderr)
        except EOFError:
            raise CheckError(f"the bot {bot.how_it_left()}\n{_position(tracker)}") from None
        bot.end_input()
        if bot.process.wait(2) and bot.process.stop():
            raise CheckError(f"the bot made all its moves, and then {bot.how_it_left()}")


def _answer_to(turn: int, bot: Dialogue) -> Play:
    while not (isinstance(answer := _next_request(bot), Play) and answer.turn == turn):
        print(f"(a line that is not the answer to turn {turn} is passed over)", file=sys.stderr)
    return answer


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
    does = wording_of(game.rules).does if verb in game.rules.optional_prompts else "plays"
    now = f"the bot {does} {printable(answer.word, 20) or 'nothing'}"
    for fault in game.faults:
        if (fault.seat, fault.turn) == (seat, answer.turn):
            return f"{now}, where the game has a fault in {fault}"
    return f"{now}, where the game has {recorded}"


def _position(tracker: Driver, prompt: str = "") -> str:
    if not tracker.view.round:
        return "It had not said HELLO."
    return f"{prompt and f'Asked: {prompt}'}The position: {tracker.view.describe()}"
