"""Tell confirmed addresses what happens on their warriors' hills. Start at announce()."""

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from hill.accounts.ownership import Identity
from hill.accounts.quotas import Quota, spend
from hill.errors import TryLaterError
from hill.rules.states import State
from hill.storage.models import Challenge, Kind, Origin, OutgoingMail, Status, Subscriber, Warrior
from hill.storage.models.base import utc_now

NEWS = Quota("follow-ups", 60)  # a warrior's own departure is always told

_WATCHERS = (
    select(Warrior.id, Warrior.name, Warrior.verbosity, Subscriber.address)
    .join_from(Subscriber, Warrior, Warrior.mail_address == Subscriber.address)
    .where(Subscriber.is_confirmed)
)
RESIDENTS = _WATCHERS.where(Warrior.state == State.RESIDENT, Warrior.hill_id == bindparam("hill_id"))
LEAVERS = _WATCHERS.where(Warrior.id.in_(bindparam("ids", expanding=True)))


def announce(session: Session, challenge: Challenge) -> None:
    """Queue one follow-up at most for each address. The report is written later, outside the hill's lock."""
    if challenge.status is not Status.DONE or challenge.kind is Kind.TRIAL:
        return
    now, connection = utc_now(), session.connection()
    departed = list(challenge.departures)
    leavers = connection.execute(LEAVERS, {"ids": departed}).all() if departed else []
    subjects = {row.address: f"{row.name} has left the hill" for row in leavers}
    audience = _audience(challenge)
    residents = connection.execute(RESIDENTS, {"hill_id": challenge.hill_id}).all() if audience else []
    watching = {row.address for row in residents if row.verbosity in audience} - subjects.keys()
    if not (subjects or watching):
        return
    session.flush()
    answered = select(OutgoingMail.recipient).where(OutgoingMail.challenge_id == challenge.id)
    told = {address.lower() for address in session.scalars(answered)}
    for address in sorted(watching - told):
        try:
            spend(session, NEWS, Identity(mail_address=address).submitter, now)
        except TryLaterError:
            continue
        assert challenge.warrior
        subjects[address] = f"{challenge.warrior.name} has challenged the hill"
    session.add_all(
        OutgoingMail(
            recipient=address,
            subject=f"[{challenge.hill.key}] {subject}",
            text="",
            challenge_id=challenge.id,
            is_follow_up=True,
            due_at=now,
        )
        for address, subject in subjects.items()
        if address not in told
    )


def _audience(challenge: Challenge) -> tuple[str, ...]:
    """The verbosities that are told of a challenge. An evolver's many failures are told to nobody."""
    if challenge.warrior is None or State.REPLACED in challenge.departures.values():
        return ()
    if challenge.entered:
        return ("verbose", "normal")
    return () if challenge.warrior.origin is Origin.EVOLVED else ("verbose",)
