"""Look up a hill's match, and the code of warriors. Start at find_match() and code_of()."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

import mars
from hill.accounts.ownership import Identity, require_code
from hill.errors import NotFoundError
from hill.rules.code import fighters
from hill.storage.database import Database, checked_id
from hill.storage.models import Challenge, Hill, Job, Kind, Match, Warrior
from hill.storage.models.challenges import UNFINISHED
from hill.storage.programs import load_programs


class FoundMatch(NamedTuple):
    match: Match
    job: Job
    hill: Hill
    warriors: list[Warrior]
    """In the order of the match's entrants."""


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
            return FoundMatch(match, job, hill, [by_id[entrant] for entrant in match.entrants])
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
