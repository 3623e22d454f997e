"""Builders for tests of hills. Each takes the `database` fixture."""

import random
from datetime import timedelta
from secrets import token_hex

from sqlalchemy import select

from hill.accounts.accounts import fold_name
from hill.accounts.ownership import Identity
from hill.koth.hills import create_hill, find_hill
from hill.koth.submit import Submission, submit
from hill.koth.verify import verify_hill
from hill.reports.challenges import find_challenge, report_of
from hill.reports.standings import standings_of
from hill.rules.terms import Terms
from hill.storage.models import Account, Hill
from hill.storage.models.base import utc_now
from worker.loop import Worker
from worker.settling import settle_complete_jobs


def redcode(name, code, *comments):
    return "\n".join([";redcode", f";name {name}", ";author Test", ";assert 1", *comments, code, "end", ""])


def bomber(number, *comments):
    """A warrior for any core, named "Bomber N". No two are twins, and their strength varies."""
    rng = random.Random(number)
    pointer, stream = rng.randrange(-30, -2), rng.randrange(8, 70)
    code = f"spl #{number % 80}, <{number // 80}\nmov 2, <{pointer}\ndjn.f -1, {{{stream}"
    return redcode(f"Bomber {number}", code, *comments)


def imp(number=0, *comments):
    """Ties with its own kind."""
    return redcode(f"Imp {number}", f"mov.i #{number}, 1", *comments)


def loser(number=0, *comments):
    """Dies on its first turn."""
    return redcode(f"Loser {number}", f"dat #{number}, #0", *comments)


def make_hill(database, key="test", rules="nano", details=None, **terms):
    with database.write() as session:
        return create_hill(session, key, Terms.named(rules, **terms), **details or {})


def at(address):
    """An anonymous sender."""
    return Identity(network_address=address)


def account_at(database, address, days_old=0, name=None):
    """A new account, made without the slow hash of a password, that writes from this address."""
    name = name or token_hex(8)
    with database.write() as session:
        created_at = utc_now() - timedelta(days=days_old)
        account = Account(
            name=name, folded_name=fold_name(name), password_hash="", login_id=name, created_at=created_at
        )
        session.add(account)
    return Identity(account.id, network_address=address)


def stored_note(database, challenge):
    with database.read() as session:
        return find_challenge(session, challenge.public_id).note


def configure(database, **settings):
    database.settings = database.settings.model_copy(update=settings)


def send(database, source, key="test", identity=None, **options):
    """Submit and leave it waiting. Returns the Receipt."""
    return submit(database, Submission(source, key, identity or Identity(), **options))


def work_off(database):
    """Do everything that is queued, on this thread."""
    worker = Worker(database)
    settle_complete_jobs(database)
    while worker.fight_next():
        settle_complete_jobs(database)


def challenge(database, source, key="test", identity=None, **options):
    """Submit, rank, and return the Report."""
    receipt = send(database, source, key, identity, **options)
    work_off(database)
    return report(database, receipt.challenge)


def fill(database, sources, key="test", **options):
    receipts = [send(database, source, key, **options) for source in sources]
    work_off(database)
    return receipts


def report(database, challenge):
    with database.read() as session:
        return report_of(session, find_challenge(session, challenge.public_id))


def table(database, key="test", **options):
    with database.read() as session:
        return standings_of(session, find_hill(session, key), **options).standings


def names(database, key="test", **options):
    return [row.name for row in table(database, key, **options)]


def problems(database):
    """What `corehill verify` would report."""
    with database.read() as session:
        hills = session.scalars(select(Hill)).all()
        return [problem for hill in hills for problem in verify_hill(session, hill)]
