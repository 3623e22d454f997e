"""`corehill mail`: Run the mail gateway, or manage its outbox."""

import logging
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

import mars
from corehill.options import data_option, open_database, smtp_port_option
from hill.mail import outbox
from hill.mail.gateway import receive
from hill.mail.mime import MAX_MESSAGE_BYTES, UnreadableMailError
from hill.mail.service import running_mail
from hill.monitoring.logs import configure_logging
from hill.storage.models.base import utc_now

EX_DATAERR, EX_TEMPFAIL = 65, 75  # of sysexits.h, which `os` lacks on Windows


@click.group("mail", invoke_without_command=True)
@data_option
@smtp_port_option
@click.pass_context
def command(context: click.Context, /, **settings: Any) -> None:
    """Take warriors by mail, and send the replies.

    Alone, it listens for SMTP, polls any mailbox and empties the outbox, as `corehill serve` also does.
    """
    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"data": settings["data"]}}
        return
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), open_database(create=False, upgrade=False, **settings) as database:
        configure_logging(database.settings)
        with running_mail(database) as summary:
            say = click.echo if database.settings.log_format == "text" else logging.getLogger(__name__).info
            say(summary)
            threading.Event().wait()


@command.command()
@data_option
def deliver(data: Path | None) -> None:
    """Take one message on standard input.

    As sendmail expects, the status is 0 if it is taken, 65 if it never can be, and 75 to try again later.
    """
    try:
        with open_database(create=False, upgrade=False, data=data) as database:
            try:
                receive(database, sys.stdin.buffer.read(MAX_MESSAGE_BYTES + 1))
            except UnreadableMailError as error:
                click.echo(error, err=True)
                sys.exit(EX_DATAERR)
    except Exception as error:  # noqa: BLE001  # any other status would bounce a sound message
        reason = error.message if isinstance(error, click.ClickException) else type(error).__name__
        click.echo(f"The hill cannot take mail now: {reason}", err=True)
        sys.exit(EX_TEMPFAIL)


@command.command("outbox")
@data_option
def list_outbox(data: Path | None) -> None:
    """List the mail that waits, or has failed for good."""
    with open_database(create=False, data=data) as database, database.read() as session:
        backlog = outbox.backlog(session)
        click.echo(f"{backlog.waiting} waiting, {backlog.failed} failed.")
        for mail in outbox.undelivered(session):
            state = "waiting" if mail.due_at else "failed "
            trouble = f"  attempt {mail.attempts}: {' '.join(mail.error.split())}" if mail.error else ""
            when = f"{mail.created_at:%Y-%m-%d %H:%M} UTC"
            click.echo(mars.printable(f"{mail.id:>6}  {state}  {when}  {mail.recipient}{trouble}"))


@command.command()
@data_option
def retry(data: Path | None) -> None:
    """Try all failed and delayed mail again now."""
    with open_database(create=False, data=data) as database, database.write() as session:
        click.echo(f"{outbox.retry(session, utc_now())} will be tried again.")
