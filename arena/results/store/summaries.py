"""Reading the stored summaries as a matrix. This is the one part of the store that needs numpy."""

from arena.core.registry import PLAIN, RULE_SETS
from arena.results.records.summary import FORMAT_1_SIZE, PACKED_SIZE
from arena.results.stats.summaries import Summaries
from arena.results.store.database import DamageError, Database


def read_summaries(database: Database, known: Summaries | None = None) -> Summaries:
    """In order of arrival. `known` are the first of them, from an earlier call, and are not read again."""
    known = Summaries() if known is None else known
    rows = database.query("SELECT summary FROM summaries WHERE arrival > ? ORDER BY arrival", len(known))
    if not rows:
        return known
    if not all(type(packed) is bytes and len(packed) in (FORMAT_1_SIZE, PACKED_SIZE) for (packed,) in rows):
        raise DamageError("a game's summary", database.path)
    players = database.query("SELECT id, name FROM players")
    rule_sets = database.query_if_there("rule_sets", "SELECT id, name FROM rule_sets")
    new = Summaries.unpacked(
        b"".join([packed.ljust(PACKED_SIZE, b"\0") for (packed,) in rows]),
        {number: name for number, name in players if type(name) is str and name.isprintable()},
        {0: PLAIN} | {number: RULE_SETS[name] for number, name in rule_sets if name in RULE_SETS},
    )
    if (damaged := new.impossible()).any():
        number = new["id"][damaged][0]
        raise DamageError(f"the summary of {f'game {number}' if number > 0 else 'a game'}", database.path)
    return new.after(known)
