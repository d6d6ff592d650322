"""What anyone may know of a ladder and its versions. Their files, hashes, checks and output are their owners' alone."""

from collections.abc import Mapping, Sequence

from arena.results.records.deadlines import stamp
from arena.results.records.ladder import Version, playing
from arena.results.stats.intervals import Estimate
from arena.results.stats.standings import LadderRatings
from arena.web.answers import Json


def about_ladder(ladder: LadderRatings) -> Json:
    settings = ladder.settings
    times = {"deadline": stamp(settings.deadline), "late_until": stamp(settings.late_until)}
    return {"rungs": ladder.rungs, "narrow": settings.narrow} | times


def history(own: Sequence[Version], ratings: Mapping[str, Estimate], dated: bool = True) -> list[Json]:
    """One entrant's versions, from those in the store's order. The highest number comes first."""
    chosen = playing(own).values()
    return [
        {
            "name": version.name,
            "number": version.number,
            "received": version.received if dated else None,
            "state": version.state,
            "playing": version in chosen,
            **dict(zip(("strength", "low", "high"), ratings.get(version.name, [None] * 3), strict=True)),
        }
        for version in sorted(own, key=lambda version: -version.number)
    ]
