"""What an entrant, and the staff, may see of that entrant's versions."""

from arena.course.checking import stored_report
from arena.course.status import LadderStatus
from arena.results.records.deadlines import Due
from arena.results.records.ladder import Version, playing
from arena.results.store import versions
from arena.results.store.database import Database
from arena.results.store.ratings import ratings_of
from arena.web.answers import Json, RefusalError
from arena.web.versions import history


class Dossier:
    """One entrant's versions, as they are now."""

    def __init__(self, database: Database, owner: str, due: Due, status: LadderStatus) -> None:
        self._database, self.due, self._status = database, due, status
        self.versions = versions.versions_of(database, owner)

    @property
    def latest(self) -> int | None:
        """The number of the one that was handed in last."""
        return self.versions[-1].number if self.versions else None

    def numbered(self, number: int) -> Version:
        for version in self.versions:
            if version.number == number:
                return version
        raise RefusalError(404, f"there is no version {number}; the page lists those that there are")

    def rows(self) -> list[Json]:
        rows = history(self.versions, ratings_of(self._database, self.versions))
        places = {each.number: self._status.place_of(each.id) for each in self.versions if each.state == "waiting"}
        for row in rows:
            row |= {"late_days": self.due.days_late(row["received"]), "place": places.get(row["number"])}
        return rows

    def details(self, number: int) -> Json:
        database, version = self._database, self.numbered(number)
        (row,) = (each for each in self.rows() if each["number"] == number)
        return row | {
            "hash": version.digest,
            "files": list(versions.details(database, version, "files")),
            "notes": versions.details(database, version, "bot")["notes"],
            "check": [result._asdict() for result in stored_report(database, version)],
            "incidents": [incident._asdict() for incident in versions.incidents_of(database, version)],
            "plays": next((each.number for each in playing(self.versions).values()), None),
        }
