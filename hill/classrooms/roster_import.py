"""Import a roster into a class that may have students already. Start at import_roster()."""

from collections.abc import Sequence
from dataclasses import replace

from hill.classrooms.members import as_listed, describe_some, enrol, members_of
from hill.classrooms.roles import Edit
from hill.errors import ConflictError
from hill.tournaments.files.directory import NOBODY, Directory, listed
from hill.tournaments.files.names import exact
from hill.tournaments.files.roster import Student


def import_roster(edit: Edit, students: Sequence[Student]) -> str:
    """Enrol a roster and return a summary. From now on the join code admits only those on the list."""
    before = members_of(edit.session, edit.classroom)
    directory = Directory(list(map(as_listed, before)))
    students = [_under_present_id(each, directory) for each in students]
    _check_identities(edit, students, directory)
    new = enrol(edit, students)
    edit.classroom.has_roster = True
    summary = f"Imported a roster of {len(students)}, of whom {len(new)} are new."
    ids = {each.id.casefold() for each in students}
    if others := [each for each in before if each.folded_id not in ids]:
        summary += f" Kept, though not on it: {describe_some(others)}."
    edit.note(summary)
    return summary


def _under_present_id(student: Student, directory: Directory) -> Student:
    """Lists differ in their first ID. The same name with a shared ID or address is the same student."""
    ids = [each for each in (student.id, *student.other_ids) if each != student.moodle_id]
    by_id = NOBODY.union(*(directory.find("exact id", exact(each)) for each in ids))
    same = by_id & directory.named(student.name)
    if len(same) != 1 or any(each.id.casefold() == student.id.casefold() for each in same):
        return student
    [present] = same
    other_ids = dict.fromkeys(each for each in (*present.other_ids, *ids) if each != present.id)
    return replace(student, id=present.id, other_ids=tuple(other_ids))


def _check_identities(edit: Edit, students: Sequence[Student], directory: Directory) -> None:
    """Ask before an ID, with its entries, passes to another name, and before someone is listed twice."""
    incoming: dict[str, Student] = {}
    for student in students:
        if (rival := incoming.setdefault(student.id.casefold(), student)) != student:
            raise ConflictError(f"Both {rival.name} and {student.name} would have the ID {student.id!r}.")
    present = {each.id.casefold(): each for each in directory.roster}
    for folded_id, student in incoming.items():
        namesakes = directory.named(student.name)
        if holder := present.get(folded_id):
            if holder not in namesakes and holder.name != holder.id:
                edit.warn(f"The ID, link and entries of {holder} pass to the name {student.name}.")
        elif left_behind := [each for each in namesakes if each.id.casefold() not in incoming]:
            edit.warn(
                f"{student} is added beside {listed(left_behind)}, who keeps their entries. "
                "If they are one person, correct the ID on their page first."
            )
