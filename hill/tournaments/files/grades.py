"""Say which entry counts for each student. Start at grade_lines()."""

from collections.abc import Sequence

from hill.tournaments.files.roster import Student
from hill.tournaments.files.sheets import GradeLine
from hill.tournaments.files.submissions import Submission
from hill.tournaments.judging import Outcome


def grade_lines(
    roster: Sequence[Student], submissions: Sequence[Submission], outcome: Outcome
) -> list[GradeLine]:
    """Everyone on the roster, then the entries that belong to nobody on it."""
    marks = {entrant: mark.total for entrant, mark in outcome.marks.items()}
    sent: dict[Student, list[str]] = {student: [] for student in roster}
    for submission in submissions:
        for student in submission.students:
            sent[student].append(submission.entry.entrant)
    lines = []
    for student, entrants in sent.items():
        if ranked := [entrant for entrant in entrants if entrant in marks]:
            status = f"best of {len(ranked)} entries" if len(ranked) > 1 else ""
            lines.append(GradeLine(student, max(ranked, key=marks.__getitem__), status))
        elif entrants:
            lines.append(GradeLine(student, entrants[0], "did not assemble"))
        else:
            lines.append(GradeLine(student, None))
    for entrant in (each.entry.entrant for each in submissions if not each.students):
        if roster:
            lines.append(GradeLine(Student("", ""), entrant, "not on the roster"))
        else:
            status = "" if entrant in marks else "did not assemble"
            lines.append(GradeLine(Student(entrant, entrant), entrant, status))
    return lines
