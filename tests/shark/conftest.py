import os

import pytest

from arena import shark
from arena.errors import ArenaError
from arena.protocol.house import SHARK_LEVELS


@pytest.fixture(scope="session")
def levels():
    """Each level by name, compiled."""
    try:
        return {name: shark.load(name, print) for name in SHARK_LEVELS}
    except ArenaError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))
