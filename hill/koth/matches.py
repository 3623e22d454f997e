"""Look up a hill's match, and the code and source of warriors. Start at find_match() and matchup_of()."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

import mars
from hill.accounts.ownership import Identity, find_warrior, require_code
from hill.errors import BadWarriorError, NotFoundError
from hill.koth.admin import ERASED
from hill.rules.chosen_rules import ChosenRules
from hill.rules.code import fighters
from hill.rules.matchups import Fighter, Matchup
from hill.rules.terms import Terms
from hill.storage.database import Database, checked_id
from hill.storage.models import Challenge, Hill, Job, Kind, Match, Priority, Warrior
from hill.storage.models.challenges import UNFINISHED
from hill.storage.programs import load_programs


class FoundMatch(NamedTuple):
    match: Match
    job: Job
    hill: Hill
    warriors: list[Warrior]
    """In the order of the match's entrants."""
    challenge: Challenge


def find_match(
    session: Session, match_id: int, identity: Identity | None = None, challenge_id: str | None = None
) -> FoundMatch:
    """A trial's match exists only for its owner, and for whoever holds its challenge's id."""
    found = session.execute(
        select(Match, Job, Hill, Challenge)
        .join_from(Match, Job)
        .join(Challenge, Challenge.job_id == Job.id)  # a tournament's job has no challenge
        .join(Hill, Hill.id == Challenge.hill_id)
        .where(Match.id == checked_id(match_id, "match"))
        .where(Challenge.status.not_in(UNFINISHED))  # judging may yet withhold it
    ).one_or_none()
    if found:
        match, job, hill, challenge = found
        by_id = {
            each.id: each for each in session.scalars(select(Warrior).where(Warrior.id.in_(match.entrants)))
        }
        is_own = identity is not None and identity.holds(by_id[match.first_id])
        if challenge.kind is not Kind.TRIAL or challenge.public_id == challenge_id or is_own:
            return FoundMatch(match, job, hill, [by_id[entrant] for entrant in match.entrants], challenge)
    raise NotFoundError("There is no such match.")


def code_of(database: Database, identity: Identity, warriors: Sequence[Warrior]) -> list[mars.Warrior]:
    """These warriors as they fight each other, for someone who may see all of every one."""
    require_code(database, identity, warriors)
    with database.read() as session:
        programs = load_programs(session, {warrior.id for warrior in warriors})
    nameless = fighters([programs[warrior.id] for warrior in warriors], is_self_fight=len(programs) == 1)
    return [
        replace(fighter, name=warrior.name, author=warrior.author)
        for fighter, warrior in zip(nameless, warriors, strict=True)
    ]


def matchup_of(database: Database, identity: Identity, found: FoundMatch, terms_then: Terms) -> Matchup:
    """A stored match with its sources, for someone who may see all of every one."""
    codes = code_of(database, identity, found.warriors)
    chosen = replace(ChosenRules.of_terms(terms_then, found.hill.key), rules=found.job.rules)
    sourced = [
        _with_source(code, _source_of(database, warrior), chosen, terms_then.entrants)
        for code, warrior in zip(codes, found.warriors, strict=True)
    ]
    as_fought = replace(chosen, rounds=found.job.rounds, permute=found.job.permute)  # a trial may be a sample
    return Matchup(sourced, as_fought, found.match.position)


def stored_fighter(
    database: Database, identity: Identity, warrior_id: int, chosen: ChosenRules, warriors: int, subject: str
) -> Fighter:
    """A warrior whose code the identity may see, assembled anew: it may come from a hill with other rules."""
    with database.read() as session:
        warrior = find_warrior(session, warrior_id, identity)
    require_code(database, identity, [warrior])
    source = _source_of(database, warrior)
    fighter = Fighter.assembled(source, chosen, warriors, subject).renamed(warrior.name, warrior.author)
    return Fighter.without_source(fighter.warrior) if warrior.name == ERASED else fighter


def are_people_waiting(session: Session) -> bool:
    """Whether any person's challenge or trial is queued or being fought."""
    # Whoever is queued passes their priority on to the job ahead. An interrupted import has no matches left.
    is_waiting = exists().where(
        Challenge.job_id == Job.id, Job.matches_left > 0, Job.priority <= Priority.TRIAL
    )
    return bool(session.scalar(select(is_waiting)))


def _source_of(database: Database, warrior: Warrior) -> str:
    """All of it. Call require_code() first."""
    with database.read() as session:
        return session.execute(select(Warrior.source).where(Warrior.id == warrior.id)).scalar_one()


def _with_source(code: mars.Warrior, source: str, chosen: ChosenRules, warriors: int) -> Fighter:
    """The stored code is what fought. Its source goes with it only if that still assembles to the same."""
    with suppress(BadWarriorError):
        fighter = Fighter.assembled(source, chosen, warriors, code.name).renamed(code.name, code.author)
        if fighter.warrior.digest == code.digest and code.name != ERASED:
            return replace(fighter, warrior=replace(fighter.warrior, pin=code.pin))
    return Fighter.without_source(code)
