"""Listening to a bot under test, and naming what it does wrong."""

from contextlib import suppress

from arena.core.cards import read_card
from arena.core.errors import CheckError
from arena.core.protocol import requests
from arena.core.protocol.requests import Opening, PeerError, Play, Request
from arena.core.registry import OWN_PROMPTS
from arena.core.text import printable
from arena.workbench.dialogue import Dialogue

FLUSH = "flush after every line: print(..., flush=True) in Python, std::endl in C++, fflush(stdout) in C"
_SUSPICION_SECONDS = 1.0


def hear_hello(bot: Dialogue, seconds: float, strict: bool = True) -> list[str]:
    """The words after `HELLO`. Unless `strict`, stray lines before it are passed over, as a server would."""
    deadline = bot.own_time() + seconds
    try:
        try:
            request = _next_request(bot, min(seconds, _SUSPICION_SECONDS) if strict else seconds, strict)
        except TimeoutError:
            request = _hear_slow_hello(bot, deadline)
    except EOFError:
        raise CheckError(
            f"no HELLO: it {bot.how_it_left()} first; it must print HELLO and a name, then read on"
        ) from None
    if not (isinstance(request, Opening) and request.verb == "HELLO"):
        raise CheckError("no HELLO: its first line must be HELLO and a name, as in HELLO alice")
    return request.words


def _hear_slow_hello(bot: Dialogue, deadline: float) -> Request:
    """A twin whose input has ended shows, by exiting, whether the bot is slow or is waiting with its HELLO unsent."""
    with bot.twin() as twin:
        twin.end_input()
        while bot.own_time() < deadline:
            exited = twin.process.has_ended()
            with suppress(TimeoutError):
                return _next_request(bot, _SUSPICION_SECONDS if exited else 0.1)
            if exited:
                break
        _check_newline(bot)
        if twin.process.has_ended() and b"HELLO" in _last_words(twin).upper():
            raise CheckError(f"output not flushed: its HELLO came only when it exited; {FLUSH}")
    raise CheckError(f"no HELLO: it must print HELLO and a name at its start; if it does, {FLUSH}")


def hear_play(bot: Dialogue, turn: int, seconds: float, optional_prompt: str | None) -> Play:
    """Raises `EOFError` if the bot has left. `optional_prompt` is the prompt's verb, if the bot asked to get those."""
    try:
        request = _next_request(bot, seconds)
    except TimeoutError:
        _check_newline(bot)
        bot.end_input()
        if b"PLAY" in _last_words(bot).upper():
            raise CheckError(f"output not flushed: its PLAY came only when its input ended; {FLUSH}") from None
        if verb := optional_prompt:
            cure = f"answer it in time with PLAY, its number and one word of legal=, or else take answers={verb} out"
            raise CheckError(
                f"no answer to {verb}: its HELLO says answers={verb}, but it sent nothing in {seconds:.1f} s; {cure}"
            ) from None
        cure = "answer each LEAD and FOLLOW in time, even with one legal card"
        raise CheckError(f"too slow: no answer in {seconds:.1f} s, its clock and its bank; {cure}") from None
    if isinstance(request, Opening):
        raise CheckError(f"it said {request.verb} again; say HELLO once, however many games follow")
    if not isinstance(request, Play):
        raise EOFError
    if request.turn != turn:
        cure = f"answer each prompt once, with the number that follows {optional_prompt or 'LEAD or FOLLOW'}"
        raise CheckError(f"wrong turn number: it sent PLAY {request.turn} for turn {turn}; {cure}")
    return request


def check_silent(bot: Dialogue) -> None:
    """Nothing has been asked, so there should be nothing to hear."""
    with suppress(TimeoutError, EOFError):
        if isinstance(_next_request(bot, 0.02), Play):
            raise CheckError("it sent a PLAY that was not asked for; answer only lines with legal=, and each once")


def _next_request(bot: Dialogue, seconds: float, strict: bool = True) -> Request:
    deadline = bot.own_time() + seconds
    while True:
        line = bot.hear(deadline - bot.own_time())
        try:
            if request := requests.parse(line):
                return request
        except PeerError as error:
            mistake = error.text if line is None else _name_mistake(line.decode("utf-8", "replace"))
            if strict:
                raise CheckError(mistake) from None
        if bot.own_time() > deadline:
            raise TimeoutError


def _name_mistake(line: str) -> str:
    words, shown = line.split(), printable(line, 60)
    if (verb := words[0].upper().replace("CALL", "BID")) in OWN_PROMPTS:
        return f"wrong verb: it sent '{shown}'; answer {verb} with PLAY, its turn number and one word of legal="
    if words[0].upper() == "PLAY" or (len(words) == 1 and read_card(words[0])):
        return f"turn number left out: it sent '{shown}'; answer LEAD 7 or FOLLOW 7 with PLAY 7 and the card"
    return f"debug text on standard output: '{shown}'; print it to standard error, or start the line with #"


def _check_newline(bot: Dialogue) -> None:
    if bot.partial.strip():
        shown = printable(bot.partial.decode("utf-8", "replace"), 60)
        raise CheckError(f"no newline: it wrote '{shown}' and stopped; end each line with a newline")


def _last_words(bot: Dialogue) -> bytes:
    """What it writes in the moment after its input has ended."""
    words, deadline = b"", bot.own_time() + _SUSPICION_SECONDS
    with suppress(TimeoutError, EOFError):
        while (left := deadline - bot.own_time()) > 0:
            words = words[-4096:] + (bot.hear(left) or b"")
    return words + bot.partial
