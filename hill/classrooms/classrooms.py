"""Create, change, release and delete a class's tournament. Start at create()."""

import time
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from hill.accounts.accounts import find_account
from hill.classrooms import handouts
from hill.classrooms.code import Assembled
from hill.classrooms.deadlines import check_in_future, commit_to_seed, move_deadline
from hill.classrooms.entries import entrants_of, last_hand_in_id
from hill.classrooms.jobs import FINAL, LADDER, PRACTICE, drop_jobs
from hill.classrooms.joining import new_code
from hill.classrooms.limits import check_may_create, check_setup, one_line
from hill.classrooms.loose_ends import loose_ends_of
from hill.classrooms.roles import Edit
from hill.classrooms.rule_choices import as_chosen
from hill.classrooms.scoring import is_decided, scoring_of
from hill.classrooms.stored_results import delete_unowned_blocks
from hill.classrooms.times import time_text
from hill.errors import BadWarriorError, ConflictError, InvalidError
from hill.rules.seeds import new_seed
from hill.storage.database import Database
from hill.storage.models import Account, Assistant, Classroom, HandIn, Handout, Member, Practice, Scoring
from hill.tournaments.model import Marking, Setup

MAX_INSTRUCTION_CHARACTERS = 10_000
MAX_ASSISTANTS = 50
ROWS_AT_ONCE = 2000
PAUSE_SECONDS = 0.1  # SQLite's waiting writers look this often, and would miss a shorter gap


@dataclass(frozen=True)
class Plan:
    """What a teacher chooses on one form. The marks in `setup` are set elsewhere, and ignored."""

    title: str
    instructions: str
    setup: Setup
    deadline: datetime
    time_zone: str
    has_ladder: bool = True
    uses_pseudonyms: bool = True


def create(
    database: Database, teacher: Account, plan: Plan, now: datetime, model: Classroom | None = None
) -> Classroom:
    """Create a class. A copy of `model` gets its teacher's warriors and marks, but no students."""
    check_setup(plan.setup, teacher)
    check_in_future(plan.deadline, now)
    with database.read() as session:
        theirs = handouts.handouts_of(session, model) if model else []
    given = [(each.use, _reassembled(each, plan.setup)) for each in theirs]
    classroom = Classroom(teacher_id=teacher.id, setup=replace(plan.setup, marking=Marking()), revision=1)
    classroom.seed, classroom.ladder_seed = new_seed(), new_seed()
    classroom.join_code = None if model and not model.join_code else new_code()
    classroom.deadline = classroom.last_deadline = plan.deadline
    _describe(classroom, plan)
    with database.write() as session:
        check_may_create(session, database.settings, teacher)
        session.add(classroom)
        session.flush()
        session.add_all(Scoring(classroom_id=classroom.id, purpose=purpose) for purpose in (FINAL, LADDER))
        edit = Edit(session, classroom, teacher.name, now)
        edit.note(f"Opened the tournament until {time_text(plan.deadline, plan.time_zone)}.", for_class=True)
        commit_to_seed(edit)
        for use, assembled in given:
            handouts.add_handout(edit, assembled, use)
        handouts.add_default_opponents(edit)
        if model:
            handouts.set_marking(edit, model.setup.marking)
        return classroom


def change(edit: Edit, plan: Plan) -> None:
    classroom = edit.classroom
    if plan.uses_pseudonyms != classroom.uses_pseudonyms:
        edit.note(f"Turned pseudonyms {'on' if plan.uses_pseudonyms else 'off'}.", for_class=True)
        scoring_of(edit.session, classroom, LADDER).outcome = None  # it holds the old labels
        edit.mark_results_stale()
    if plan.has_ladder != classroom.has_ladder:
        edit.note(f"Turned the ladder {'on' if plan.has_ladder else 'off'}.", for_class=True)
        drop_jobs(edit.session, classroom, LADDER)
    if plan.time_zone != classroom.time_zone and plan.deadline != classroom.deadline:
        old, new = (time_text(each, plan.time_zone) for each in (classroom.deadline, plan.deadline))
        edit.warn(f"In the new time zone, the deadline moves from {old} to {new}.")
    if classroom.uses_pseudonyms and not plan.uses_pseudonyms and last_hand_in_id(edit.session, classroom):
        edit.warn("Students who entered under a pseudonym are shown to the class by name.")
    _describe(classroom, plan)
    move_deadline(edit, plan.deadline)
    setup = replace(plan.setup, marking=classroom.setup.marking)
    if set(setup.rule_sets) == set(classroom.setup.rule_sets):  # a form may list them in another order
        setup = replace(setup, rule_sets=classroom.setup.rule_sets)
    if setup != classroom.setup:
        _change_rules(edit, setup)


def rescore(edit: Edit) -> None:
    """Fight every match of the final again, with the same seed."""
    if not edit.classroom.closed_at:
        raise ConflictError("The final starts after the last deadline.")
    drop_jobs(edit.session, edit.classroom, FINAL)
    scoring_of(edit.session, edit.classroom, FINAL).results_key = new_seed()
    edit.note("Asked for the final to be fought again, with the same seed.")
    edit.mark_results_stale()


def release(edit: Edit, what: str, released: bool) -> None:
    """Show the "results" or the "sources" to the students, or withdraw them."""
    if released:
        loose_ends = loose_ends_of(edit.session, edit.classroom)
        loose_ends.check_settled()
        if not is_decided(edit.session, edit.classroom):
            raise ConflictError("Nothing can be released until the final has been fought.")
        edit.warn(f"The class sees the {what}, and withdrawing them later does not undo that.")
        for warning in loose_ends.warnings():
            edit.warn(warning)
    setattr(edit.classroom, f"{what}_released", released)
    edit.note(f"{'Released' if released else 'Withdrew'} the {what}.", for_class=True)


def assistants_of(session: Session, classroom: Classroom) -> list[Account]:
    ours = select(Account).join(Assistant).where(Assistant.classroom_id == classroom.id)
    return list(session.scalars(ours.order_by(Account.folded_name)))


def set_assistant(edit: Edit, account_name: str, assists: bool) -> None:
    account = find_account(edit.session, account_name)
    if account.id == edit.classroom.teacher_id:
        raise InvalidError("That is your own account.")
    edit.session.execute(delete(Assistant).filter_by(classroom_id=edit.classroom.id, account_id=account.id))
    if assists:
        if len(assistants_of(edit.session, edit.classroom)) >= MAX_ASSISTANTS:
            raise ConflictError(f"A tournament has {MAX_ASSISTANTS} assistants at most.")
        edit.session.add(Assistant(classroom_id=edit.classroom.id, account_id=account.id))
    edit.note(f"{'Added' if assists else 'Removed'} the assistant {account.name}.")


def erase_drafts(database: Database, classroom: Classroom) -> None:
    """Before erase(), delete the practice runs and the hand-ins that do not count, a few at a time."""
    with database.read() as session:
        counted = {each.id for entrant in entrants_of(session, classroom) for each in entrant.hand_ins}
    for model, kept in ((Practice, set()), (HandIn, counted)):
        with database.read() as session:
            ours = select(model.id).join(Member).where(Member.classroom_id == classroom.id)
            ids = sorted(set(session.scalars(ours)) - kept)
        for start in range(0, len(ids), ROWS_AT_ONCE):
            with database.write() as session:
                session.execute(delete(model).where(model.id.in_(ids[start : start + ROWS_AT_ONCE])))
            time.sleep(PAUSE_SECONDS)


def erase(edit: Edit) -> None:
    """Delete a class with its students, entries, results and audit trail."""
    for purpose in (FINAL, LADDER, PRACTICE):
        drop_jobs(edit.session, edit.classroom, purpose)
    edit.session.delete(edit.classroom)
    delete_unowned_blocks(edit.session)  # a chore deletes the rest of a large class's, which name nobody


def _describe(classroom: Classroom, plan: Plan) -> None:
    if len(plan.instructions) > MAX_INSTRUCTION_CHARACTERS:
        raise InvalidError(f"The instructions may have {MAX_INSTRUCTION_CHARACTERS:,} characters at most.")
    classroom.title, classroom.instructions = one_line(plan.title, "The title"), plan.instructions.strip()
    classroom.has_ladder, classroom.uses_pseudonyms = plan.has_ladder, plan.uses_pseudonyms
    classroom.time_zone = plan.time_zone


def _change_rules(edit: Edit, setup: Setup) -> None:
    session, classroom = edit.session, edit.classroom
    if last_hand_in_id(session, classroom):
        raise ConflictError("Students have entered under these rules and this format, so they stay.")
    check_setup(setup, classroom.teacher)
    classroom.setup = setup
    ours = select(Member.id).filter_by(classroom_id=classroom.id)
    session.execute(update(Practice).where(Practice.member_id.in_(ours)).values(is_outdated=True))
    for handout in handouts.handouts_of(session, classroom):
        handout.code = _reassembled(handout, setup).code
    handouts.add_default_opponents(edit)
    handouts.set_marking(edit, setup.marking)  # refuses if an opponent that gives marks no longer fits
    summaries = " ".join(as_chosen(each).summary() for each in setup.rule_sets)
    edit.note(f"Changed the rules. Format: {setup.format}. {summaries}", for_class=True)
    edit.mark_results_stale()


def _reassembled(handout: Handout, setup: Setup) -> Assembled:
    """Assemble a handout under new rules. If it fits none of them, it is kept without code."""
    with suppress(BadWarriorError):
        return replace(handouts.assemble_where_possible(setup, handout.source), name=handout.label)
    return Assembled(handout.label, handout.source, {})
