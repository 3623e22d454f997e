"""Send the outbox through the relay, or to a Maildir if there is none. Start at send_due()."""

import logging
import mailbox
import re
import smtplib
import ssl
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from email.message import EmailMessage
from pathlib import Path

from hill.mail import oauth, outbox
from hill.mail.composing import compose, invitation
from hill.settings import Settings
from hill.storage.database import Database
from hill.storage.models import OutgoingMail
from hill.storage.models.base import utc_now

log = logging.getLogger(__name__)

MESSAGES_PER_CONNECTION = 50
RELAY_TIMEOUT_SECONDS = 30
MAX_MAILDIR_MESSAGES = 10_000
CLOSING = 421  # the reply with which a relay hangs up
# Providers refuse with 5xx at a sending limit, and lift it within a day. Gmail's is "550 5.4.5".
LIMIT_REACHED = re.compile(
    r"\b5\.4\.5\b|quota|(daily|hourly|sending|rate|recipient) limit|too many (e?mails|messages)",
    re.IGNORECASE,
)

Send = Callable[[EmailMessage, str], object]


def send_due(database: Database, now: datetime, stopping: threading.Event | None = None) -> int:
    """Try some due messages, and return how many. A crash can send one twice, but never loses one."""
    _send_slow_results_apart(database, now)
    with database.read() as session:
        batch = outbox.due_ids(session, now, MESSAGES_PER_CONNECTION)
    if not batch:
        return 0
    untried = list(batch)
    try:
        with _open_sender(database) as send:
            while untried and not (stopping and stopping.is_set()):
                if not _send_one(database, send, untried[0], now):
                    break
                untried.pop(0)
    except OSError as error:  # which SMTP's and TLS's errors are too
        log.warning("Mail cannot go out, and will be tried again: %s", error)
        with database.write() as session:
            for mail_id in untried:
                outbox.record_failure(session, mail_id, _describe(error), now)
    return len(batch)


def maildir_of(settings: Settings) -> Path:
    return settings.data / "maildir"


def prune(database: Database, now: datetime) -> None:
    with database.write() as session:
        outbox.prune(session, now)
    files = sorted((path.stat().st_mtime, path) for path in maildir_of(database.settings).glob("*/*"))
    for index, (written_at, path) in enumerate(files):
        if index < len(files) - MAX_MAILDIR_MESSAGES or written_at < (now - outbox.KEEP).timestamp():
            path.unlink(missing_ok=True)


def _send_slow_results_apart(database: Database, now: datetime) -> None:
    with database.read() as session:
        slow = outbox.slow_answers(session, now)
    if slow:
        with database.write() as session:
            for mail_id in slow:
                outbox.split(session, mail_id)


def _send_one(database: Database, send: Send, mail_id: int, now: datetime) -> bool:
    """Raises OSError for trouble with the relay, and records trouble with this message.

    False if the relay hung up over it. The rest then stay due, or they would wait behind it at every retry.
    """
    with database.write() as session:
        claimed = outbox.claim(session, mail_id, max(now, utc_now()))  # a slow batch must not eat the lease
        if claimed is None:
            return True
        invited = invitation(session, claimed.recipient)
    try:
        with database.read() as session:
            message = compose(session, database.settings, session.get_one(OutgoingMail, mail_id), invited)
        send(message, claimed.recipient)
    except smtplib.SMTPRecipientsRefused as error:
        return _record_refusal(database, mail_id, *error.recipients[claimed.recipient], now)
    except smtplib.SMTPDataError as error:
        return _record_refusal(database, mail_id, error.smtp_code, error.smtp_error, now)
    except smtplib.SMTPServerDisconnected:
        return _record_refusal(database, mail_id, CLOSING, "The relay hung up", now)
    except OSError:
        raise
    except Exception as error:
        log.exception("Message %d could not be written, and will be tried again", mail_id)
        with database.write() as session:
            outbox.record_failure(session, mail_id, type(error).__name__, now)
    else:
        with database.write() as session:
            outbox.record_sent(session, mail_id)
    return True


def _record_refusal(database: Database, mail_id: int, code: int, reason: bytes | str, now: datetime) -> bool:
    # The reason tends to repeat the address, so it stays out of the log.
    log.warning("The relay refused message %d with %d. See `corehill mail outbox`.", mail_id, code)
    with database.write() as session:
        error = _describe(smtplib.SMTPResponseException(code, reason))
        outbox.record_failure(
            session, mail_id, error, now, is_final=code >= 500 and not LIMIT_REACHED.search(error)
        )
    return code != CLOSING


def _describe(error: OSError) -> str:
    if isinstance(error, smtplib.SMTPResponseException):
        reason = error.smtp_error
        return f"{error.smtp_code} {reason if isinstance(reason, str) else reason.decode(errors='replace')}"
    return str(error) or type(error).__name__


@contextmanager
def _open_sender(database: Database) -> Iterator[Send]:
    settings = database.settings
    if not settings.relay_host:
        maildir = mailbox.Maildir(maildir_of(settings))
        yield lambda message, _: maildir.add(message.as_bytes())
        return
    address, trust = (settings.relay_host, settings.relay_port), ssl.create_default_context()
    name = settings.mail_address.partition("@")[2]
    relay = (
        smtplib.SMTP_SSL(*address, name, timeout=RELAY_TIMEOUT_SECONDS, context=trust)
        if settings.relay_tls == "tls"
        else smtplib.SMTP(*address, name, timeout=RELAY_TIMEOUT_SECONDS)
    )
    with closing(relay):
        if settings.relay_tls == "starttls":
            relay.starttls(context=trust)
        if settings.oauth_token_url and not settings.relay_password and settings.relay_tls != "none":
            _log_in_with_token(database, relay, settings.relay_user or settings.mail_address)
        elif settings.relay_user:
            if not (settings.relay_user + settings.relay_password).isascii():
                raise smtplib.SMTPException("The relay's login and password must be ASCII.")
            relay.login(settings.relay_user, settings.relay_password)
        yield lambda message, recipient: relay.send_message(message, settings.mail_address, [recipient])
        with suppress(OSError):
            relay.quit()


def _log_in_with_token(database: Database, relay: smtplib.SMTP, user: str) -> None:
    if not user.isascii():
        raise smtplib.SMTPException("The relay's login must be ASCII.")
    login = oauth.xoauth2(user, oauth.access_token(database))
    relay.ehlo_or_helo_if_needed()
    try:
        # A refusal comes as a challenge, which must get an empty answer.
        relay.auth("XOAUTH2", lambda challenge=None: login if challenge is None else "")
    except smtplib.SMTPAuthenticationError:
        oauth.forget_access_token(database)
        raise
