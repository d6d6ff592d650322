import pytest

from arena.core.registry import RULE_SETS, read_rules
from arena.games.hearts.rules import VARIANTS
from tests.rules.whist import WHIST

_VARIANTS = ["plain", "standard", "clean-start,any-club,spare-queen,no-tricks", VARIANTS[-1].name]
"""Of the 256 ways to play Hearts. test_switches.py goes through them all."""
_OTHER_GAMES = [rules for rules in RULE_SETS.values() if rules not in VARIANTS]


@pytest.fixture(params=[*map(read_rules, _VARIANTS), *_OTHER_GAMES, WHIST], ids=str)
def rules(request, whist):
    return request.param
