"""Typed names on and off a roster, as `arena roster` puts them."""

from arena.course.enrolment import enrol_named, members_called
from arena.results.store import roster


def issue(database, names):
    """Each new token, by name."""
    with database.transaction():
        return {
            each.entrant: token for each, token in roster.issue(database, enrol_named(database, names, None)).items()
        }


def revoke(database, names):
    roster.revoke(database, members_called(database, names))
