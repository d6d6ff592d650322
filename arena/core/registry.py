"""Every game and every rule set, by name. The rest of the arena reaches a game only through here."""

from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from arena.core.card_game import CardGame
from arena.core.errors import ArenaError
from arena.core.interface import Rules
from arena.core.text import printable

FOLDERS = ("hearts", "belote")
"""In `arena/games/`. Each has a module `descriptor`."""

_DESCRIPTORS: list[CardGame] = [import_module(f"arena.games.{folder}.descriptor").GAME for folder in FOLDERS]
GAMES = {game.name: game for game in _DESCRIPTORS}
RULE_SETS = {rules.name: rules for game in _DESCRIPTORS for rules in game.rule_sets}
PLAIN = RULE_SETS["plain"]
"""What is played where no rules are named."""
WORDS = {word: game for game in _DESCRIPTORS for word in game.rule_words}
"""What the name of a rule set may be made of."""
RULES_HELP = ", or ".join(
    f"for {game.name} these, with commas between: {', '.join(game.words)}" if game.words else ", ".join(game.rule_words)
    for game in sorted(_DESCRIPTORS, key=lambda game: len(game.words))
)
OWN_PROMPTS = tuple({verb: None for rules in RULE_SETS.values() for verb in rules.optional_prompts})
PROMPTS = ("LEAD", "FOLLOW", *OWN_PROMPTS)
OPENING_VERBS = tuple({verb: None for rules in RULE_SETS.values() for verb in rules.opening_verbs})
_DETAIL_VERBS = ("CARD", "INCIDENT", "NAMES", "COVER", "BACK")
GAME_VERBS = ("GAME", *OPENING_VERBS, "TRICK", "ROUND", "END", "FAULT", *_DETAIL_VERBS)
"""The lines that a resumption repeats."""


def game_of(rules: Rules) -> CardGame:
    return GAMES[rules.game]


def player_names() -> list[str]:
    return [game.player().__name__ for game in GAMES.values()]


def read_rules(text: str) -> Rules:
    """The rule set that a person names: words in any order and case, with commas between."""
    words, cure = text.lower().replace(",", " ").split() or [""], f"write {RULES_HELP}"
    for word in words:
        if word not in WORDS:
            raise ArenaError(f"no rules are called '{printable(word, 40)}'; {_meant(word)}{cure}")
    on = {switch for word in words for switch in WORDS[word].rule_words[word]}
    named = RULE_SETS.get(",".join([word for word in WORDS if word in on]) or words[0])
    if named and all(WORDS[word].name == named.game for word in words):
        return named
    alone = min(words, key=lambda word: len(WORDS[word].words))
    raise ArenaError(f"{alone} is a game of its own, and has no switches; {cure}")


def _meant(word: str) -> str:
    import difflib

    if game := GAMES.get(word.capitalize()):
        return f"{game.name} is {' or '.join(game.lobbies)}. Otherwise "
    nearest = difflib.get_close_matches(word[:40], WORDS, n=1)
    return f"did you mean '{nearest[0]}'? Otherwise " if nearest else ""


USUAL_LOBBIES = tuple(read_rules(name) for game in _DESCRIPTORS for name in game.lobbies)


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
