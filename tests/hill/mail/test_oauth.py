"""Logging in with OAuth 2: to dovecot, to a real SMTP server, and with a token server on loopback."""

import imaplib
import logging
import ssl
from datetime import timedelta

import pytest
from pydantic import HttpUrl

from hill.mail import imap, oauth
from hill.mail.gateway import receive
from hill.mail.sending import send_due
from hill.storage.models.base import utc_now
from testbed.processes import running
from testbed.servers import wait_until
from tests.support import mail
from tests.support.hills import configure
from tests.support.mail import HILL, message, sent
from tests.support.oauth import running_token_server


@pytest.fixture
def tokens(database):
    with running_token_server() as server:
        configure(
            database, **server.settings | {"oauth_token_url": HttpUrl(server.settings["oauth_token_url"])}
        )
        yield server


@pytest.fixture
def inbox(database, tokens, trusted):
    """A mailbox that takes no password, with one message in it. Gives its settings."""
    with mail.running_dovecot(trusted, f"{tokens.url}/introspect") as port:
        tokens.access_tokens.add("for-the-test")
        with imaplib.IMAP4_SSL("127.0.0.1", port, ssl_context=ssl.create_default_context()) as box:
            box.authenticate("XOAUTH2", lambda _: oauth.xoauth2(HILL, "for-the-test").encode())
            box.append("INBOX", None, None, message(";help").as_bytes())
        settings = {"imap_host": "127.0.0.1", "imap_port": port}
        configure(database, **settings)
        yield settings


def test_the_gateway_reads_and_answers_by_oauth_and_logs_no_token(
    database, tokens, inbox, relay, trusted, tmp_path
):
    relay.accepts_token = tokens.access_tokens.__contains__
    settings = (
        inbox | relay.settings | tokens.settings | {"data": database.settings.data, "log_level": "debug"}
    )
    with relay.up(trusted), running(tmp_path, "mail", "--smtp-port", 0, **settings) as gateway:
        wait_until(lambda: relay.messages)
        assert gateway.stop() == 0
    assert tokens.grants == 1
    assert "private-" not in gateway.log.read_text()
    # This process knows only the first refresh token, as a restarted gateway would.
    assert oauth.access_token(database) == "private-access-2"


def test_a_token_that_the_mailbox_refuses_is_replaced(database, tokens, inbox, caplog):
    tokens.access_tokens.remove(oauth.access_token(database))
    imap.poll(database)
    assert (sent(database), "cannot be read" in caplog.text) == ([], True)
    imap.poll(database)
    assert len(sent(database)) == 1


def test_a_token_that_the_relay_refuses_is_replaced(database, tokens, relay, trusted):
    configure(database, relay_tls="starttls")
    relay.accepts_token = lambda token: token == "private-access-2"
    receive(database, message().as_bytes())
    with relay.up(trusted):
        send_due(database, utc_now())
        assert relay.messages == []
        send_due(database, utc_now() + timedelta(minutes=1))
    assert len(relay.messages) == 1


def test_a_token_is_renewed_before_it_expires_and_a_newly_configured_one_wins(database, tokens):
    tokens.expires_in = oauth.RENEW_EARLY_SECONDS
    assert [oauth.access_token(database) for _ in range(2)] == ["private-access-1", "private-access-2"]
    tokens.refresh_token = "granted-anew"
    configure(database, oauth_refresh_token="granted-anew")
    assert oauth.access_token(database) == "private-access-3"


def test_a_refused_refresh_token_is_explained_but_not_quoted(database, tokens, inbox, caplog):
    caplog.set_level(logging.DEBUG)
    tokens.refresh_token = "another"
    imap.poll(database)
    assert ("400 invalid_grant" in caplog.text, "private-" in caplog.text) == (True, False)
