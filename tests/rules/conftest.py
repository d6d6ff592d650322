import pytest

from arena.games.rule_sets import RULE_SETS
from tests.rules.whist import WHIST


@pytest.fixture(params=[*RULE_SETS.values(), WHIST], ids=str)
def rules(request, whist):
    return request.param
