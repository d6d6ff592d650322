"""The size of a batch, at its limit and one past it."""

import pytest

from arena.envs import batch


@pytest.mark.slow
def test_rounds_in_a_batch(monkeypatch):
    assert batch.MOST_ROUNDS == 1_048_576
    monkeypatch.setattr(batch, "MOST_ROUNDS", 3)
    batch.Batch(3)
    with pytest.raises(ValueError, match="1 to 3"):
        batch.Batch(4)
