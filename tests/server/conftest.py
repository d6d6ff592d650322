from contextlib import closing

import pytest

from tests.fake_time import World


@pytest.fixture
def world(tmp_path, request):
    """With no clock, unless the test gives other settings as the fixture's parameter."""
    with closing(World(tmp_path / "a.db", **{"move_ms": 0, **getattr(request, "param", {})})) as made:
        yield made
