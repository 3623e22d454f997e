"""Turn a row of the outbox into a message. Start at compose()."""

from email import policy
from email.message import EmailMessage
from email.utils import format_datetime

from sqlalchemy.orm import Session

import mars
from hill.mail.mime import header_safe
from hill.mail.reports import report_text
from hill.mail.subscribers import LinkAction, subscriber_at, token_for
from hill.settings import Settings
from hill.storage.models import OutgoingMail
from hill.storage.site_url import site_url

MAX_LINE_BYTES = 998
# At the usual width the library would turn a long id or link into encoded words, which no client follows.
POLICY = policy.default.clone(max_line_length=MAX_LINE_BYTES, cte_type="7bit")
PURPOSES = {
    LinkAction.CONFIRM: "To hear how your warriors fare",
    LinkAction.UNSUBSCRIBE: "To stop these follow-ups",
}


def invitation(session: Session, recipient: str) -> tuple[LinkAction, str] | None:
    """The action to offer a recipient, to confirm or to unsubscribe, and the token for its link."""
    subscriber = subscriber_at(session, recipient)
    if subscriber is None:
        return None
    action = LinkAction.UNSUBSCRIBE if subscriber.is_confirmed else LinkAction.CONFIRM
    return action, token_for(session, subscriber, action)


def compose(
    session: Session, settings: Settings, mail: OutgoingMail, invited: tuple[LinkAction, str] | None
) -> EmailMessage:
    message = EmailMessage(POLICY)
    message["From"] = f"Corehill <{settings.mail_address}>"
    message["To"] = mail.recipient
    message["Subject"] = header_safe(mail.subject)
    message["Date"] = format_datetime(mail.created_at)
    message["Message-ID"] = f"<{mail.public_id}@{settings.mail_address.partition('@')[2]}>"
    if mail.thread:
        message["In-Reply-To"] = mail.thread.split()[-1]
        message["References"] = mail.thread
    message["Auto-Submitted"] = "auto-generated" if mail.is_follow_up else "auto-replied"
    message["X-Auto-Response-Suppress"] = "All"  # Exchange heeds only this

    text, site = mail.text, site_url(session, settings)
    if mail.challenge:
        report = report_text(
            session, site, mail.challenge, mail.recipient, with_matches=not mail.is_follow_up
        )
        text = f"{text}\n\n{report}" if text else report
    if invited:
        action, token = invited
        link = f"{site}/mail/{action}/{token}"
        # Readers forward and post their results, so a result that follows a first reply has no link.
        if mail.is_follow_up or (action is LinkAction.CONFIRM and mail.text):
            text += f"\n\n{PURPOSES[action]}, open\n{link}\nor send the line\n;{action} {token}"
            text += "\nLeave these lines out if you pass this message on."
        if mail.is_follow_up and action is LinkAction.UNSUBSCRIBE:
            message["List-Unsubscribe"] = f"<{link}>"
            message["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    message.set_content(mars.printable(text), cte=None if text.isascii() else "base64")
    return message
