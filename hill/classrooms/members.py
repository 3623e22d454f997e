"""The class list, and what staff do to a student. Start at enrol()."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from hill.accounts.passwords import new_secret
from hill.classrooms.limits import check_class_size, one_line
from hill.classrooms.pseudonyms import unused_pseudonyms
from hill.classrooms.roles import Edit, not_found
from hill.errors import ConflictError
from hill.storage.database import MAX_ID
from hill.storage.models import Classroom, Member
from hill.tournaments.files.roster import Student

MAX_REASON_CHARACTERS = 500
MAX_NAMED = 5  # a flashed message must fit in a cookie


def members_of(session: Session, classroom: Classroom) -> list[Member]:
    """The class's students, in the order of enrolment."""
    return list(session.scalars(select(Member).filter_by(classroom_id=classroom.id).order_by(Member.id)))


def find_member(session: Session, classroom: Classroom, member_id: int) -> Member:
    member = session.get(Member, member_id) if member_id <= MAX_ID else None
    if member is None or member.classroom_id != classroom.id:
        raise not_found()
    return member


def team_of(session: Session, member: Member) -> list[Member]:
    """The student and any team-mates."""
    if not member.team:
        return [member]
    same_team = Member.classroom_id == member.classroom_id, Member.team == member.team
    return list(session.scalars(select(Member).where(*same_team).order_by(Member.id)))


def describe(member: Member) -> str:
    return f"{member.name} ({member.student_id})"


def describe_some(members: Sequence[Member]) -> str:
    named = ", ".join(map(describe, members[:MAX_NAMED]))
    return f"{named} and {len(members) - MAX_NAMED} more" if len(members) > MAX_NAMED else named


def enrol(edit: Edit, students: Sequence[Student]) -> list[Member]:
    """Add or update students, and return the new ones. A known ID keeps its link and entries."""
    known = {member.folded_id: member for member in members_of(edit.session, edit.classroom)}
    check_class_size(len(known.keys() | {each.id.casefold() for each in students}), edit.classroom.teacher)
    pseudonyms = unused_pseudonyms({member.pseudonym for member in known.values()})
    teams = {member.team.casefold(): member.team for member in known.values()}
    new = []
    for student in students:
        student_id, name = one_line(student.id, "A student ID"), one_line(student.name, "A name")
        team = one_line(student.team, "A team's name", required=False)
        team = teams.setdefault(team.casefold(), team)
        if member := known.get(student_id.casefold()):
            _update(edit, member, name, team or member.team)
            continue
        member = Member(student_id=student_id, folded_id=student_id.casefold(), name=name, team=team)
        member.classroom_id = edit.classroom.id
        member.pseudonym, member.link_salt = next(pseudonyms), new_secret()
        known[member.folded_id] = member
        new.append(member)
    edit.session.add_all(new)
    edit.session.flush()
    return new


def import_roster(edit: Edit, students: Sequence[Student]) -> str:
    """Enrol a roster and return a summary. From now on the join code admits only those on the list."""
    new = enrol(edit, students)
    edit.classroom.has_roster = True
    summary = f"Imported a roster of {len(students)}, of whom {len(new)} are new."
    listed = {each.id.casefold() for each in students}
    if others := [each for each in members_of(edit.session, edit.classroom) if each.folded_id not in listed]:
        summary += f" Kept, though not on it: {describe_some(others)}."
    edit.note(summary)
    return summary


def add_student(edit: Edit, student: Student) -> None:
    if not (new := enrol(edit, [student])):
        raise ConflictError(f"The ID {student.id!r} is on the list already.")
    edit.note(f"Added {describe(new[0])}.")


def change(edit: Edit, member: Member, name: str, team: str) -> None:
    team = one_line(team, "A team's name", required=False)
    teams = {each.team.casefold(): each.team for each in members_of(edit.session, edit.classroom)}
    _update(edit, member, one_line(name, "A name"), teams.get(team.casefold(), team))


def remove(edit: Edit, member: Member) -> None:
    edit.note(f"Removed {describe(member)}, with their entries.")
    edit.session.delete(member)
    edit.mark_results_stale()


def disqualify(edit: Edit, member: Member, reason: str) -> None:
    """Disqualify the student's whole team, because it has one entry."""
    reason = one_line(reason, "The reason", most=MAX_REASON_CHARACTERS)
    team = _set_disqualified(edit, member, reason)
    edit.note(f"Disqualified {team}: {reason}")


def reinstate(edit: Edit, member: Member) -> None:
    edit.note(f"Reinstated {_set_disqualified(edit, member, None)}.")


def _set_disqualified(edit: Edit, member: Member, reason: str | None) -> str:
    team = team_of(edit.session, member)
    for each in team:
        each.disqualified_for = reason
    edit.mark_results_stale()
    return ", ".join(map(describe, team))


def _update(edit: Edit, member: Member, name: str, team: str) -> None:
    if name != member.name:
        edit.note(f"Renamed {describe(member)} to {name}.")
    if team != member.team:
        edit.note(f"Moved {describe(member)} from {member.team or 'no team'} to {team or 'no team'}.")
    if (name, team) != (member.name, member.team):
        member.name, member.team = name, team
        edit.mark_results_stale()
