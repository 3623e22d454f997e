"""Tell an address's holder from a forger of its From header. Start at is_marked_forged() and identify()."""

import hmac
import re
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from hill.accounts.accounts import cookie_key
from hill.accounts.ownership import Identity, proof_of_hash
from hill.accounts.passwords import hash_password
from hill.mail.mime import Heading
from hill.mail.reader import Letter
from hill.rules.directives import read_directives
from hill.storage.database import Database
from hill.storage.models import Warrior

# Microsoft's header lacks the server's name and has stray words, so a parser of RFC 8601 refuses it.
DMARC_FAILURE = re.compile(r"(?:^|;)\s*+dmarc\s*+=\s*+fail\b", re.IGNORECASE)
SERVER_NAME = re.compile(r"\s*+([\w.-]++)(?:\s++\d++)?\s*+[;(]")
CODE = re.compile(r"\bcode-[0-9a-f]{16}\b")


@dataclass(frozen=True)
class Correspondent:
    """What a message shows about who wrote it."""

    identity: Identity
    password_rank: int | None
    """The place of its password among those of the address's warriors, oldest first, if it is one."""


def is_marked_forged(heading: Heading, provider: str | None, is_from_mailbox: bool) -> bool:
    """Whether the operator's provider says that DMARC failed. What other servers say is not believed."""
    if provider:
        believed = [each for each in heading.authentication_results if _is_signed_by(each, provider.lower())]
    else:  # a mailbox's provider is the last to handle a message, so its header is on top
        believed = list(heading.authentication_results[:1]) if is_from_mailbox else []
    return any(DMARC_FAILURE.search(each) for each in believed)


def _is_signed_by(results: str, provider: str) -> bool:
    name = SERVER_NAME.match(results)
    return name is not None and f".{name[1].lower()}".endswith(f".{provider}")


def identify(database: Database, letter: Letter, now: datetime) -> Correspondent:
    """Who sent a message. A mailbox code in its subject takes its password past the limit on guessing."""
    identity = Identity(
        password=read_directives(letter.content.text).password, mail_address=letter.heading.sender
    )
    assert identity.mailbox
    if not identity.password:
        return Correspondent(identity, None)
    theirs = select(Warrior.password_hash).where(_shares_reserves_with(identity.mailbox))
    with database.read() as session:
        hashes = session.scalars(theirs.group_by(Warrior.password_hash).order_by(func.min(Warrior.id))).all()
    chosen = [each for each in hashes if each and each.startswith("scrypt")]
    given = hash_password(identity.password, salt_from=identity.mailbox) if chosen else None
    if given is None or given not in chosen:
        return Correspondent(identity, None)
    if code := CODE.search(letter.heading.subject):
        with database.write() as session:
            valid = [
                mailbox_code(session, identity.mailbox, (now - timedelta(days)).date()) for days in (0, 1)
            ]
        if any(hmac.compare_digest(code[0], each) for each in valid):
            identity = replace(identity, proofs=frozenset([proof_of_hash(given)]))
    return Correspondent(identity, chosen.index(given))


def _shares_reserves_with(mailbox: str) -> ColumnElement[bool]:
    """All the +tags of an inbox have one set of reserves, so their passwords need one order."""
    if "+" not in mailbox:
        return Warrior.mail_address == mailbox
    name, domain = mailbox.partition("+")[0], mailbox.rpartition("@")[2]
    has_name = Warrior.mail_address.startswith(f"{name}+", autoescape=True)
    return has_name & Warrior.mail_address.endswith(f"@{domain}", autoescape=True)


def mailbox_code(session: Session, address: str, day: date) -> str:
    """A word that is mailed only to this address, so that quoting it shows that one reads its mail."""
    claim = f"mailbox {address.lower()} {day}"
    return f"code-{hmac.digest(cookie_key(session).encode(), claim.encode(), 'sha256').hex()[:16]}"
