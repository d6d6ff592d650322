import pytest

from arena.results.store.database import Database
from tests import rosters


@pytest.fixture
def database(tmp_path):
    with Database(tmp_path / "ladder.db", "write") as opened:
        opened.tokens = rosters.issue(opened, ["ann", "bob", "cy"])
        yield opened
