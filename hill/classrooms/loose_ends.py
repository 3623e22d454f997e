"""What a teacher should know before marks go out, so that no 0 is silent. Start at loose_ends_of()."""

from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from hill.classrooms.entries import Entrant, entrants_of
from hill.classrooms.members import describe
from hill.errors import ConflictError
from hill.storage.models import Classroom, UnplacedFile


@dataclass(frozen=True)
class LooseEnds:
    entrants: list[Entrant]
    """Those on the class list who are not disqualified."""
    newcomers: list[Entrant]
    unplaced_files: int
    rule_sets: int

    @property
    def in_doubt(self) -> list[Entrant]:
        return [each for each in self.entrants if each.in_doubt]

    @property
    def questions(self) -> list[str]:
        """The work whose owner is not known. It stops the grades."""
        counts = {
            "entries from newcomers whom nobody has confirmed": sum(
                bool(each.sent) for each in self.newcomers
            ),
            "entries in doubt": len(self.in_doubt),
            "files that are not placed": self.unplaced_files,
        }
        return [f"{what} ({count})" for what, count in counts.items() if count]

    @property
    def shortfalls(self) -> dict[str, list[Entrant]]:
        """Those who may expect a better mark than they will get, by the reason.

        A student has no 0 yet while an entry under their ID waits to be confirmed.
        """
        entered = [each for each in self.entrants if each.counted]
        claimed = {each.members[0].student_id.casefold() for each in self.newcomers if each.sent}
        others = [
            each
            for each in self.entrants
            if not each.counted and claimed.isdisjoint(member.folded_id for member in each.members)
        ]
        groups = {
            "Late, so the mark is 0": [each for each in others if each.late],
            "Late, so an earlier entry counts": [each for each in entered if each.late],
            "Entered under only some of the rules": [
                each for each in entered if len(each.counted) < self.rule_sets
            ],
            "No entry, so the mark is 0": [each for each in others if not each.late],
        }
        return {reason: group for reason, group in groups.items() if group}

    def warnings(self) -> list[str]:
        return [
            f"{reason}: {', '.join(describe(member) for each in group for member in each.members)}."
            for reason, group in self.shortfalls.items()
        ]

    def check_settled(self) -> None:
        if self.questions:
            raise ConflictError(
                f"There are no grades until you say whose work this is: {'; '.join(self.questions)}. "
                "Do that under To confirm."
            )


def loose_ends_of(session: Session, classroom: Classroom, everyone: list[Entrant] | None = None) -> LooseEnds:
    """`everyone` saves reading the entrants again. It must include the newcomers."""
    if everyone is None:
        everyone = entrants_of(session, classroom, with_newcomers=True)
    unplaced = select(func.count()).where(UnplacedFile.classroom_id == classroom.id)
    return LooseEnds(
        [each for each in everyone if each.members[0].is_listed and not each.is_disqualified],
        [each for each in everyone if not each.members[0].is_listed],
        session.execute(unplaced).scalar_one(),
        len(classroom.setup.rule_sets),
    )
