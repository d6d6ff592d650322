"""What the results say of a player beside its figures: that it is a house bot in disguise."""

from collections.abc import Mapping

from arena.results.store.database import Database


def store_remarks(database: Database, remarks: Mapping[str, str]) -> None:
    if remarks:
        with database.transaction() as sql:
            sql.executemany("REPLACE INTO remarks VALUES (?, ?)", remarks.items())


def all_remarks(database: Database) -> dict[str, str]:
    rows = database.query_if_there("remarks", "SELECT player, remark FROM remarks ORDER BY player")
    return {str(player): str(remark) for player, remark in rows}
