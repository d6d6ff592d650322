"""Every rule set, by its name. Tables, records and contests reach a game only through here."""

from arena.games.hearts.rules import Hearts
from arena.games.interface import Rules

PLAIN: Rules = Hearts()
"""The game of the first release, and the default everywhere."""
RULE_SETS = {PLAIN.name: PLAIN}


def explain(rule: str) -> str | None:
    """What a word for `rule=` means. It means the same in every game that has it."""
    return next((rules.reasons[rule] for rules in RULE_SETS.values() if rule in rules.reasons), None)
