"""Take entries from a course system's download. Start at sort_upload(), then take_upload().

A file becomes an entry only if nothing about it is in question. Any other waits for the teacher.
"""

import io
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from sqlalchemy import select
from sqlalchemy.orm import Session

import mars
from hill.classrooms import members
from hill.classrooms.code import Assembled, assemble_under
from hill.classrooms.entries import Entrant, entrants_of, rule_sets_named, store_hand_in
from hill.classrooms.handouts import assemble_where_possible
from hill.classrooms.roles import Edit
from hill.errors import BadWarriorError, ConflictError, InvalidError
from hill.rules.directives import without_passwords
from hill.storage.database import MAX_ID
from hill.storage.models import Classroom, HandIn, UnplacedFile
from hill.tournaments.files import hand_ins
from hill.tournaments.files.download import SentFile, read_download
from hill.tournaments.files.roster import Student
from hill.tournaments.files.submissions import submissions_of
from hill.tournaments.model import RuleSet, Setup
from mars.assembler.ignored import ignored_code

MAX_UPLOAD_BYTES = 20 * 2**20
MAX_UNPLACED = 3000
MAX_ERROR_CHARACTERS = 300


@dataclass(frozen=True)
class Sent:
    """What one student, team or group handed in."""

    students: tuple[Student, ...]
    files: tuple[SentFile, ...]
    warriors: list[Assembled]
    question: str
    """Why the teacher must decide, if they must. It continues a sentence about a file."""


@dataclass(frozen=True)
class Upload:
    setup: Setup
    roster: list[Student]
    sent: list[Sent]
    passed_over: dict[str, str] = field(default_factory=dict)


def sort_upload(data: bytes, setup: Setup, roster: list[Student]) -> Upload:
    """Match and assemble a zip's files. This is slow, so it is done before the class is locked."""
    if len(data) > MAX_UPLOAD_BYTES:
        raise InvalidError(
            f"A download may have {MAX_UPLOAD_BYTES // 2**20} MB at most. Keep only the warriors."
        )
    if not roster:
        raise ConflictError("Import the class list first, so that the files can be matched to it.")
    try:
        files = read_download(io.BytesIO(data))
    except mars.FolderError as error:
        raise InvalidError(f"The download cannot be read: {error}.") from None
    found = hand_ins.sort_download(files, setup, roster)
    sent = [_assembled(each, setup) for each in found.hand_ins]
    sent += [
        Sent((), (file,), [], found.unplaced[file.path]) for file in files if file.path in found.unplaced
    ]
    return Upload(setup, roster, sent, found.passed_over)


def take_upload(edit: Edit, upload: Upload) -> str:
    """Store the entries, keep the other files as unplaced, and return a summary."""
    entrants = entrants_of(edit.session, edit.classroom)
    entrant_of = {members.as_listed(member): each for each in entrants for member in each.members}
    if entrant_of.keys() != set(upload.roster) or edit.classroom.setup.rule_sets != upload.setup.rule_sets:
        raise ConflictError("The class list or the rules have just been changed. Send it again.")
    waiting = {(each.name, each.source) for each in unplaced_files(edit.session, edit.classroom)}
    taken = known = 0
    for sent in upload.sent:
        owners = list({entrant_of[each].label: entrant_of[each] for each in sent.students}.values())
        if len(owners) == 1 and _has_already(owners[0], sent):
            known += 1
        elif question := sent.question or _question_about(owners, sent, entrants):
            sender = f"is from {', '.join(map(str, sent.students))}, but " if sent.students else ""
            for file in sent.files:
                if (key := (file.path, without_passwords(file.source))) not in waiting:
                    waiting.add(key)
                    unplaced = UnplacedFile(name=key[0], source=key[1], reason=sender + question)
                    unplaced.classroom_id = edit.classroom.id
                    edit.session.add(unplaced)
        else:
            _enter(edit, owners, sent)
            taken += 1
    if len(waiting) > MAX_UNPLACED:
        raise ConflictError(f"Over {MAX_UNPLACED:,} files would be unplaced. Is it the right download?")
    if upload.passed_over:
        edit.note(
            "Passed over: " + "; ".join(f"{path}, since {why}" for path, why in upload.passed_over.items())
        )
    summary = f"Read a course system's download. New entries: {taken}. Here already: {known}. "
    summary += f"Files for you to place: {len(waiting)}. "
    summary += f"Passed over, and listed in the record: {len(upload.passed_over)}."
    edit.note(summary)
    return summary


def unplaced_files(session: Session, classroom: Classroom) -> Sequence[UnplacedFile]:
    return session.scalars(
        select(UnplacedFile).filter_by(classroom_id=classroom.id).order_by(UnplacedFile.id)
    ).all()


def place(edit: Edit, file_id: int, student_id: str, rule_set: str) -> HandIn:
    """Make a file the entry of the student with this ID, under one rule set or all that it fits."""
    file, setup = _take_out(edit, file_id), edit.classroom.setup
    if (student := members.with_id(edit.session, edit.classroom, student_id)) is None:
        raise InvalidError(f"The ID {student_id!r} is not on the class list.")
    try:
        assembled = assemble_where_possible(
            replace(setup, rule_sets=rule_sets_named(setup, rule_set)), file.source
        )
    except BadWarriorError as failure:
        raise InvalidError(f"{file.name} does not assemble: {failure.errors[0]}") from None
    edit.note(f"Made {file.name} the entry of {members.describe(student)}.")
    return store_hand_in(edit, student, assembled, file.name)


def check_apart(placed: Sequence[HandIn]) -> None:
    """Refuse to let one of the files that were placed together replace another."""
    first: dict[tuple[str | int, str], HandIn] = {}
    for hand_in in placed:
        for name in hand_in.rule_sets:
            other = first.setdefault((hand_in.member.team or hand_in.member.id, name), hand_in)
            if other is not hand_in:
                raise InvalidError(
                    f"Only one of {other.file_name} and {hand_in.file_name} can count. Discard the other."
                )


def discard(edit: Edit, file_ids: Sequence[int]) -> None:
    for file in [_take_out(edit, each) for each in file_ids]:
        edit.warn(f"{file.name} counts for nobody. It {file.reason}.")
        edit.note(f"Discarded {file.name}, which {file.reason}.")


def _take_out(edit: Edit, file_id: int) -> UnplacedFile:
    file = edit.session.get(UnplacedFile, file_id) if 0 < file_id <= MAX_ID else None
    if file is None or file.classroom_id != edit.classroom.id:
        raise ConflictError("That file has been placed or discarded meanwhile.")
    edit.session.delete(file)
    return file


def _assembled(hand_in: hand_ins.SendersFiles, setup: Setup) -> Sent:
    submission, *others = submissions_of([hand_in], setup)
    rule_sets_of: dict[str, list[RuleSet]] = defaultdict(list)
    for name, source in submission.sources.items():
        rule_sets_of[source] += rule_sets_named(setup, name)
    warriors, question = [], ""
    if others:
        question = "is one of several files, and only one can count"
    elif not rule_sets_of:
        question = f"does not assemble: {'; '.join(submission.errors)[:MAX_ERROR_CHARACTERS]}"
    elif ignored := [each for source in rule_sets_of for each in ignored_code(source)]:
        question = f"has code that would not fight ({ignored[0]})"
    elif any("_late_" in file.path.lower() for file in hand_in.files):
        question = "is marked as late"
    if rule_sets_of and not others:
        warriors = [assemble_under(setup, rule_sets, source) for source, rule_sets in rule_sets_of.items()]
    return Sent(hand_in.students, hand_in.files, warriors, question)


def _has_already(entrant: Entrant, sent: Sent) -> bool:
    """Whether this very code counts for them, or was taken from an earlier upload."""
    earlier = [each for each in entrant.sent if each.file_name or each in entrant.hand_ins]
    return bool(sent.warriors) and all(
        any(each.code == new.code for each in earlier) for new in sent.warriors
    )


def _question_about(owners: list[Entrant], sent: Sent, everyone: list[Entrant]) -> str:
    if not owners:
        return "fits nobody on the roster"
    if any(each.sent for each in owners):
        return "they have another entry here"
    if len(owners) > 1:
        teams = {each.members[0].team.casefold() for each in everyone}
        is_free = not any(each.members[0].team or each.is_disqualified for each in owners)
        if not is_free or _group_of(sent).casefold() in teams | {""}:
            return "they are not one team here"
    return ""


def _group_of(sent: Sent) -> str:
    shared = set.intersection(*(set(student.groups) for student in sent.students))
    return shared.pop() if len(shared) == 1 else ""


def _enter(edit: Edit, owners: list[Entrant], sent: Sent) -> None:
    """A group that handed in together becomes a team, so that it takes one place in the ranking."""
    if len(owners) > 1:
        for member in (each.members[0] for each in owners):
            members.change(edit, member, Student(member.student_id, member.name, _group_of(sent)))
    for assembled in sent.warriors:
        store_hand_in(edit, owners[0].members[0], assembled, ", ".join(file.path for file in sent.files))
