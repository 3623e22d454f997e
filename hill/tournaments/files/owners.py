"""Say which student on the roster a file is from. Start at find_owners()."""

from collections.abc import Sequence

from hill.tournaments.files.roster import Student, fold
from hill.tournaments.files.sheets import GradeLine
from hill.tournaments.files.submissions import Submission
from hill.tournaments.judging import Outcome
from hill.tournaments.model import TournamentError


def find_owners(submissions: Sequence[Submission], roster: Sequence[Student]) -> dict[str, list[Student]]:
    """By entrant: the student whom the path names, with teammates. Never by ;author."""
    called: dict[str, list[Student]] = {}
    teams: dict[str, list[Student]] = {}
    for student in roster:
        words = student.name.split()
        turned = ("".join(words[at:] + words[:at]) for at in range(len(words)))
        for key in {fold(each) for each in (student.id, student.team, *turned)} - {""}:
            called.setdefault(key, []).append(student)
        teams.setdefault(_team(student), []).append(student)

    owners: dict[str, list[Student]] = {}
    for submission in submissions:
        named = (
            [student for clue in clues for student in called.get(fold(clue), [])]
            for clues in submission.clues
        )
        students, *hints = list(filter(None, named)) or [[]]
        for hint in hints:  # tells namesakes apart
            students = [student for student in students if student in hint] or students
        if len(set(map(_team, students))) > 1:
            rivals = " or ".join(sorted({f"{student.name} ({student.id})" for student in students}))
            raise TournamentError(
                f"{submission.files[0]} could be from {rivals}. Name it by the student's ID alone"
            )
        owners[submission.entry.entrant] = teams[_team(students[0])] if students else []
    return owners


def grade_lines(
    roster: Sequence[Student], owners: dict[str, list[Student]], outcome: Outcome
) -> list[GradeLine]:
    """Everyone on the roster, then the entries that belong to nobody on it."""
    marks = {entrant: mark.total for entrant, mark in outcome.marks.items()}
    sent: dict[Student, list[str]] = {student: [] for student in roster}
    for entrant, students in owners.items():
        for student in students:
            sent[student].append(entrant)
    lines = []
    for student, entrants in sent.items():
        if ranked := [entrant for entrant in entrants if entrant in marks]:
            status = f"best of {len(ranked)} entries" if len(ranked) > 1 else ""
            lines.append(GradeLine(student, max(ranked, key=marks.__getitem__), status))
        else:
            lines.append(
                GradeLine(student, entrants[0], "did not assemble") if entrants else GradeLine(student, None)
            )
    for entrant in (entrant for entrant, students in owners.items() if not students):
        if roster:
            lines.append(GradeLine(Student("", ""), entrant, "not on the roster"))
        else:
            lines.append(
                GradeLine(Student(entrant, entrant), entrant, "" if entrant in marks else "did not assemble")
            )
    return lines


def _team(student: Student) -> str:
    return f"team {student.team.casefold()}" if student.team else f"student {student.id}"
