"""Putting students on a roster, alone or in teams, each entrant under a public name."""

import secrets
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from arena.core.errors import ArenaError
from arena.core.protocol.house import RESERVED_NAMES
from arena.core.protocol.requests import NAME_RULE, is_name
from arena.core.text import listed, printable
from arena.people.aliases import alias_for, is_alias, real_name
from arena.people.register import Register
from arena.people.student import Member, Student
from arena.results.store import aliases, roster, sanctions, versions
from arena.results.store.database import Database
from arena.results.store.games import has_played


class AliasError(ArenaError):
    """Why an entrant cannot have the name that it has chosen."""


def enrol_class(database: Database, students: Sequence[Student], in_teams: bool, real_names: bool) -> list[Member]:
    """Within the caller's transaction. One who is there keeps their token, and their name unless teams change."""
    before, taken = roster.students(database), _names_in_use(database)
    known = _already_enrolled(before, students)
    teams = defaultdict[object, list[int]](list)
    for row, student in enumerate(students):
        teams[student.team.casefold() or row].append(row)
    sizes, owners, enrolled = Counter(each.entrant for each in before), versions.owners(database), {}
    for rows in teams.values():
        stays = Counter(known[row].entrant for row in rows if row in known)
        kept = [name for name, count in stays.items() if 2 * count > sizes[name] or not in_teams]
        if not (entrant := max(kept, key=owners.__contains__, default="")):
            entrant = alias_for(secrets.token_bytes(16), "", taken)
            entrant = real_name([students[row] for row in rows], entrant, taken) if real_names else entrant
            taken.add(entrant.lower())
        for row in rows:
            key, _, earlier, has_token = known.get(row) or (f"#{secrets.token_hex(8)}", "", students[row], False)
            lasting = tuple(each for each in students[row].identifiers if each.kind != "participant")
            student = students[row]._replace(identifiers=lasting, team=(students[row] if in_teams else earlier).team)
            enrolled[row] = Member(key, entrant, student, has_token)
    return _put(database, before, [enrolled[row] for row in sorted(enrolled)])


def _already_enrolled(members: Sequence[Member], students: Sequence[Student]) -> dict[int, Member]:
    """By row of the class list."""
    register, known = Register(students), dict[int, Member]()
    for member in members:
        found = register.find(member.student)
        if found.rows and (found.doubt or (len(found.rows) == 1 and min(found.rows) in known)):
            rows = listed([register.handle(row) for row in sorted(found.rows)])
            cause = (
                f"cannot tell whether {printable(member.student.name)}, who is on the roster as {member.entrant}, is"
            )
            raise ArenaError(f"{cause} {rows}; mend the list, or take those rows out. No token was made")
        if len(found.rows) == 1:
            known[min(found.rows)] = member
    return known


def enrol_named(database: Database, texts: Sequence[str], team: str | None) -> list[Member]:
    """Within the caller's transaction. Each text means some who are on the roster, or else is a new, public name."""
    before, enrolled = roster.members(database), dict[str, Member]()
    lookup = _Lookup(before)
    for text in texts:
        for each in lookup.called(text) or [Member(_checked(text), text, Student.typed(text), False)]:
            enrolled.setdefault(each.key.lower(), each)
    for name in roster.staff_names(database) & {*enrolled, (team or "").lower()}:
        raise ArenaError(f"{name} is staff, and is in no team; for a new token: arena roster add {name} --staff")
    if team:
        team = next((each.entrant for each in before if each.entrant.lower() == team.lower()), _checked(team))
    return _put(database, before, [each._replace(entrant=team or each.entrant) for each in enrolled.values()])


def enrol_staff(database: Database, names: Sequence[str]) -> list[Member]:
    """Within the caller's transaction. No student becomes staff, since their token would then open everyone's code."""
    before, staff, enrolled = roster.members(database), roster.staff_names(database), dict[str, Member]()
    lookup, taken = _Lookup(roster.students(database)), _names_in_use(database) - roster.staff_bots(database)
    for name in names:
        if name.lower() not in staff and (name.lower() in taken or lookup.called(name)):
            cure = "give this member of staff a name of their own"
            raise ArenaError(f"'{printable(name, 60)}' is the name of a student, a team or a bot; {cure}")
        if not is_name(name):
            raise ArenaError(f"'{printable(name, 40)}' cannot be a name; a name is {NAME_RULE}")
        known = next((each for each in before if each.key.lower() == name.lower()), None)
        enrolled.setdefault(name.lower(), known or Member(_checked(name), name, Student.typed(name), False))
    roster.put(database, enrolled.values())
    roster.appoint(database, enrolled.values())
    return list(enrolled.values())


def _checked(name: str) -> str:
    if not is_name(name) or name.lower() in RESERVED_NAMES:
        rule = f"a name is {NAME_RULE}, and is no house bot's"
        raise ArenaError(f"'{printable(name, 40)}' is nobody on the roster, and cannot be a name; {rule}")
    return name


def _put(database: Database, before: Sequence[Member], changed: list[Member]) -> list[Member]:
    """No version may be left with no student to answer for it."""
    after = {each.key: each.entrant for each in (*before, *changed)}
    emptied = {each.entrant for each in before}.difference(after.values()) & versions.owners(database)
    for name in sorted(each for each in emptied if each.lower() not in sanctions.banned_names(database)):
        cure = f"join the others to it with `arena roster add NAME... --team {name}`"
        cure += f", or else give its versions up, with `arena kick {name} --ban`"
        raise ArenaError(f"{name} has handed in, and would be left with no student, so nothing was changed; {cure}")
    roster.put(database, changed)
    return changed


class _Lookup:
    """Finds members by what a teacher calls them."""

    def __init__(self, members: Sequence[Member]) -> None:
        self._members, self._register = members, Register([each.student for each in members])
        self._entrants = defaultdict[str, list[Member]](list)
        for each in members:
            self._entrants[each.entrant.lower()].append(each)

    def called(self, text: str) -> list[Member]:
        """By an entrant's public name, or by any one cell of a student's row."""
        entrant = self._entrants.get(text.lower(), [])
        if any(each.key.lower() == text.lower() for each in entrant):
            return [each for each in entrant if each.key.lower() == text.lower()]
        found = [self._members[row] for row in sorted(self._register.called(text))]
        if entrant and not set(found) <= set(entrant):
            cure = "give an e-mail address or an id"
            raise ArenaError(f"'{printable(text, 60)}' is one entrant's public name, and another student's own; {cure}")
        return entrant or found


def members_called(database: Database, texts: Sequence[str]) -> list[Member]:
    lookup, found = _Lookup(roster.members(database)), list[Member]()
    for text in texts:
        if not (called := lookup.called(text)):
            raise ArenaError(
                f"{printable(text, 60)} is not on the roster, so nothing was changed; see `arena roster list`"
            )
        found += called
    return found


def is_enrolled(database: Database, text: str) -> bool:
    return bool(_Lookup(roster.members(database)).called(text))


def entrant_called(database: Database, text: str) -> str:
    """The public name of whoever the teacher means, or else the text itself."""
    entrants = aliases.of_folder(database, text)
    entrants = entrants or {each.entrant for each in _Lookup(roster.members(database)).called(text)}
    is_public = text.lower() in map(str.lower, versions.owners(database))
    return entrants.pop() if len(entrants) == 1 and not is_public else text


def is_unused(database: Database, entrant: str) -> bool:
    """Games and versions are sealed under the name that they had, so only such an entrant can take another."""
    is_sanctioned = any(sanctions.sanction_on(database, entrant)[1:])
    return not (is_sanctioned or versions.versions_of(database, entrant) or has_played(database, entrant))


def choose_alias(database: Database, member: Member, alias: str) -> None:
    """Within the caller's transaction, for the member's whole team."""
    if not member.is_private:
        raise AliasError("your name is the one that the organiser gave you; ask them for another")
    if not is_unused(database, member.entrant):
        raise AliasError("your name is fixed once you have handed in, since your games are recorded under it")
    if not is_name(alias):
        raise AliasError(f"a name is {NAME_RULE}; choose another")
    others = Register([each.student for each in roster.members(database) if each.entrant != member.entrant])
    if alias.lower() in _names_in_use(database) - {member.entrant.lower()} or others.find(Student.typed(alias)).rows:
        raise AliasError(f"{alias} is taken; choose another")
    _rename(database, {member.entrant: alias})


def use_real_names(database: Database) -> None:
    """For each entrant that still has the alias that it was given, and no version."""
    with database.transaction():
        teams, taken, names = defaultdict[str, list[Student]](list), _names_in_use(database), {}
        for each in roster.members(database):
            if each.is_private and is_alias(each.entrant):
                teams[each.entrant].append(each.student)
        for alias in filter(lambda each: is_unused(database, each), teams):
            names[alias] = real_name(teams[alias], alias, taken)
            taken.add(names[alias].lower())
        _rename(database, names)


def _rename(database: Database, names: Mapping[str, str]) -> None:
    members = roster.members(database)
    roster.put(database, [each._replace(entrant=names[each.entrant]) for each in members if each.entrant in names])


def _names_in_use(database: Database) -> set[str]:
    """In lower case."""
    names = [name for each in roster.members(database) for name in (each.key, each.entrant)]
    names += [*versions.owners(database), *aliases.given(database).values(), *roster.staff_bots(database)]
    names += [each.name for each in sanctions.all_sanctions(database)]
    return {name.lower() for name in (*names, *RESERVED_NAMES)}
