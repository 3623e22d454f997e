"""Say whom a course system's stamp on a file means. Start at fit_stamps()."""

from collections.abc import Collection

from hill.tournaments.files.columns import PARTICIPANT
from hill.tournaments.files.directory import NOBODY, Directory, Fit, Students, listed, split
from hill.tournaments.files.layouts import Stamp
from hill.tournaments.files.names import exact, fold, is_letter, turns
from hill.tournaments.files.roster import Student


def fit_stamps(stamps: Collection[Stamp], directory: Directory) -> dict[Stamp, Fit]:
    """They are read together, because the others show what one stamp's number or title means."""
    fits: dict[Stamp, Fit] = {}
    readers = {"Moodle": _moodle, "Canvas": _canvas, "Blackboard": _blackboard, "Brightspace": _brightspace}
    for system, read in readers.items():
        senders = {(stamp.owner, stamp.number) for stamp in stamps if stamp.system == system}
        found = read(senders, directory) if senders else {}
        fits |= {stamp: found[stamp.owner, stamp.number] for stamp in stamps if stamp.system == system}
    return fits


Sender = tuple[str, str]
"""A stamp's owner and number."""


def _moodle(senders: set[Sender], directory: Directory) -> dict[Sender, Fit]:
    """The number counts only beside its student's name or the word "Participant". It may be a group's."""
    named = {owner: _spelled_out(owner, directory) for owner, _ in senders}
    # Every assignment numbers its participants anew, and the worksheet may be another one's.
    numbers_hold = any(named[owner].students & directory.find("Moodle", number) for owner, number in senders)
    all_alike = len(named) == 1 < len(senders)

    def fit(owner: str, number: str) -> Fit:
        by_name, by_number = named[owner], directory.find("Moodle", number)
        group = directory.group(owner)
        if group and (not by_name or all(student.moodle_id for student in group.students)):
            return group  # a worksheet lists groups only if the assignment is handed in by groups
        if group:
            return Fit(group.students, f"could be from a group, or from {listed(by_name.students)}")
        if agreed := by_name.students & by_number:
            return by_name if by_name.is_group else Fit(agreed)
        if by_name and (by_number or numbers_hold):
            return _contradiction(by_name.students, by_number)
        if by_name:
            return by_name
        is_anonymous = all_alike or any(_is_word_of(student, owner) for student in by_number)
        return Fit(by_number) if is_anonymous else Fit()

    return {sender: fit(*sender) for sender in senders}


def _is_word_of(student: Student, word: str) -> bool:
    found = PARTICIPANT.fullmatch(student.moodle_id)
    return bool(found and fold(found["word"]) == fold(word))


def _canvas(senders: set[Sender], directory: Directory) -> dict[Sender, Fit]:
    """The number is a user's. If the name beside it is not theirs, it is a group's."""
    has_numbers = any(student.canvas_id for student in directory.roster)
    kind = "Canvas" if has_numbers else "exact id"
    # Another roster's IDs are taken for Canvas's only if the students with names of their own bear that out.
    checks = [
        bool(students & directory.find(kind, number))
        for owner, number in senders
        if len(students := directory.named(owner)) == 1
    ]
    numbers_hold = has_numbers or all(checks or [directory.find(kind, number) for _, number in senders])

    def fit(owner: str, number: str) -> Fit:
        by_name, group = directory.named(owner), directory.group(owner)
        by_number = directory.find(kind, number) if numbers_hold else NOBODY
        if group and (by_number <= group.students if by_number and has_numbers else not by_name):
            return group
        if agreed := frozenset(each for each in by_number if each in by_name or _may_be_called(each, owner)):
            return directory.one_of(agreed)
        if by_name and (by_number or (has_numbers and all(student.canvas_id for student in by_name))):
            return _contradiction(by_name, by_number)
        if by_number and all(student.team for student in by_number):
            return directory.one_of(by_number)
        if by_number:
            return Fit(by_number, f"has the number of {listed(by_number)}, but may be from a group")
        return directory.one_of(by_name | group.students)

    return {sender: fit(*sender) for sender in senders}


def _may_be_called(student: Student, owner: str) -> bool:
    """Some downloads leave out each letter that is not ASCII, which may be all of them."""
    shortened = {fold(turn.encode("ascii", "ignore").decode()) for turn in turns(student.name)}
    return fold(owner) in shortened or student.name == student.id


def _blackboard(senders: set[Sender], directory: Directory) -> dict[Sender, Fit]:
    """The owner is the assignment's title and then a username or a group. Either may hold underscores."""
    first, last = min(senders)[0], max(senders)[0]  # what these two start with, all do
    cuts = [
        at + 1 for at, character in enumerate(first) if character == "_" and last.startswith(first[: at + 1])
    ]

    def fit(owner: str) -> Fit:
        endings = [owner[cut:] for cut in cuts or [owner.index("_") + 1]]
        students = NOBODY.union(*(directory.find("exact id", exact(each)) for each in endings))
        groups = [group for each in endings if (group := directory.group(each))]
        if len(groups) == 1 and not students:
            return groups[0]
        return directory.one_of(students.union(*(group.students for group in groups)))

    return {sender: fit(sender[0]) for sender in senders}


def _brightspace(senders: set[Sender], directory: Directory) -> dict[Sender, Fit]:
    """Its numbers are on no roster."""
    return {sender: _spelled_out(sender[0], directory) or directory.group(sender[0]) for sender in senders}


def _spelled_out(owner: str, directory: Directory) -> Fit:
    """The student if the text is their name, perhaps with their ID. With their group's name, the group."""
    if students := directory.named(owner):
        letters = "".join(filter(is_letter, exact(owner)))
        same = [each for each in students if letters in {"".join(split(t)[1::2]) for t in turns(each.name)}]
        return directory.one_of(frozenset(same) or students)
    pieces = split(owner)
    mentions = directory.mentions(pieces)
    covered = {at for mention in mentions for at in range(mention.start, mention.end)}
    if not covered.issuperset(range(1, len(pieces), 2)) or all(each.kind != "name" for each in mentions):
        return Fit()
    fit = directory.agreed(mentions)
    groups = [each.fit for each in mentions if each.kind == "group"]
    return groups[0] if len(groups) == 1 and not fit.doubt else fit


def _contradiction(by_name: Students, by_number: Students) -> Fit:
    number = f"the number of {listed(by_number)}" if by_number else "another number"
    return Fit(by_name | by_number, f"has the name of {listed(by_name, ' or ')}, but {number}")
