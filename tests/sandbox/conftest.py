import sys
from contextlib import closing

import pytest

from tests.sandbox.machines import Machine

collect_ignore_glob = [] if sys.platform == "linux" else ["test_*"]


@pytest.fixture
def machine(request):
    with closing(Machine(*request.param)) as made:
        yield made
