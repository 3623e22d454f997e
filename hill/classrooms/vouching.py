"""Settle whose entry is whose. Only the student or the staff can. Start at confirm() and renew_link()."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from hill.classrooms.entries import entrants_of, hand_ins_of
from hill.classrooms.joining import end_links
from hill.classrooms.limits import one_line
from hill.classrooms.members import (
    describe,
    enrol,
    free_pseudonyms,
    members_of,
    newcomers_of,
    team_of,
    with_id,
)
from hill.classrooms.roles import Edit
from hill.classrooms.teams import guarding_entries
from hill.errors import ConflictError, InvalidError
from hill.storage.models import Classroom, Doubt, HandIn, Member, Practice
from hill.tournaments.files.roster import Student, fold


@dataclass(frozen=True)
class Waiting:
    """A newcomer, with what staff need in order to confirm them."""

    newcomer: Member
    listed: Member | None
    """The student who has the ID that they gave."""
    hand_ins: list[HandIn]
    concern: str
    """Why they may be someone else. Empty if nothing speaks against them."""


def waiting_newcomers(session: Session, classroom: Classroom) -> list[Waiting]:
    entrants = entrants_of(session, classroom, with_newcomers=True)
    listed = {each.folded_id: each for entrant in entrants for each in entrant.members if each.is_listed}
    newcomers = [entrant for entrant in entrants if not entrant.members[0].is_listed]
    times_given = Counter(entrant.members[0].student_id.casefold() for entrant in newcomers)
    waiting = []
    for entrant in newcomers:
        newcomer = entrant.members[0]
        student, concern = listed.get(folded_id := newcomer.student_id.casefold()), ""
        if times_given[folded_id] > 1:
            concern = f"{times_given[folded_id]} newcomers gave this ID."
        elif student and student.joined_at:
            concern = f"{student.name} has joined already."
        elif student and not _name_parts(newcomer.name) <= _name_parts(student.name):
            concern = f"The class list has {student.name} under this ID."
        elif not student and classroom.has_roster:
            concern = "This ID is not on the class list."
        waiting.append(Waiting(newcomer, student, entrant.sent, concern))
    return waiting


def newcomers_like(session: Session, student: Member) -> list[Member]:
    """Who has come by the code with this student's ID, and is waiting or was confirmed as them."""
    others = select(Member).filter_by(classroom_id=student.classroom_id, is_listed=False)
    is_waiting = Member.confirmed_as_id.is_(None) & (Member.student_id == student.student_id)
    return list(session.scalars(others.where(is_waiting | (Member.confirmed_as_id == student.id))))


def find_newcomers(session: Session, classroom: Classroom, member_ids: Sequence[int]) -> list[Member]:
    waiting = {newcomer.id: newcomer for newcomer in newcomers_of(session, classroom)}
    if not waiting.keys() >= set(member_ids):
        raise ConflictError("Nothing was changed, because a newcomer was confirmed or removed meanwhile.")
    return [waiting[each] for each in dict.fromkeys(member_ids)]


def confirm(edit: Edit, newcomer: Member, student_id: str) -> Member:
    """Hand a newcomer's entries and drafts to the student with this ID."""
    student = with_id(edit.session, edit.classroom, student_id)
    if student is None:
        raise InvalidError(f"The ID {student_id!r} is not on the class list. Correct it, or add the student.")
    if not (student.joined_at or student.team or edit.classroom.closed_at):  # they know it from the ladder
        student.pseudonym = newcomer.pseudonym
    student.joined_at, newcomer.confirmed_as_id = student.joined_at or newcomer.joined_at, student.id
    if hand_ins_of(edit.session, [newcomer]):
        edit.mark_results_stale()
    for model in (HandIn, Practice):
        edit.session.execute(update(model).filter_by(member_id=newcomer.id).values(member_id=student.id))
    edit.note(f"Confirmed that {describe(student)} is who joined by the code as {describe(newcomer)}.")
    return student


def confirm_all(edit: Edit, newcomers: Sequence[Member], student_ids: Sequence[str]) -> list[Member]:
    """Confirm newcomers on the staff's word. Without a roster, that puts them on the class list."""
    students = []
    with guarding_entries(edit):
        if not edit.classroom.has_roster:  # all at once, because enrolling reads the whole list
            listed = {each.folded_id for each in members_of(edit.session, edit.classroom)}
            named = (
                Student(one_line(typed, "The student ID"), each.name)
                for typed, each in zip(student_ids, newcomers, strict=True)
            )
            enrol(edit, [each for each in named if each.id.casefold() not in listed])
        for newcomer, student_id in zip(newcomers, student_ids, strict=True):
            if (student := with_id(edit.session, edit.classroom, student_id)) and student.joined_at:
                edit.warn(
                    f"{describe(student)} has a desk already. {newcomer.pseudonym} gets to see and use it."
                )
            students.append(confirm(edit, newcomer, student_id))
    return students


def renew_link(edit: Edit, member: Member, *, keeps_entries: bool = False) -> None:
    """Replace a link that someone else may hold. What was sent through it is in doubt, unless it is kept."""
    edit.warn(f"The links of {describe(member)} stop working, and their browsers are signed out.")
    edit.note(f"Replaced the personal link of {describe(member)}.")
    end_links(edit, member)
    if keeps_entries:
        return
    through_link = select(HandIn).filter_by(member_id=member.id, doubt=None, file_name=None)
    if doubted := edit.session.scalars(through_link).all():
        edit.warn(f"Their entries ({len(doubted)}) stop counting, until they or you vouch for one.")
        edit.note(f"Put the entries of {describe(member)} in doubt.")
        edit.mark_results_stale()
    for hand_in in doubted:
        hand_in.doubt = Doubt.OPEN
    # Whoever held the link has seen the pseudonym, and would find the student's rank and code under it.
    if member.joined_at and not edit.classroom.closed_at:
        team_of(edit.session, member)[0].pseudonym = next(free_pseudonyms(edit.session, edit.classroom))
        edit.mark_results_stale()


def vouch(edit: Edit, hand_in: HandIn, is_theirs: bool) -> None:
    """Say whether an entry is the work of the student under whose name it was sent."""
    hand_in.doubt = None if is_theirs else Doubt.DISOWNED
    verb = "Vouched for" if is_theirs else "Disowned"
    edit.note(f"{verb} the entry {hand_in.name} (receipt {hand_in.receipt}) of {describe(hand_in.member)}.")
    edit.mark_results_stale()


def check_student_may_vouch(classroom: Classroom) -> None:
    # With the seed, a student could work out which of their entries does best.
    if classroom.closed_at:
        raise ConflictError("The final has begun, so only your teacher can say which entries are yours.")


def _name_parts(name: str) -> set[str]:
    return set(map(fold, name.split())) - {""}
