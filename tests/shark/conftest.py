import os

import pytest

from arena.core.errors import ArenaError
from arena.core.protocol.house import SHARK_LEVELS
from tests.named import shark


@pytest.fixture(scope="session")
def levels():
    """Each level by name, compiled."""
    try:
        return {name: shark(name) for name in SHARK_LEVELS}
    except ArenaError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))
