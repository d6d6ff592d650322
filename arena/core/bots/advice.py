"""What a bot would do in another's seat. It hears that seat's own lines, so it cannot know more."""

from collections.abc import Iterable

from arena.core.bots.driver import Driver
from arena.core.bots.player import BasePlayer


def advised_word(bot: type[BasePlayer], lines: Iterable[str], prompt: str) -> str | None:
    """`None` if it does not answer such prompts."""
    answer = _after(bot, lines).hear(prompt)
    return answer and answer.split()[2]


def advised_pass(bot: type[BasePlayer], lines: Iterable[str], ms: int) -> list[str]:
    """All the cards of the pass that these lines end with, whether or not the seat has been asked yet."""
    driver, cards = _after(bot, lines), list[str]()
    for _ in range(driver.view.cards_passed):
        held = ",".join(card for card in driver.view.hand if card not in cards)
        cards.append(str(driver.hear(f"PASS 0 legal={held} ms={ms} bank=0\n")).split()[2])
    return cards


def _after(bot: type[BasePlayer], lines: Iterable[str]) -> Driver:
    driver = Driver(bot)
    for line in lines:
        driver.hear(line)
    return driver
