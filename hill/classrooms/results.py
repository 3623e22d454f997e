"""Read a final's results: grades, matches and suspected copies. Callers check who may see them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

import mars
from hill.classrooms.entries import Entrant, entrants_of, entries_of, hand_ins_of
from hill.classrooms.handouts import OPPONENTS, entries_for
from hill.classrooms.jobs import FINAL, jobs_of
from hill.classrooms.members import members_of
from hill.classrooms.scoring import is_decided, load_results, outcome_of, scoring_of, tournament_of
from hill.errors import ConflictError, NotFoundError
from hill.storage.models import Classroom, Hill, Program, Use, Warrior
from hill.storage.programs import load_programs
from hill.tournaments.files import sheets
from hill.tournaments.files.roster import Student
from hill.tournaments.judging import Outcome, planned
from hill.tournaments.model import Entry, Tournament
from hill.tournaments.plagiarism.copies import Suspect, find_copies_among
from hill.tournaments.stages import Results, Stage

MAX_PUBLISHED = 1000  # the latest of the hills' warriors, for each rule set


@dataclass(frozen=True)
class Final:
    tournament: Tournament
    results: Results
    outcome: Outcome


@dataclass(frozen=True)
class FinalMatch:
    """One match of a final."""

    stage: Stage
    warriors: list[mars.Warrior]
    """Named after their entrants."""
    position: int
    tallies: list[list[int]]


def final_outcome(session: Session, classroom: Classroom) -> Outcome | None:
    """The final's outcome. None until it is fought, and while a change to the class is being scored."""
    return outcome_of(scoring_of(session, classroom, FINAL)) if is_decided(session, classroom) else None


def load_final(session: Session, classroom: Classroom) -> Final:
    if (outcome := final_outcome(session, classroom)) is None:
        raise ConflictError("The final has not been fought yet.")
    tournament = tournament_of(session, classroom, FINAL)
    return Final(tournament, load_results(session, classroom, FINAL, tournament)[0], outcome)


def final_progress(session: Session, classroom: Classroom) -> tuple[int, int]:
    """Matches done and in all, of the stage that is being fought."""
    final = scoring_of(session, classroom, FINAL)
    left = final.matches_unqueued + sum(each.job.matches_left for each in jobs_of(session, classroom, FINAL))
    return (0, 0) if final.finished_at else (final.matches_total - left, final.matches_total)


def grades_csv(session: Session, classroom: Classroom, final: Final) -> bytes:
    members = members_of(session, classroom)
    senders = {each.member_id for each in hand_ins_of(session, members)}
    lines = {}
    for entrant in entrants_of(session, classroom):
        was_late = not entrant.counted and any(member.id in senders for member in entrant.members)
        status = "disqualified" if entrant.is_disqualified else "late" if was_late else ""
        for member in entrant.members:
            student = Student(member.student_id, member.name, member.team)
            lines[member.id] = sheets.GradeLine(student, entrant.label, status)
    return sheets.grades_csv(final.tournament, final.outcome, [lines[member.id] for member in members])


def find_match(final: Final, stage_key: str, labels: Sequence[str]) -> FinalMatch:
    """The first match of a stage in which these entrants meet. Never one with a teacher's opponent."""
    stages = {stage.key: stage for stage in planned(final.tournament, final.results)}
    stage = None if stage_key.startswith("opponents/") else stages.get(stage_key)
    rule_set = stage_key.partition("/")[2]
    digest_of = {
        entry.entrant: entry.warriors[rule_set].digest
        for entry in final.tournament.entries
        if rule_set in entry.warriors
    }
    if stage is None or not labels or not set(labels) <= digest_of.keys():
        raise NotFoundError("The final has no such match.")
    digests = [warrior.digest for warrior in stage.warriors]
    wanted = [digests.index(digest_of[label]) for label in labels]
    meets = np.all([(stage.seats == seat).sum(axis=1) >= wanted.count(seat) for seat in wanted], axis=0)
    if not meets.any():
        raise NotFoundError("These entrants did not meet there.")
    match = int(meets.argmax())
    # Twins share a program, so its seats go first to the entrants that were asked for.
    unseated, warriors = list(dict.fromkeys([*labels, *digest_of])), []
    for seat in stage.seats[match].tolist():
        label = next(label for label in unseated if digest_of[label] == digests[seat])
        unseated.remove(label)
        warriors.append(replace(stage.warriors[seat], name=label))
    return FinalMatch(stage, warriors, int(stage.positions[match]), final.results[stage_key][match].tolist())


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
