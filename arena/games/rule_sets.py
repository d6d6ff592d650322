"""Every rule set, by its name. Tables, records and contests reach a game only through here."""

from arena.errors import ArenaError
from arena.games.hearts.rules import VARIANTS, Hearts
from arena.games.hearts.switches import SHORT_NAMES, SWITCHES
from arena.games.interface import Rules
from arena.text import printable

RULE_SETS: dict[str, Rules] = {rules.name: rules for rules in VARIANTS}
PLAIN = RULE_SETS["plain"]
"""The game of the first release, and the default everywhere."""
WORDS = (*SHORT_NAMES, *SWITCHES)
"""What the name of a rule set may be made of."""


def read_rules(text: str) -> Rules:
    """The rule set that a person names: words in any order and case, with commas between."""
    words = text.lower().replace(",", " ").split() or [""]
    for word in words:
        if word not in WORDS:
            cure = f"join any of these with commas, as in standard,jack: {', '.join(WORDS)}"
            raise ArenaError(f"no rules are called '{printable(word, 40)}'; {cure}")
    return RULE_SETS[Hearts([switch for word in words for switch in SHORT_NAMES.get(word, [word])]).name]


STANDARD = read_rules("standard")


def explain(rule: str) -> str | None:
    """What a word for `rule=` means. It means the same in every game that has it."""
    return next((rules.reasons[rule] for rules in RULE_SETS.values() if rule in rules.reasons), None)
