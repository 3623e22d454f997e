"""Practice against the teacher's opponents. No classmate's code takes part. Start at practise()."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

import mars
from hill.classrooms.code import assemble_entry, to_warrior
from hill.classrooms.entries import rule_sets_named
from hill.classrooms.handouts import OPPONENTS, READABLE, find_handout, handouts_of
from hill.classrooms.jobs import PRACTICE, MatchList, drop_jobs, drop_programs, queue_matches
from hill.classrooms.members import find_member
from hill.classrooms.roles import SERVER, editing, not_found
from hill.errors import ConflictError, TryLaterError
from hill.rules.seeds import draw_position, new_seed
from hill.storage.database import MAX_ID, Database
from hill.storage.models import ClassJob, Classroom, HandIn, Job, Match, Member, Practice
from hill.tournaments.model import Setup

RUNS_KEPT = 12  # for each student, unless one practice has more rule sets
OWN = ""  # no opponent has this label


def practise(
    database: Database,
    classroom: Classroom,
    member: Member,
    source: str | bytes,
    rule_set_name: str | None,
    now: datetime,
) -> None:
    """Queue a practice run, one at a time. Its placements are random, and reveal none of the final's."""
    rule_sets = rule_sets_named(classroom.setup, rule_set_name)
    assembled = assemble_entry(classroom.setup, rule_sets, source)
    with editing(database, classroom.id, SERVER, now) as edit:
        session = edit.session
        member = find_member(session, classroom, member.id)
        earlier = runs_of(session, member)
        if any(run.tallies is None for run in earlier):
            raise TryLaterError("Your last practice is still being fought. Try again when it is done.", 5)
        opponents = handouts_of(session, classroom, OPPONENTS)
        rule_sets = tuple(each for each in rule_sets if any(each.name in other.code for other in opponents))
        if not rule_sets:
            raise ConflictError("Your teacher has set no opponents under these rules.")
        drop_jobs(session, classroom, PRACTICE, only_settled=True)
        outdated = [run.id for run in earlier[max(RUNS_KEPT - len(rule_sets), 0) :]]
        session.execute(delete(Practice).where(Practice.id.in_(outdated)))
        for each in rule_sets:
            theirs = {other.label: other.code[each.name] for other in opponents if each.name in other.code}
            own = assembled.code[each.name]
            run = Practice(member_id=member.id, created_at=now, rule_set=each.name)
            run.name, run.source, run.code = assembled.name, assembled.source, {each.name: own}
            run.position = draw_position(each.rules, new_seed())
            warriors = {label: code.warrior() for label, code in (theirs | {OWN: own}).items()}
            matches = [((OWN, label), run.position) for label in theirs]
            wanted = MatchList(each.name, each.rules, each.rounds, each.permute, warriors, matches)
            run.job_id = queue_matches(session, edit.classroom, PRACTICE, wanted).id
            session.add(run)


def settle_practice(session: Session, job: Job) -> bool:
    queued = session.get(ClassJob, job.id)
    run = session.scalar(select(Practice).filter_by(job_id=job.id))
    if queued and run:
        label_of = dict(queued.programs)
        matches = [] if job.error else list(session.scalars(select(Match).filter_by(job_id=job.id)))
        by_opponent = sorted(matches, key=lambda match: match.second_id)
        run.tallies = {label_of[match.second_id]: match.tallies[0] for match in by_opponent}
    if queued:
        drop_programs(session, queued)
    return True


def runs_of(session: Session, member: Member) -> list[Practice]:
    """The latest first."""
    return list(session.scalars(select(Practice).filter_by(member_id=member.id).order_by(Practice.id.desc())))


def latest_text(
    setup: Setup, hand_ins: Sequence[HandIn], runs: Sequence[Practice], rule_set: str | None
) -> tuple[str, str | None]:
    """What to open the editor with: a rule set's name ("" for all), and the source last sent under it.

    Without a `rule_set` it is the one last worked on. The two go together, or one warrior replaces another.
    """
    names = {each.name for each in setup.rule_sets}
    sent: list[tuple[datetime, set[str], HandIn | Practice]] = [
        (each.received_at, set(each.rule_sets), each) for each in hand_ins if not each.doubt
    ]
    for run in runs:
        together = {each.rule_set for each in runs if each.created_at == run.created_at}
        sent.append((run.created_at, names if run.is_outdated else together, run))
    sent.sort(key=lambda each: each[0], reverse=True)
    if rule_set is None:
        rule_set = min(sent[0][1]) if sent and sent[0][1] != names else ""
    wanted = {rule_set} if rule_set else names
    return rule_set, next((each.source for _, under, each in sent if under >= wanted), None)


def find_run(session: Session, member: Member, practice_id: int) -> Practice:
    run = session.get(Practice, practice_id) if practice_id <= MAX_ID else None
    if run is None or run.member_id != member.id:
        raise not_found()
    return run


def fighters(session: Session, classroom: Classroom, run: Practice, handout_id: int) -> list[mars.Warrior]:
    """The two warriors of a practice replay. A secret opponent is refused, as a replay shows its code."""
    opponent = find_handout(session, classroom, handout_id, set(OPPONENTS) & set(READABLE))
    if run.is_outdated or run.rule_set not in opponent.code:
        raise not_found()
    ours, theirs = run.code[run.rule_set], opponent.code[run.rule_set]
    return [to_warrior(ours, run.name), to_warrior(theirs, opponent.label)]
