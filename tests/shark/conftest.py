import os

import pytest

from arena import shark
from arena.errors import ArenaError


@pytest.fixture(scope="session")
def levels():
    """Each level by name, compiled."""
    try:
        return {name: shark.load(name, print) for name in shark.NAMES}
    except ArenaError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))
