"""What an entrant may see and do with a token. Every method finds the entrant from the token alone."""

import time
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from arena.contest.entries import Entry
from arena.contest.versions import keep
from arena.course.dossier import Dossier
from arena.course.enrolment import AliasError, choose_alias, is_unused
from arena.course.status import LadderStatus
from arena.people.student import Member
from arena.results.records.deadlines import Due, in_utc, stamp
from arena.results.records.game import timestamp
from arena.results.records.ladder import LadderSettings
from arena.results.records.run import MOST_ENTRIES
from arena.results.store import roster, versions
from arena.results.store.database import Database
from arena.results.store.extensions import deadlines_in
from arena.results.store.ratings import listed_ratings
from arena.results.store.sanctions import sanction_on
from arena.web.answers import Json, RefusalError

TRIES_AN_HOUR = 120
"""With one token: uploads, refused ones included, returns to an earlier version, and changes of name."""
RANKS_SECONDS = 3.0
"""How old a rank may be. To work them out reads every entrant's versions."""
_DAY = timedelta(days=1)


class Accounts:
    """For one thread at a time. Each refusal is a `RefusalError`. Each `at` is when a request's last byte came."""

    def __init__(
        self,
        database: Database,
        settings: LadderSettings,
        is_sandboxed: bool,
        status: LadderStatus,
        log: Callable[[str], None],
    ) -> None:
        self._database, self._settings, self._is_sandboxed = database, settings, is_sandboxed
        self._status, self._log = status, log
        self._tries = defaultdict[str, deque[float]](lambda: deque(maxlen=TRIES_AN_HOUR))
        self._ranks: dict[str, int] = {}
        self._ranks_until = 0.0

    def overview(self, token: str) -> Json:
        member, settings = holder_of(self._database, token), self._settings
        owner, now = member.entrant, timestamp()
        due = (dossier := self._dossier(owner)).due
        refusal = self._why_no_change(owner, now) or self._why_no_upload(owner) or self._why_no_more_today(owner)
        return {
            "name": owner,
            "student": member.student.name if member.key != owner else None,
            "staff": member.key.lower() in roster.staff_names(self._database),
            "may_rename": member.is_private and is_unused(self._database, owner),
            "closed": refusal and str(refusal),
            "deadline": stamp(due.deadline),
            "closes": stamp(due.closes),
            "extended": due.extension is not None and due.extension == due.deadline,
            "upload_mb": settings.upload_mb,
            "versions_left": max(0, settings.versions_a_day - len(self._uploads_today(owner))),
            "rank": self._rank(owner),
            "latest": dossier.latest,
            "versions": dossier.rows(),
        }

    def version(self, token: str, number: int) -> Json:
        return self._dossier(self._owner(token)).details(number)

    def admit(self, token: str, claimed: str | None) -> str:
        """Count a try at a change, and say whose it is."""
        member = holder_of(self._database, token)
        if claimed is not None and claimed.lower() != member.entrant.lower():
            raise RefusalError(
                403, "that token is not this name's; use your own token, and give your own name or leave the name out"
            )
        tries = self._tries[member.key]
        if len(tries) == TRIES_AN_HOUR and tries[0] > time.monotonic() - 3600:
            raise RefusalError(429, f"you have tried {TRIES_AN_HOUR} times within an hour; wait, and try again")
        tries.append(time.monotonic())
        return member.entrant

    def check_open(self, owner: str, at: str) -> None:
        self._check(self._why_no_change(owner, at) or self._why_no_upload(owner))

    def hand_in(self, token: str, entry: Entry, notes: Sequence[str], at: str) -> Json:
        """The receipt, once it is on the disk."""
        with self._database.transaction():
            self.check_open(owner := self._owner(token), at)
            own = versions.versions_of(self._database, owner)
            is_known = any(each.digest == entry.digest and each.state != "failed" for each in own)
            self._check(None if is_known else self._why_no_more_today(owner))
            entry = entry._replace(bot=replace(entry.bot, name=owner))  # a teammate may just have chosen another
            try:
                version = keep(self._database, entry, "return" if is_known else "upload", notes, at)
            except versions.QuotaError as error:
                raise RefusalError(413, str(error)) from None
        receipt = self._dossier(owner).details(version.number)
        late = ", late" * bool(receipt["late_days"])
        self._log(f"{version.name} is handed in{' again' * is_known} at {in_utc(at)}{late}, as {version.digest[:12]}")
        return receipt | {"is_new": version not in own}

    def restore(self, token: str, number: int, at: str) -> Json:
        with self._database.transaction():
            self._check(self._why_no_change(owner := self._owner(token), at))
            if (version := self._dossier(owner).numbered(number)).state not in ("good", "stale"):
                raise RefusalError(409, f"version {number} has not passed its check; go back to one that has")
            versions.hand_in(self._database, version, "return", at)
        self._log(f"{owner} goes back to version {number}")
        return self._dossier(owner).details(number)

    def rename(self, token: str, alias: str, at: str) -> Json:
        with self._database.transaction():
            self._check(self._why_no_change((member := holder_of(self._database, token)).entrant, at))
            try:
                choose_alias(self._database, member, alias)
            except AliasError as error:
                raise RefusalError(409, str(error)) from None
        self._log(f"{member.entrant} is now called {alias}")
        return self.overview(token)

    def _owner(self, token: str) -> str:
        return holder_of(self._database, token).entrant

    def _due(self, owner: str) -> Due:
        return deadlines_in(self._database, self._settings).of(owner)

    def _dossier(self, owner: str) -> Dossier:
        return Dossier(self._database, owner, self._due(owner), self._status)

    def _rank(self, owner: str) -> int | None:
        if time.monotonic() >= self._ranks_until:
            self._ranks = listed.ranks_by_owner() if (listed := listed_ratings(self._database)) else {}
            self._ranks_until = time.monotonic() + RANKS_SECONDS
        return self._ranks.get(owner.lower())

    def _why_no_change(self, owner: str, at: str) -> RefusalError | None:
        if sanction_on(self._database, owner).banned:
            return RefusalError(403, "the organiser has taken you off this ladder; ask them why")
        if (due := self._due(owner)).closes and due.is_closed(at):
            passed = "the deadline passed at" if due.closes == due.deadline else "late work was taken until"
            return RefusalError(403, f"{passed} {in_utc(due.closes)}; only the organiser can give more time")
        return None

    def _why_no_upload(self, owner: str) -> RefusalError | None:
        if not self._is_sandboxed:
            return RefusalError(403, "this ladder has no sandbox, so it takes no uploads; tell the organiser")
        if versions.other_owners(self._database, owner) >= MOST_ENTRIES:
            return RefusalError(403, f"this ladder has its {MOST_ENTRIES:,} entrants; tell the organiser")
        return None

    def _why_no_more_today(self, owner: str) -> RefusalError | None:
        if len(today := self._uploads_today(owner)) >= (most := self._settings.versions_a_day):
            when = in_utc(datetime.fromisoformat(today[-most]) + _DAY)
            return RefusalError(
                429, f"the limit is {most} version{'s' * (most > 1)} in 24 hours; try again after {when}"
            )
        return None

    def _uploads_today(self, owner: str) -> list[str]:
        return [at for at, _ in versions.hand_ins_of(self._database, owner, "upload", timestamp(-_DAY))]

    @staticmethod
    def _check(refusal: RefusalError | None) -> None:
        if refusal:
            raise refusal


def holder_of(database: Database, token: str) -> Member:
    if not roster.in_force(database):
        raise RefusalError(403, "this ladder has no roster, so it takes no uploads; give your bot to the organiser")
    if (member := roster.holder(database, token)) is None:
        problem = "that token is not on the roster, or has been revoked" if token else "this needs your token"
        raise RefusalError(401, f"{problem}; the organiser can give you one")
    return member
