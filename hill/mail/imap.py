"""Fetch mail from an ordinary mailbox, over IMAP with TLS. Start at poll()."""

import imaplib
import logging
import ssl
import threading

from imap_tools.consts import MailMessageFlags
from imap_tools.errors import ImapToolsError
from imap_tools.mailbox import MailBox

from hill.mail import oauth
from hill.mail.gateway import explain_refusal, receive
from hill.mail.mime import MAX_MESSAGE_BYTES, UnreadableMailError
from hill.storage.database import Database

log = logging.getLogger(__name__)

TIMEOUT_SECONDS = 30


def poll(database: Database, stopping: threading.Event | None = None) -> None:
    """Act on each unread message, and only then mark it as read."""
    settings = database.settings
    assert settings.imap_host
    try:
        trust = ssl.create_default_context()  # imaplib's own default checks no certificate
        with MailBox(settings.imap_host, settings.imap_port, TIMEOUT_SECONDS, ssl_context=trust) as box:
            _log_in(database, box)
            for uid in box.uids("UNSEEN"):
                if stopping and stopping.is_set():
                    return
                if (raw := _fetch(box, uid)) is not None and _take(database, raw):
                    # MailBox.flag() would also expunge, which is the mailbox's owner's business.
                    box.client.uid("STORE", uid, "+FLAGS", f"({MailMessageFlags.SEEN})")
    except (OSError, imaplib.IMAP4.error, ImapToolsError) as error:
        log.warning(
            "The mailbox on %s cannot be read, and will be tried again: %s", settings.imap_host, error
        )


def _log_in(database: Database, box: MailBox) -> None:
    settings = database.settings
    user = settings.imap_user or settings.mail_address
    if not settings.oauth_token_url or settings.imap_password:
        box.login(user, settings.imap_password, settings.imap_folder)
        return
    login = oauth.xoauth2(user, oauth.access_token(database)).encode()
    try:
        # A refusal comes as a challenge, to which MailBox.xoauth2() would send the token again.
        box.client.authenticate("XOAUTH2", lambda challenge: b"" if challenge else login)
    except imaplib.IMAP4.error:
        oauth.forget_access_token(database)
        raise
    box.folder.set(settings.imap_folder)


def _fetch(box: MailBox, uid: str) -> bytes | None:
    """Fetch a message's raw bytes, up to our size limit. MailBox.fetch() would parse it without limits."""
    _, (found, *_) = box.client.uid("FETCH", uid, f"(BODY.PEEK[]<0.{MAX_MESSAGE_BYTES + 1}>)")
    return bytes(found[1]) if isinstance(found, tuple) else None


def _take(database: Database, raw: bytes) -> bool:
    try:
        try:
            receive(database, raw, is_from_mailbox=True)
        except UnreadableMailError as error:
            explain_refusal(database, raw, error)
    except Exception:
        log.exception("A message could not be taken. It stays unread, and will be tried again")
        return False
    return True
