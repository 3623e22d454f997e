"""Take one's own warriors off a hill. Start at kill_warrior()."""

from collections.abc import Collection, Sequence

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from hill.accounts.ownership import Identity, find_warrior, owned_by, require_owner
from hill.accounts.quotas import admit
from hill.errors import Agreement, ConflictError, InvalidError, require_agreement
from hill.koth.hills import lock_hill, lock_open_hill
from hill.koth.judge import fail
from hill.koth.losses import leaving_sentence
from hill.koth.schedule import enqueue
from hill.rules.states import ALIVE, State
from hill.storage.database import Database
from hill.storage.models import Challenge, Hill, Kind, Match, Priority, Status, Warrior
from hill.storage.models.base import utc_now
from hill.storage.models.challenges import UNFINISHED

MAX_NAMED_VICTIMS = 50  # each may cost a slow hash


def kill_warrior(
    database: Database, identity: Identity, warrior_id: int, agreed: Agreement = True
) -> Challenge:
    """Queue the kill of one's own warrior. It leaves when the returned challenge is done.

    No other warrior is lost, so a program that names it has agreed. A full queue never refuses a kill.
    """
    (victim,) = victims_by_id(database, identity, [warrior_id])
    with database.write() as session:
        admit(session, database.settings, identity.submitter, Priority.PERSON, utc_now())
        lock_hill(session, victim.hill_id)
        victim = find_living_warrior(session, victim.id)  # it may have left, or have a successor by now
        require_agreement([leaving_sentence(victim)], agreed)
        return enqueue_kill(session, victim.hill_id, [victim.id], identity.submitter)


def victims_by_id(database: Database, identity: Identity, warrior_ids: Collection[int]) -> list[Warrior]:
    """These warriors, if every one is the identity's own and still on its hill or on its way there."""
    if len(warrior_ids) > MAX_NAMED_VICTIMS:
        raise InvalidError(f"One request can kill {MAX_NAMED_VICTIMS} warriors at most.")
    with database.read() as session:
        victims = [find_living_warrior(session, each) for each in set(warrior_ids)]
    require_owner(database, identity, victims)
    return victims


def victims_by_name(
    database: Database, identity: Identity, hill: Hill, name_starts: Collection[str]
) -> list[Warrior]:
    """The warriors that `;kill` lines name: the sender's living ones whose names start so."""
    if not identity.mailbox or not name_starts:
        return []
    own = Warrior.mail_address == identity.mailbox, Warrior.hill_id == hill.id, Warrior.state.in_(ALIVE)
    with database.read() as session:
        sent = session.scalars(select(Warrior).where(*own).order_by(Warrior.id)).all()
    starts = tuple(" ".join(start.split()) for start in name_starts)
    return owned_by(database, identity, [warrior for warrior in sent if warrior.name.startswith(starts)])


def find_living_warrior(session: Session, warrior_id: int) -> Warrior:
    """Find a resident or waiting warrior. After a change of rules, an old id finds its successor."""
    warrior = find_warrior(session, warrior_id)
    while warrior.successor_id:
        warrior = find_warrior(session, warrior.successor_id)
    if warrior.state not in ALIVE:
        raise ConflictError(f"Warrior {warrior_id} is not on the hill.")
    return warrior


def enqueue_kill(
    session: Session, hill_id: int, victim_ids: Sequence[int], submitter: str, kind: Kind = Kind.KILL
) -> Challenge:
    """Queue a kill or a removal. The caller has checked the right to do it.

    A replacement that is not ranked yet is called off, so the warrior that it was to replace stays.
    """
    hill = lock_open_hill(session, hill_id)
    state = State.KILLED if kind is Kind.KILL else State.REMOVED
    theirs = Challenge.warrior_id.in_(victim_ids), Challenge.status.in_(UNFINISHED)
    for unranked in session.scalars(select(Challenge).where(*theirs)).all():
        if unranked.kind is Kind.ARRIVAL:
            fail(session, unranked, f"It was {state} before its import was ranked.", state)
        elif set(unranked.kills).difference(victim_ids):
            fail(session, unranked, f"It was {state} before it was ranked, so it replaced nobody.", state)
            # The judge has not decided which of its results against private warriors may be shown.
            session.execute(delete(Match).where(Match.job_id == unranked.job_id))
    withdraw(session, victim_ids, state)
    challenge = Challenge(
        hill=hill, kind=kind, kills=list(victim_ids), submitter=submitter, priority=Priority.PERSON
    )
    enqueue(session, hill, challenge)
    return challenge


def withdraw(session: Session, victim_ids: Sequence[int], state: State) -> list[int]:
    """End the victims' challenges that have not started. Returns the warriors that those were to kill."""
    if not victim_ids:
        return []
    queued = select(Challenge).where(Challenge.warrior_id.in_(victim_ids), Challenge.status == Status.QUEUED)
    withdrawn = session.scalars(queued).all()
    for challenge in withdrawn:
        fail(session, challenge, f"It was {state} before its turn came.", state)
    return [victim_id for challenge in withdrawn for victim_id in challenge.kills]
