"""Bound the guessing of passwords without locking out those who know theirs. Start at check_may_guess().

A guesser is an address, or a browser that has signed in before. A target is an account or a warrior.
"""

import hmac
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta

from hill.accounts.passwords import new_secret
from hill.accounts.quotas import Quota, check_unspent, spend
from hill.errors import TryLaterError
from hill.storage.database import Database
from hill.storage.models import Account
from hill.storage.models.base import utc_now

WRONG_PASSWORDS = Quota("wrong passwords", 100)
# Past that, a guesser is slowed for each target apart, because a whole school may share the address.
SLOW_GUESSES = Quota("wrong passwords in a minute", 3, timedelta(minutes=1))
# Anyone can write the owner's address in From, so this is high, and the owner has a way past it.
MAILED_GUESSES = Quota("wrong passwords by mail", 1000)


class MailedGuessesError(TryLaterError):
    """Too many wrong passwords came in the name of one mail address."""


def check_may_guess(database: Database, guesser: str, target: str) -> None:
    with database.read() as session:
        check_unspent(session, SLOW_GUESSES, f"{guesser} at {target}", utc_now())


def count_wrong_guess(database: Database, guesser: str, target: str) -> None:
    with database.write() as session, suppress(TryLaterError):
        try:
            spend(session, WRONG_PASSWORDS, guesser, utc_now())
        except TryLaterError:
            spend(session, SLOW_GUESSES, f"{guesser} at {target}", utc_now())


def check_may_guess_by_mail(database: Database, guesser: str) -> None:
    with database.read() as session:
        try:
            check_unspent(session, MAILED_GUESSES, guesser, utc_now())
        except TryLaterError as error:
            message = "Too many wrong passwords have come in your address's name, perhaps from a forger."
            raise MailedGuessesError(message, error.retry_after_seconds) from None


def count_wrong_guess_by_mail(database: Database, guesser: str) -> None:
    with database.write() as session, suppress(TryLaterError):
        spend(session, MAILED_GUESSES, guesser, utc_now())


def new_browser_mark(account: Account) -> str:
    """What a browser keeps to show that it once knew this password. It opens nothing, and names nobody."""
    return _mark(account, new_secret()[:16])


def own_mark(account: Account, marks: Iterable[str]) -> str | None:
    """The one among a browser's marks that was made for this account's present password."""
    genuine = (
        each for each in marks if each.isascii() and hmac.compare_digest(each, _mark(account, each[:16]))
    )
    return next(genuine, None)


def _mark(account: Account, nonce: str) -> str:
    return nonce + hmac.digest(account.password_hash.encode(), nonce.encode(), "sha256").hex()[:16]
