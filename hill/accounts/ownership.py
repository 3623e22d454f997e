"""Who owns a warrior, and who may see its source. Start at owned_by() and source_for()."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from ipaddress import IPv6Address, IPv6Network

from sqlalchemy import select
from sqlalchemy.orm import Session, joinedload

from hill.accounts import guessing
from hill.accounts.passwords import checker
from hill.errors import ForbiddenError, NotFoundError
from hill.rules.states import State
from hill.storage.database import Database, checked_id
from hill.storage.models import Warrior
from hill.storage.models.base import storable

MAILBOX_TAG = re.compile(r"\+.*@")  # ann+1@ and ann+2@ are one inbox


@dataclass(frozen=True)
class Identity:
    """What a request or a mail says about its sender. An address alone proves no ownership."""

    account_id: int | None = None
    password: str | None = field(default=None, repr=False)
    """A warrior's `;password`, or the secret that was shown for it."""
    mail_address: str | None = field(default=None, repr=False)
    network_address: str | None = field(default=None, repr=False)
    proofs: frozenset[str] = field(default=frozenset(), repr=False)
    """proof_of() each warrior that is known to be the sender's, such as from a browser's signed cookie."""
    reserve: str = ""
    """Ends the keys of its quotas, if it draws on a reserve. See hill.mail.allowances."""

    @property
    def mailbox(self) -> str | None:
        return self.mail_address and self.mail_address.lower()

    @property
    def submitter(self) -> str:
        """The key under which quotas, caps and shares of a hill count this sender."""
        return f"account {self.account_id}" if self.account_id else self.address_key

    @property
    def address_key(self) -> str:
        """The key of the sender's address. Guesses count under it, because accounts are free to make."""
        inbox = self.mailbox and MAILBOX_TAG.sub("@", self.mailbox)
        address = storable(inbox or _network_of(self.network_address or ""))
        return f"address {hashlib.sha256(address.encode()).hexdigest()[:24]}"

    def holds(self, warrior: Warrior) -> bool:
        """Whether it is known to own the warrior, with no password checked."""
        by_account = self.account_id is not None and warrior.account_id == self.account_id
        return by_account or (warrior.password_hash is not None and proof_of(warrior) in self.proofs)


def _network_of(network_address: str) -> str:
    """Count an IPv6 /64 as one address, because one subscriber can pick any address in it."""
    try:
        address = IPv6Address(network_address)
    except ValueError:
        return network_address
    return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))


def proof_of(warrior: Warrior) -> str:
    """The value that a cookie keeps to prove that it owns a warrior.

    It is not the id: a new password must end the proof, and a restored backup gives ids out again.
    """
    return proof_of_hash(warrior.password_hash)


def proof_of_hash(password_hash: str | None) -> str:
    return hashlib.sha256(f"proof {password_hash}".encode()).hexdigest()[:16]


def find_warrior_or_trial(session: Session, warrior_id: int) -> Warrior:
    found = select(Warrior).where(Warrior.id == checked_id(warrior_id, "warrior"))
    if warrior := session.scalar(found.options(joinedload(Warrior.hill), joinedload(Warrior.account))):
        return warrior
    raise NotFoundError("There is no such warrior.")


def find_warrior(session: Session, warrior_id: int, identity: Identity | None = None) -> Warrior:
    """Look up a warrior by id. One that was sent on trial exists only for its owner."""
    warrior = find_warrior_or_trial(session, warrior_id)
    if warrior.state is State.TRIAL and not (identity and identity.holds(warrior)):
        raise NotFoundError("There is no such warrior.")
    return warrior


def owned_by(database: Database, identity: Identity, warriors: Sequence[Warrior]) -> list[Warrior]:
    """Those of the warriors that the identity owns. Passwords are slow to check: call it outside a write."""
    owned = [each for each in warriors if identity.holds(each)]
    others = [each for each in warriors if each not in owned]
    if not identity.password:
        return owned
    if identity.mailbox:
        # One password has one hash at an address, so a proof already covers all that it would open.
        return owned or _opened_by_mail(database, identity, identity.password, others)
    matches = checker(identity.password)
    for warrior in others:
        target = f"warrior {proof_of(warrior)}"  # not its id: warriors may share a password hash
        guessing.check_may_guess(database, identity.address_key, target)
        if matches(warrior.password_hash):
            owned.append(warrior)
        else:
            guessing.count_wrong_guess(database, identity.address_key, target)
    return owned


def _opened_by_mail(
    database: Database, identity: Identity, password: str, warriors: Sequence[Warrior]
) -> list[Warrior]:
    # Strangers pick the same password, so mail must also come from the same address.
    candidates = [each for each in warriors if each.mail_address == identity.mailbox]
    if not candidates:
        return []
    guessing.check_may_guess_by_mail(database, identity.address_key)
    matches = checker(password)
    opened = [each for each in candidates if matches(each.password_hash)]
    if not opened:
        guessing.count_wrong_guess_by_mail(database, identity.address_key)
    return opened


def require_owner(database: Database, identity: Identity, warriors: Sequence[Warrior]) -> None:
    for warrior in warriors:  # one at a time, so that a request tests one wrong password at most
        if not owned_by(database, identity, [warrior]):
            raise ForbiddenError(
                f"Warrior {warrior.id} is not yours. Sign in, or give its password or secret."
            )


def source_for(database: Database, identity: Identity, warrior: Warrior) -> str | None:
    """All of the source for its owner, and for anyone else what the author published."""
    column = Warrior.source if owned_by(database, identity, [warrior]) else Warrior.published_source
    with database.read() as session:
        source: str | None = session.scalar(select(column).where(Warrior.id == warrior.id))
    return source


def require_code(database: Database, identity: Identity, warriors: Sequence[Warrior]) -> None:
    """Refuse unless the identity may see all code of these warriors, as in a replay or a load file."""
    private = [warrior for warrior in warriors if not warrior.is_open]
    if len(owned_by(database, identity, private)) < len(private):
        raise ForbiddenError("That would reveal code that its author has not published.")
