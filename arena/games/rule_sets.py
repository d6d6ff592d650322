"""Every rule set, by its name. Tables, records and contests reach a game only through here."""

from collections.abc import Sequence
from contextlib import suppress

from arena.errors import ArenaError
from arena.games.belote.rules import Belote
from arena.games.hearts.rules import VARIANTS, Hearts
from arena.games.hearts.switches import SHORT_NAMES, SWITCHES
from arena.games.interface import Rules
from arena.text import printable

BELOTE = Belote()
RULE_SETS: dict[str, Rules] = {rules.name: rules for rules in (*VARIANTS, BELOTE)}
PLAIN = RULE_SETS["plain"]
"""The game of the first release, and the default everywhere."""
WORDS = (*SHORT_NAMES, *SWITCHES, BELOTE.name)
"""What the name of a rule set may be made of."""


def read_rules(text: str) -> Rules:
    """The rule set that a person names: words in any order and case, with commas between."""
    words = text.lower().replace(",", " ").split() or [""]
    cure = f"write belote alone, or join words of Hearts with commas, as in standard,jack: {', '.join(WORDS[:-1])}"
    for word in words:
        if word not in WORDS:
            raise ArenaError(f"no rules are called '{printable(word, 40)}'; {_meant(word)}{cure}")
    if BELOTE.name in words:
        if len(set(words)) > 1:
            raise ArenaError(f"belote is a game of its own, and has no switches; {cure}")
        return BELOTE
    return RULE_SETS[Hearts([switch for word in words for switch in SHORT_NAMES.get(word, [word])]).name]


def _meant(word: str) -> str:
    import difflib

    if word == "hearts":
        return "Hearts is plain, or standard with passing. Otherwise "
    nearest = difflib.get_close_matches(word[:40], WORDS, n=1)
    return f"did you mean '{nearest[0]}'? Otherwise " if nearest else ""


STANDARD = read_rules("standard")
USUAL_LOBBIES = (PLAIN, STANDARD, BELOTE)


def note_if_other_game(name: str, hello: Sequence[str], rules: Rules) -> str | None:
    """For a bot that the arena started, whose `HELLO` asks for another game than the one that it is dealt."""
    for key, _, words in (word.partition("=") for word in hello):
        with suppress(ArenaError):
            if key.lower() == "rules" and (wanted := read_rules(words)).game != rules.game:
                return (
                    f"note: {name} is written for {wanted.game}, but this is {rules.game}; try --rules {wanted.title}"
                )
    return None


def explain(rule: str) -> str | None:
    """What a word for `rule=` means. It means the same in every game that has it."""
    return next((rules.reasons[rule] for rules in RULE_SETS.values() if rule in rules.reasons), None)
