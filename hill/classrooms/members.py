"""The class list, and what staff do to a student. Start at enrol()."""

from collections.abc import Iterator, Sequence

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from hill.accounts.passwords import new_secret
from hill.classrooms.limits import check_class_size, one_line
from hill.classrooms.pseudonyms import unused_pseudonyms
from hill.classrooms.roles import Edit, not_found
from hill.errors import ConflictError, InvalidError
from hill.storage.database import MAX_ID
from hill.storage.models import Classroom, HandIn, Member
from hill.tournaments.files.roster import Student, roster_table, students_in

MAX_REASON_CHARACTERS = 500
OTHER_FIELDS = ("other_ids", "groups", "moodle_id", "canvas_id")  # of a roster's Student
MAX_NAMED = 10  # a flashed message must fit in a cookie


def members_of(session: Session, classroom: Classroom) -> list[Member]:
    """The students on the class list, in the order of enrolment."""
    listed = select(Member).filter_by(classroom_id=classroom.id, is_listed=True)
    return list(session.scalars(listed.order_by(Member.id)))


def newcomers_of(session: Session, classroom: Classroom) -> list[Member]:
    """Those who came by the join code and are not confirmed yet, in the order of arrival."""
    waiting = select(Member).filter_by(classroom_id=classroom.id, is_listed=False, confirmed_as_id=None)
    return list(session.scalars(waiting.order_by(Member.id)))


def find_member(session: Session, classroom: Classroom, member_id: int) -> Member:
    """A student or a newcomer. A confirmed newcomer's id gives the student."""
    member = session.get(Member, member_id) if 0 < member_id <= MAX_ID else None
    if member is None or member.classroom_id != classroom.id:
        raise not_found()
    return find_member(session, classroom, member.confirmed_as_id) if member.confirmed_as_id else member


def with_id(session: Session, classroom: Classroom, student_id: str) -> Member | None:
    """The student on the class list who has this ID, in any letter case."""
    folded_id = one_line(student_id, "The student ID").casefold()
    return session.scalar(select(Member).filter_by(classroom_id=classroom.id, folded_id=folded_id))


def free_pseudonyms(session: Session, classroom: Classroom) -> Iterator[str]:
    taken = select(Member.pseudonym).filter_by(classroom_id=classroom.id)
    return unused_pseudonyms(set(session.scalars(taken)))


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


def as_listed(member: Member) -> Student:
    return Student(member.student_id, member.name, member.team, **(member.also_known_by or {}))


def read_class_list(data: bytes) -> list[Student]:
    """Read a roster, and name the line of any text that is too long for a class."""
    by_line = students_in(roster_table(data))
    for line, student in by_line.items():
        try:
            _checked(student)
        except InvalidError as error:
            raise InvalidError(f"Line {line}: {error}") from None
    return list(dict.fromkeys(by_line.values()))


def enrol(edit: Edit, students: Sequence[Student]) -> list[Member]:
    """Add or update students, and return the new ones. A known ID keeps its link and entries."""
    known = {member.folded_id: member for member in members_of(edit.session, edit.classroom)}
    check_class_size(len(known.keys() | {each.id.casefold() for each in students}), edit.classroom.teacher)
    pseudonyms = free_pseudonyms(edit.session, edit.classroom)
    teams = {member.team.casefold(): member.team for member in known.values()}
    new = []
    for student in students:
        student_id, name, team = _checked(student)
        others = {field: value for field in OTHER_FIELDS if (value := getattr(student, field))}
        team = teams.setdefault(team.casefold(), team)
        if member := known.get(student_id.casefold()):
            _update(edit, member, name, team or member.team)
            member.also_known_by = (member.also_known_by or {}) | others
            continue
        member = Member(student_id=student_id, folded_id=student_id.casefold(), name=name, team=team)
        member.classroom_id, member.also_known_by = edit.classroom.id, others
        member.pseudonym, member.link_salt = next(pseudonyms), new_secret()
        known[member.folded_id] = member
        new.append(member)
    edit.session.add_all(new)
    edit.session.flush()
    return new


def add_student(edit: Edit, student: Student) -> None:
    if not (new := enrol(edit, [student])):
        raise ConflictError(f"The ID {student.id!r} is on the list already.")
    edit.note(f"Added {describe(new[0])}.")


def change(edit: Edit, member: Member, student: Student) -> None:
    """Correct a student's ID, name or team. They keep their link and entries."""
    student_id, name, team = _checked(student)
    if (holder := with_id(edit.session, edit.classroom, student_id)) not in (None, member):
        raise ConflictError(f"The ID {student_id!r} is that of {holder and holder.name}.")
    if student_id != member.student_id:
        edit.note(f"Changed the ID of {describe(member)} to {student_id}.")
        member.student_id, member.folded_id = student_id, student_id.casefold()
    teams = {each.team.casefold(): each.team for each in members_of(edit.session, edit.classroom)}
    _update(edit, member, name, teams.get(team.casefold(), team))


def remove(edit: Edit, member: Member) -> None:
    sent = edit.session.scalar(select(func.count()).where(HandIn.member == member))
    edit.warn(f"{describe(member)} is removed, with their link, drafts and entries ({sent}).")
    edit.note(f"Removed {describe(member)}{'' if member.is_listed else ', a newcomer'}, with their entries.")
    edit.session.execute(delete(Member).filter_by(classroom_id=edit.classroom.id, confirmed_as_id=member.id))
    edit.session.delete(member)
    edit.mark_results_stale()


def disqualify(edit: Edit, member: Member, reason: str) -> None:
    """Disqualify the student's whole team, because it has one entry."""
    reason = one_line(reason, "The reason", most=MAX_REASON_CHARACTERS)
    team = _set_disqualified(edit, member, reason)
    edit.warn(f"The mark of {team} becomes 0, and the others are ranked without this entry.")
    edit.note(f"Disqualified {team}: {reason}")


def reinstate(edit: Edit, member: Member) -> None:
    edit.note(f"Reinstated {_set_disqualified(edit, member, None)}.")


def _checked(student: Student) -> tuple[str, str, str]:
    student_id, name = one_line(student.id, "The student ID"), one_line(student.name, "The name")
    return student_id, name, one_line(student.team, "The team's name", required=False)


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
