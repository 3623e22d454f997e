"""Change a hill, and remove or erase its warriors. The caller checks that an operator is asking."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session, undefer_group

import mars
from hill.accounts.ownership import find_warrior_or_trial
from hill.errors import Agreement, BadWarriorError, require_agreement
from hill.koth.hills import check_details, lock_hill, lock_open_hill, refuse_if_archived
from hill.koth.judge import conclude, fail
from hill.koth.kill import enqueue_kill, find_living_warrior
from hill.koth.losses import arrival_losses, leaving_sentence, listed, ranking_losses, weakest_first
from hill.koth.schedule import enqueue, take_number
from hill.koth.steps import remove_residents
from hill.koth.warriors import store_warrior
from hill.rules.assembling import assemble_for
from hill.rules.states import ALIVE, State
from hill.rules.terms import Terms
from hill.storage import snapshots
from hill.storage.models import Challenge, Hill, Kind, Priority, Status, Warrior
from hill.storage.models.base import utc_now
from hill.storage.models.challenges import OPERATOR, UNFINISHED
from hill.storage.rows import insert_now

ERASED = "(removed)"
INHERITED = (
    "origin",
    "submitter",
    "account_id",
    "password_hash",
    "mail_address",
    "verbosity",
    "submitted_at",
)


@dataclass
class TermsOutcome:
    """What a change of rules did to a hill's warriors."""

    step: Challenge | None = None
    """The change in the hill's history. Once it is done, its departures say who left."""
    challenges: list[Challenge] = field(default_factory=list)
    """The new standings are in when these are done."""
    dropped: list[Warrior] = field(default_factory=list)
    """These do not assemble under the new rules, or have become another's twin."""


@dataclass
class Reentry:
    """Who would challenge a hill afresh under new rules, oldest first, and who could not."""

    carried_over: dict[Warrior, mars.Warrior] = field(default_factory=dict)
    dropped: list[Warrior] = field(default_factory=list)


def change_details(session: Session, hill_id: int, **details: Any) -> Hill:
    """Change settings that are not terms. A paused hill takes no new warriors, but ranks those it has."""
    check_details(details)
    hill = lock_hill(session, hill_id)
    if details.get("is_paused") is False:
        refuse_if_archived(hill)
    for name, value in details.items():
        setattr(hill, name, value)
    return hill


def remove_warrior(session: Session, warrior_id: int, agreed: Agreement = None) -> Challenge:
    lock_open_hill(session, find_warrior_or_trial(session, warrior_id).hill_id)
    warrior = find_living_warrior(session, warrior_id)
    require_agreement([leaving_sentence(warrior)], agreed)
    return enqueue_kill(session, warrior.hill_id, [warrior.id], OPERATOR, Kind.REMOVAL)


def erase_texts(session: Session, warrior_id: int, agreed: Agreement = None) -> None:
    """Take everything that its author wrote off every page, under every id that it has had. Results stay."""
    warrior = find_warrior_or_trial(session, warrior_id)
    lock_hill(session, warrior.hill_id)
    session.refresh(warrior)  # the rules may have changed before the lock was ours
    loss = (
        f"“{warrior.name}” by {warrior.author} will lose its name, author, strategy and published source "
        "for good, in the history too. Its results stay."
    )
    require_agreement([loss], agreed)
    same = Warrior.lineage_id == warrior.lineage_id if warrior.lineage_id else Warrior.id == warrior.id
    for each in session.scalars(select(Warrior).where(same)).all():
        _erase(each)


def change_terms(session: Session, hill_id: int, terms: Terms, agreed: Agreement = None) -> TermsOutcome:
    """A new size, ranking or age limit ranks the stored results again.

    Anything that changes the matches empties the hill, and its warriors challenge it afresh as successors.
    Old results belong to the old warriors, so the two can never mix.
    A change that costs a warrior its place or its age raises UnconfirmedError, unless that is `agreed`.
    """
    hill = lock_hill(session, hill_id)
    if terms == hill.terms:
        return TermsOutcome()
    refuse_if_archived(hill)
    step = Challenge(hill=hill, kind=Kind.NEW_TERMS, submitter=OPERATOR, priority=Priority.PERSON)
    if terms.fights_like(hill.terms):
        require_agreement(ranking_losses(session, hill, terms), agreed)
        hill.terms = terms
        enqueue(session, hill, step)
        return TermsOutcome(step, [step])
    living = select(Warrior).where(Warrior.hill_id == hill.id, Warrior.state.in_(ALIVE))
    oldest_first = living.order_by(func.coalesce(Warrior.first_serial, hill.last_serial + 1), Warrior.id)
    warriors = session.scalars(oldest_first.options(undefer_group("texts"))).all()
    unfinished = session.scalars(
        select(Challenge).where(Challenge.hill_id == hill.id, Challenge.status.in_(UNFINISHED))
    ).all()
    reentry = _plan_reentry(terms, warriors, unfinished)
    at_risk = weakest_first(session, hill, reentry.carried_over)
    require_agreement(_reentry_losses(terms, reentry, at_risk), agreed)
    hill.terms = terms
    for challenge in unfinished:
        fail(session, challenge, _why_it_ended(challenge, reentry), State.RULES_CHANGED)
    _empty_hill(session, hill, step, [each.id for each in warriors if each.state is State.RESIDENT])
    challenges = [_reenter(session, hill, *each) for each in reentry.carried_over.items()]
    return TermsOutcome(step, challenges, reentry.dropped)


def _plan_reentry(terms: Terms, warriors: Sequence[Warrior], unfinished: Sequence[Challenge]) -> Reentry:
    assembled = {warrior.id: _assemble_again(terms, warrior) for warrior in warriors}
    being_killed = {
        victim_id
        for challenge in unfinished
        # A replacement that does not fit the new rules replaces nobody.
        if challenge.warrior_id is None or assembled.get(challenge.warrior_id)
        for victim_id in challenge.kills
    }
    reentry, digests = Reentry(), set()
    for warrior in warriors:
        if warrior.id in being_killed:
            continue
        if (code := assembled[warrior.id]) and code.digest not in digests:
            digests.add(code.digest)
            reentry.carried_over[warrior] = code
        else:
            reentry.dropped.append(warrior)
    return reentry


def _reentry_losses(terms: Terms, reentry: Reentry, at_risk: Sequence[Warrior]) -> list[str]:
    losses = []
    if dropped := [each.name for each in reentry.dropped]:
        losses.append(
            f"The new rules drop {len(dropped):,} that would not assemble or would be twins: "
            f"{listed(dropped)}."
        )
    if residents := [each.name for each in reentry.carried_over if each.state is State.RESIDENT]:
        losses.append(
            f"Ages start again for the {len(residents):,} that fight afresh: {listed(residents, 5)}."
        )
    return losses + arrival_losses(terms, list(reentry.carried_over), at_risk)


def _why_it_ended(challenge: Challenge, reentry: Reentry) -> str:
    error = "The hill's rules changed before it was ranked."
    if challenge.warrior in reentry.dropped:
        return f"{error} Under the new rules it does not assemble, or is another's twin."
    return error if challenge.kind is Kind.TRIAL else f"{error} It carries over to the new rules."


def _empty_hill(session: Session, hill: Hill, step: Challenge, resident_ids: list[int]) -> None:
    now = utc_now()
    step.kills, step.departures = resident_ids, dict.fromkeys(resident_ids, State.RULES_CHANGED)
    remove_residents(session, hill, step.departures, now)
    step.number = take_number(session, hill)
    snapshots.record(session, hill, step.number, [], {}, now)
    insert_now(session, step)
    conclude(session, step, Status.DONE, now)


def _reenter(session: Session, hill: Hill, warrior: Warrior, assembled: mars.Warrior) -> Challenge:
    warrior.lineage_id = warrior.lineage_id or warrior.id
    inherited = {name: getattr(warrior, name) for name in (*INHERITED, "lineage_id")}
    publish = warrior.published_source is not None
    successor = store_warrior(
        session, hill, assembled, warrior.source, publish, state=State.WAITING, **inherited
    )
    warrior.successor_id, successor.author = successor.id, warrior.author  # a manifest may have given it
    if warrior.name == ERASED:
        _erase(successor)
    challenge = Challenge(
        hill=hill, kind=Kind.CHALLENGE, warrior=successor, submitter=OPERATOR, priority=Priority.PERSON
    )
    enqueue(session, hill, challenge)
    return challenge


def _assemble_again(terms: Terms, warrior: Warrior) -> mars.Warrior | None:
    try:
        return assemble_for(terms, warrior.source)
    except BadWarriorError:
        return None


def _erase(warrior: Warrior) -> None:
    warrior.name = warrior.author = ERASED
    warrior.strategy = warrior.url = warrior.date = ""
    warrior.published_source, warrior.is_open = None, False
