"""Ration results against others' private warriors, because a warrior can be written to read its opponent.

Each trial or challenge that meets one is a try. Past the day's allowance, a trial leaves private warriors
out, and a challenge that is turned away shows nothing of them. One that changes the hill has public results,
and a melee cannot be shown in part, so those have a second allowance, of entries.
plan_try() acts when a warrior is accepted. The judge calls the rest, as the hill may have changed since.
"""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy.orm import Session

from hill.accounts.ownership import Identity
from hill.accounts.quotas import Quota, check_unspent, spend
from hill.errors import TryLaterError
from hill.koth.contenders import Residents
from hill.rules.sampling import sample_rounds
from hill.rules.terms import Terms
from hill.storage.models import Challenge, Kind, Warrior
from hill.storage.models.challenges import UnpaidTry

DAY = timedelta(days=1)
ENTRIES = Quota("entries to hills with private warriors today", 1000, DAY)
"""Far more than the tries, because a class behind one address needs them, and everyone sees them used."""
MAY_BE_WITHHELD = (
    "today's tries against private warriors are used up. "
    "If it is turned away, you will see only its results against published warriors"
)
NO_ENTRIES_LEFT = (
    "Its sender has challenged hills with private warriors too often today, so nothing has changed. "
    "Send it again tomorrow."
)


class TryPlan(NamedTuple):
    warnings: list[str]
    left_out: Collection[int] = ()
    """The residents that a trial does not meet."""
    sampled_rounds: int | None = None
    """A trial's rounds, if they are not the hill's."""


def plan_try(
    session: Session,
    challenge: Challenge,
    identity: Identity,
    residents: Residents,
    per_day: int,
    now: datetime,
) -> TryPlan:
    """Spend a try if the challenge needs one. If none is spent, it is marked as unpaid."""
    assert challenge.warrior
    own = [each.id for each, row in residents.items() if not row.is_open and identity.holds(row)]  # type: ignore[arg-type]
    challenge.unpaid = UnpaidTry(own, per_day, identity.reserve)
    private = others_private(challenge, residents)
    if not private:
        return TryPlan([])
    if pay(session, challenge, now):
        challenge.unpaid, terms = None, challenge.hill.terms
        rounds = sample_rounds(terms)
        if challenge.kind is not Kind.TRIAL or rounds == terms.rounds:
            return TryPlan([])
        return TryPlan([sampled_note(terms, rounds)], sampled_rounds=rounds)
    if challenge.kind is not Kind.TRIAL:
        check_unspent(session, ENTRIES, challenge.submitter + identity.reserve, now)
        return TryPlan([MAY_BE_WITHHELD] if challenge.hill.terms.kind.has_duels else [])
    if all(each.id in private or each.id in challenge.kills for each in residents):  # nobody is left to meet
        check_unspent(session, tries_quota(per_day), challenge.submitter + identity.reserve, now)
    return TryPlan([f"today's tries are used up, so {left_out_note(len(private))}"], left_out=private)


def others_private(challenge: Challenge, residents: Residents) -> set[int]:
    """The residents against which a challenge may show no result until it is paid for."""
    if challenge.unpaid is None or challenge.warrior is None:
        return set()
    known = {*challenge.unpaid.own, *challenge.kills}
    return {
        each.id
        for each, row in residents.items()
        if not (
            row.is_open
            or each.id in known
            or _has_owner_of(challenge.warrior, row.account_id, row.password_hash)
        )
    }


def pay(session: Session, challenge: Challenge, now: datetime, *, as_entry: bool = False) -> bool:
    """Spend one of the sender's tries, or of their entries past those. Returns False if none is left."""
    assert challenge.unpaid
    quota = ENTRIES if as_entry else tries_quota(challenge.unpaid.per_day)
    try:
        spend(session, quota, challenge.submitter + challenge.unpaid.reserve, now)
    except TryLaterError:
        return False
    return True


def sampled_note(terms: Terms, rounds: int) -> str:
    usual = f"all {terms.rounds:,} placements" if terms.permute else f"{terms.rounds:,}"
    return (
        f"the hill has private warriors, so this trial plays a sample of {rounds:,} rounds a match, "
        f"not {usual}. Its result is an estimate"
    )


def left_out_note(count: int) -> str:
    warriors = "1 private warrior" if count == 1 else f"{count} private warriors"
    return f"this result leaves out {warriors}. Its rank and score count only the others"


def _has_owner_of(warrior: Warrior, account_id: int | None, password_hash: str | None) -> bool:
    """Equal hashes mean one password from one mailbox, or a password that a replacement kept."""
    by_account = account_id is not None and account_id == warrior.account_id
    return by_account or (password_hash is not None and password_hash == warrior.password_hash)


def tries_quota(per_day: int) -> Quota:
    return Quota("tries against private warriors today", per_day, DAY)
