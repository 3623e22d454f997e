"""Deadlines, extensions and the seed. The seed stays secret until the last deadline has passed."""

from datetime import datetime, timedelta

from sqlalchemy import func, select

from hill.classrooms.jobs import FINAL, LADDER, drop_jobs
from hill.classrooms.members import describe, team_of
from hill.classrooms.roles import Edit
from hill.classrooms.times import time_text
from hill.errors import ConflictError, InvalidError
from hill.rules.seeds import commitment, new_seed
from hill.storage.models import Classroom, HandIn, Member


def deadline_of(classroom: Classroom, member: Member) -> datetime:
    return max(classroom.deadline, member.extension or classroom.deadline)


def published_seed(classroom: Classroom) -> str | None:
    """The final's seed, once entries have closed. Staff see it no sooner than students do."""
    return classroom.seed if classroom.closed_at else None


def check_in_future(deadline: datetime, now: datetime) -> None:
    if deadline <= now:
        raise InvalidError("That deadline has passed. Choose a later one.")


def move_deadline(edit: Edit, deadline: datetime) -> None:
    """Set a new deadline. One in the past is refused, because it would make accepted entries late."""
    if deadline != edit.classroom.deadline:
        check_in_future(deadline, edit.now)
        edit.classroom.deadline = deadline
        edit.note(f"Moved the deadline to {time_text(deadline, edit.classroom.time_zone)}.", for_class=True)
        after_deadline_change(edit)


def end_now(edit: Edit) -> None:
    """Bring the deadline forward to now. Extensions still hold."""
    if edit.now < edit.classroom.deadline:
        edit.warn("The deadline becomes this moment. Later entries count only with an extension.")
        edit.classroom.deadline = edit.now
        edit.note("Brought the deadline forward to this moment.", for_class=True)
        after_deadline_change(edit)


def extend(edit: Edit, member: Member, until: datetime | None) -> str:
    """Give the student's whole team an extension, or withdraw it with None. Returns what was done.

    One in the past admits a late entry that was already sent.
    """
    if until and until <= edit.classroom.deadline:
        raise InvalidError("An extension must end after the class's deadline.")
    team = team_of(edit.session, member)
    for each in team:
        each.extension = until
    names = ", ".join(map(describe, team))
    done = f"Withdrew the extension of {names}."
    if until:
        done = f"Gave {names} until {time_text(until, edit.classroom.time_zone)}."
    edit.note(done)
    after_deadline_change(edit)
    return done


def suggested_extension(classroom: Classroom, member: Member, late: HandIn | None, now: datetime) -> datetime:
    """Where the extension form starts: just after a late entry, or else a day after the deadline."""
    if late:
        return late.received_at.replace(second=0, microsecond=0) + timedelta(minutes=1)
    return max(deadline_of(classroom, member), now) + timedelta(days=1)


def close_if_due(edit: Edit, grace: timedelta) -> None:
    classroom = edit.classroom
    if classroom.closed_at is None and classroom.last_deadline + grace <= edit.now:
        classroom.closed_at = edit.now
        drop_jobs(edit.session, classroom, LADDER)
        edit.note(f"Closed the entries, and published the seed: {classroom.seed}", for_class=True)


def commit_to_seed(edit: Edit) -> None:
    edit.note(f"Drew the final's seed. Its SHA-256 is {commitment(edit.classroom.seed)}", for_class=True)


def after_deadline_change(edit: Edit) -> None:
    classroom = edit.classroom
    longest = edit.session.scalar(select(func.max(Member.extension)).filter_by(classroom_id=classroom.id))
    classroom.last_deadline = max(classroom.deadline, longest or classroom.deadline)
    edit.mark_results_stale()
    if classroom.closed_at and classroom.last_deadline > classroom.closed_at:
        _reopen(edit)


def _reopen(edit: Edit) -> None:
    """Reopen entries with a new seed, because a warrior can be tuned to a published one."""
    classroom = edit.classroom
    if classroom.sources_released:
        raise ConflictError("The class can read everyone's code. Withdraw the sources first.")
    edit.warn("The final is set aside, and fought with a new seed after the new deadline. Marks may change.")
    if classroom.results_released:
        edit.warn("The results that you released are withdrawn.")
    classroom.closed_at, classroom.results_released, classroom.seed = None, False, new_seed()
    drop_jobs(edit.session, classroom, FINAL)
    edit.note("Set the final aside, because a deadline now ends after its seed came out.", for_class=True)
    commit_to_seed(edit)
