"""Change a hill, and remove or erase its warriors. The caller checks that an operator is asking."""

from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session, undefer_group

import mars
from hill.accounts.ownership import find_warrior_or_trial
from hill.errors import BadWarriorError, UnconfirmedError
from hill.koth.hills import check_details, lock_hill
from hill.koth.judge import conclude, fail, remove_residents
from hill.koth.kill import enqueue_kill, find_living_warrior
from hill.koth.schedule import enqueue, take_number
from hill.koth.warriors import store_warrior
from hill.rules.assembling import assemble_for
from hill.rules.states import ALIVE, State
from hill.rules.terms import Terms
from hill.storage import snapshots
from hill.storage.models import Challenge, Hill, Kind, Priority, Status, Warrior
from hill.storage.models.base import utc_now
from hill.storage.models.challenges import UNFINISHED
from hill.storage.rows import insert_now

OPERATOR = "operator"
ERASED = "(removed)"
INHERITED = ("origin", "submitter", "account_id", "password_hash", "mail_address", "verbosity")


@dataclass
class TermsOutcome:
    """What a change of rules did to a hill's warriors."""

    challenges: list[Challenge] = field(default_factory=list)
    dropped: list[Warrior] = field(default_factory=list)
    """These do not assemble under the new rules, or have become another's twin."""


def change_details(session: Session, hill_id: int, **details: Any) -> Hill:
    """Change settings that are not terms. A paused hill takes no new warriors, but ranks those it has."""
    check_details(details)
    hill = lock_hill(session, hill_id)
    for name, value in details.items():
        setattr(hill, name, value)
    return hill


def remove_warrior(session: Session, warrior_id: int) -> Challenge:
    warrior = find_living_warrior(session, warrior_id)
    return enqueue_kill(session, warrior.hill_id, [warrior.id], OPERATOR, Kind.REMOVAL)


def erase_texts(session: Session, warrior_id: int) -> None:
    """Take everything that its author wrote off every page, past standings included. Results stay."""
    warrior = find_warrior_or_trial(session, warrior_id)
    lock_hill(session, warrior.hill_id)
    _erase(warrior)


def change_terms(session: Session, hill_id: int, terms: Terms, *, fight_again: bool = False) -> TermsOutcome:
    """A new size, ranking or age limit ranks the stored results again.

    Anything that changes the matches empties the hill, and its warriors challenge it afresh as successors.
    Old results belong to the old warriors, so the two can never mix.
    If the hill has residents, that raises UnconfirmedError unless `fight_again` agrees to it.
    """
    hill = lock_hill(session, hill_id)
    if hill.population and not fight_again and not terms.fights_like(hill.terms):
        raise UnconfirmedError([f"All {hill.population} warriors will fight again, and lose their ages."])
    old_terms, hill.terms = hill.terms, terms
    if terms == old_terms:
        return TermsOutcome()
    step = Challenge(hill=hill, kind=Kind.NEW_TERMS, submitter=OPERATOR, priority=Priority.PERSON)
    if terms.fights_like(old_terms):
        enqueue(session, hill, step)
        return TermsOutcome([step])
    return _reenter(session, hill, _empty_hill(session, hill, step))


def _empty_hill(session: Session, hill: Hill, step: Challenge) -> list[Warrior]:
    """Take everyone off the hill and its queue. Returns them, oldest first, except those being killed."""
    now = utc_now()
    living = select(Warrior).where(Warrior.hill_id == hill.id, Warrior.state.in_(ALIVE))
    oldest_first = living.order_by(func.coalesce(Warrior.first_serial, hill.last_serial + 1), Warrior.id)
    warriors = session.scalars(oldest_first.options(undefer_group("texts"))).all()
    step.departures = {each.id: State.RULES_CHANGED for each in warriors if each.state is State.RESIDENT}
    step.kills = list(step.departures)
    being_killed: set[int] = set()
    unfinished = select(Challenge).where(Challenge.hill_id == hill.id, Challenge.status.in_(UNFINISHED))
    for challenge in session.scalars(unfinished).all():
        error = "The hill's rules changed before it was ranked."
        if challenge.kind is not Kind.TRIAL:
            being_killed.update(challenge.kills)
            error += " It carries over to the new rules."
        fail(session, challenge, error, State.RULES_CHANGED)
    remove_residents(session, hill, step.departures, now)
    step.number = take_number(session, hill)
    snapshots.record(session, hill, step.number, [], {}, now)
    insert_now(session, step)
    conclude(session, step, Status.DONE, now)
    return [warrior for warrior in warriors if warrior.id not in being_killed]


def _reenter(session: Session, hill: Hill, warriors: list[Warrior]) -> TermsOutcome:
    outcome, digests = TermsOutcome(), set()
    for warrior in warriors:
        assembled = _assemble_again(hill, warrior)
        if assembled is None or assembled.digest in digests:
            outcome.dropped.append(warrior)
            continue
        digests.add(assembled.digest)
        inherited = {name: getattr(warrior, name) for name in INHERITED}
        publish = warrior.published_source is not None
        successor = store_warrior(
            session, hill, assembled, warrior.source, publish, state=State.WAITING, **inherited
        )
        warrior.successor_id = successor.id
        if warrior.name == ERASED:
            _erase(successor)
        challenge = Challenge(
            hill=hill, kind=Kind.CHALLENGE, warrior=successor, submitter=OPERATOR, priority=Priority.PERSON
        )
        enqueue(session, hill, challenge)
        outcome.challenges.append(challenge)
    return outcome


def _assemble_again(hill: Hill, warrior: Warrior) -> mars.Warrior | None:
    try:
        return assemble_for(hill.terms, warrior.source)
    except BadWarriorError:
        return None


def _erase(warrior: Warrior) -> None:
    warrior.name = warrior.author = ERASED
    warrior.strategy = warrior.url = warrior.date = ""
    warrior.published_source, warrior.is_open = None, False
