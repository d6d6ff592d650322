"""A coach for Belote: what each bid and card cost, judged from the lines that the seat was told and nothing else."""

from collections.abc import Iterable, Iterator

from arena.core.bots.decisions import BATCHES, Decision, price_of
from arena.core.bots.driver import Driver
from arena.core.protocol.lines import parse_notice
from arena.core.registry import PROMPTS
from arena.games.belote.player import BelotePlayer
from arena.games.belote.shark.thinking import Opponents, Search
from arena.games.belote.view import BeloteView

_SIMULATIONS = 6000
_DEALS_A_BATCH = 100


def decisions_in(lines: Iterable[str]) -> Iterator[Decision]:
    driver, opponents, is_own_choice = Driver(BelotePlayer), Opponents(0), False
    for line in lines:
        (verb, words, _), view = parse_notice(line), driver.view
        assert isinstance(view, BeloteView)
        if is_own_choice and verb in ("CALL", "TRICK"):
            yield from _judge(view, opponents, words[1 if verb == "CALL" else view.seat])
        driver.hear(line)
        if verb == "GAME":
            opponents = Opponents(driver.view.seat)
        elif verb == "ROUND":
            opponents.study(view)
        is_own_choice = verb in PROMPTS


def _judge(view: BeloteView, opponents: Opponents, chosen: str) -> Iterator[Decision]:
    """The price comes from fresh deals, or a choice picked for its luck would seem too good."""
    seed = 100 * view.round + len(view.bids) + len(view.played())
    preferred = Search(view, opponents, seed).race(_SIMULATIONS)
    if preferred == chosen:
        return
    searches = (Search(view, opponents, seed << 8 | batch) for batch in range(BATCHES))
    gains = [search.measure([chosen, preferred], _DEALS_A_BATCH).mean(axis=0) for search in searches]
    if price := price_of([float(better - worse) for worse, better in gains]):
        yield Decision.at(view, [chosen], [preferred], price)
