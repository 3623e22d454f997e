"""Read a final's results: grades, matches and suspected copies. Callers check who may see them."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from hill.classrooms.entries import Entrant, entries_of
from hill.classrooms.handouts import OPPONENTS, entries_for
from hill.classrooms.jobs import FINAL, LADDER, jobs_of
from hill.classrooms.scoring import (
    is_decided,
    is_final_over,
    outcome_of,
    scoring_of,
    tournament_of,
)
from hill.errors import ConflictError
from hill.storage.models import Classroom, Hill, Program, Use, Warrior
from hill.storage.programs import load_programs
from hill.tournaments.judging import Outcome
from hill.tournaments.model import Entry, Tournament
from hill.tournaments.plagiarism.copies import Suspect, find_copies_among
from hill.tournaments.ranking import Placing

MAX_PUBLISHED = 1000  # the latest of the hills' warriors, for each rule set


@dataclass(frozen=True)
class Final:
    tournament: Tournament
    outcome: Outcome
    results_key: str


def final_outcome(session: Session, classroom: Classroom) -> Outcome | None:
    """The final's outcome. None until it is fought, and while a change to the class is being scored."""
    return outcome_of(scoring_of(session, classroom, FINAL)) if is_decided(session, classroom) else None


def final_failure(session: Session, classroom: Classroom) -> str | None:
    """Why the final has ended without a result, if it has."""
    final = scoring_of(session, classroom, FINAL)
    return final.error if is_final_over(classroom, final) else None


def ladder_of(session: Session, classroom: Classroom, everyone: Sequence[Entrant]) -> list[Placing]:
    """The last ladder, without those who have left it since. It may be minutes old, or have stopped."""
    outcome = outcome_of(scoring_of(session, classroom, LADDER))
    present = {each.label for each in everyone if each.counted and not each.is_disqualified}
    rows = outcome.ranking if outcome else []
    gone = [row.rank for row in rows if row.entrant not in present]

    def moved_up(row: Placing) -> Placing:
        ranks = {name: getattr(row, name) for name in ("rank", "best_rank", "worst_rank")}
        return replace(row, **{name: rank - bisect_left(gone, rank) for name, rank in ranks.items()})

    return [moved_up(row) for row in rows if row.entrant in present]


def load_final(session: Session, classroom: Classroom) -> Final:
    if (outcome := final_outcome(session, classroom)) is None:
        raise ConflictError("The final has not been fought yet.")
    key = scoring_of(session, classroom, FINAL).results_key
    return Final(tournament_of(session, classroom, FINAL), outcome, key)


def final_progress(session: Session, classroom: Classroom) -> tuple[int, int]:
    """Matches done and in all, of the stage that is being fought."""
    final = scoring_of(session, classroom, FINAL)
    left = final.matches_unqueued + sum(each.job.matches_left for each in jobs_of(session, classroom, FINAL))
    return (0, 0) if final.finished_at else (final.matches_total - left, final.matches_total)


def suspected_copies(session: Session, classroom: Classroom, entrants: Sequence[Entrant]) -> list[Suspect]:
    known = [*entries_for(session, classroom, (*OPPONENTS, Use.KNOWN)), *_published(session, classroom)]
    starters = entries_for(session, classroom, [Use.STARTER])
    return find_copies_among(entries_of(session, classroom, entrants), known, starters)


def _published(session: Session, classroom: Classroom) -> list[Entry]:
    """The hills' warriors to compare with. Only public ones, because a suspect is shown beside their code."""
    entries = []
    for rule_set in classroom.setup.rule_sets:
        rows = session.execute(
            select(Warrior.name, Hill.key, Warrior.id)
            .join_from(Warrior, Program, Warrior.id == Program.id)
            .join(Hill, Warrior.hill_id == Hill.id)
            .where(Warrior.is_open, Warrior.first_serial.is_not(None))
            .where(Program.core_size == rule_set.rules.core_size)
            .order_by(Warrior.id.desc())
            .limit(MAX_PUBLISHED)
        ).all()
        programs = load_programs(session, [row.id for row in rows])
        for name, key, warrior_id in rows:
            warrior = programs[warrior_id].warrior()
            entries.append(Entry(f"{name}, on the {key} hill", {rule_set.name: warrior}))
    return entries
