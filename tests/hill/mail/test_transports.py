"""Real SMTP in and out, a real IMAP server, the pipe, and crashes."""

import imaplib
import re
import smtplib
import socket
import ssl
from contextlib import closing
from datetime import timedelta

import pytest
from click.testing import CliRunner
from sqlalchemy import select

from corehill.cli import main
from hill.errors import ConflictError
from hill.mail import imap, outbox, smtp
from hill.mail.gateway import receive
from hill.mail.mime import MAX_MESSAGE_BYTES
from hill.mail.sending import send_due
from hill.storage.models import Challenge
from hill.storage.models.base import utc_now
from hill.web.app import create_app
from testbed.processes import running
from testbed.servers import running_server, wait_until
from tests.support import mail
from tests.support.hills import configure, imp, make_hill, names
from tests.support.mail import ANN, BOB, HILL, LOGIN, PASSWORD, for_hill, message, sent
from tests.support.routes import browser_of, make_account

TOO_DEEP = f"From: {ANN}\r\n".encode() + b"Content-Type: message/rfc822\r\n\r\n" * 50
WITH_LOGIN = {"relay_user": LOGIN, "relay_password": PASSWORD}


@pytest.fixture(autouse=True)
def hill(database):
    return make_hill(database)


def connect(port):
    return smtplib.SMTP("127.0.0.1", int(port), "client", timeout=60)


def port_in(log):
    return re.search(r"SMTP on 127.0.0.1 port (\d+)", log.read_text())[1]


def challenges(database):
    with database.read() as session:
        return len(session.scalars(select(Challenge)).all())


def waiting(database):
    with database.read() as session:
        return outbox.undelivered(session)


def run(database, *arguments, **options):
    return CliRunner().invoke(main, ["mail", *arguments, "--data", str(database.settings.data)], **options)


def broken(*_):
    raise RuntimeError("planted")


@pytest.fixture
def listener(database):
    configure(database, smtp_port=0)
    with smtp.listening(database) as port, connect(port) as client:
        yield client


def test_only_our_own_recipient_is_accepted(database, listener):
    refused = listener.sendmail(ANN, [BOB, HILL.upper(), "hill@example.org"], message(";help").as_bytes())
    assert {address: code for address, (code, _) in refused.items()} == {BOB: 550, "hill@example.org": 550}
    assert [each["To"] for each in sent(database)] == [ANN]


def test_mail_to_the_postmaster_is_kept_and_not_acted_on(database, listener, monkeypatch):
    monkeypatch.setattr("hill.mail.postmaster.MAX_MESSAGES", 2)
    for recipient in ("Postmaster", "postmaster@localhost", "POSTMASTER@localhost"):
        listener.sendmail(ANN, [recipient], message(for_hill(imp())).as_bytes())
    with pytest.raises(smtplib.SMTPRecipientsRefused):
        listener.sendmail(ANN, ["postmaster@example.org"], b"")
    assert (len(mail.take_maildir(database.settings.data / "postmaster")), sent(database)) == (2, [])


def test_a_bounce_is_taken_and_dropped(database, listener):
    listener.sendmail("", [HILL], message(for_hill(imp())).as_bytes())
    assert (sent(database), challenges(database)) == ([], 0)


def test_a_bad_message_does_not_block_the_next(database, listener):
    for raw, code in ((TOO_DEEP, 554), (b"x" * (MAX_MESSAGE_BYTES + 1), 552), (b"no sender", 554)):
        with pytest.raises(smtplib.SMTPResponseException) as refusal:
            listener.sendmail(ANN, [HILL], raw)
        assert refusal.value.smtp_code == code
    listener.sendmail(ANN, [HILL], f"From: {ANN}\n\n{for_hill(imp(1, ';' + 'long ' * 1000))}")
    assert challenges(database) == 1


def test_250_comes_only_after_the_commit(database, listener, monkeypatch):
    raw = message(for_hill(imp())).as_bytes()
    with monkeypatch.context() as patch, pytest.raises(smtplib.SMTPDataError, match="451"):
        patch.setattr(outbox, "answer", broken)
        listener.sendmail(ANN, [HILL], raw)
    assert challenges(database) == 0
    listener.sendmail(ANN, [HILL], raw)
    assert (challenges(database), len(sent(database))) == (1, 1)


def test_a_busy_port_stops_the_start_only_if_it_was_asked_for(database, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as other:
        busy = other.getsockname()[1]
        monkeypatch.setattr(smtp, "DEFAULT_PORT", busy)
        with smtp.listening(database) as port, connect(port) as client:
            assert client.noop()[0] == 250
        configure(database, smtp_port=busy)
        with pytest.raises(ConflictError, match="--smtp-port"), smtp.listening(database):
            pass


@pytest.mark.parametrize("tls", ["starttls", "tls"])
def test_replies_go_to_the_relay_with_tls_and_a_login(database, relay, trusted, tls):
    configure(database, relay_tls=tls, **WITH_LOGIN)
    receive(database, message(for_hill(imp()).replace("Imp", "Zoë")).as_bytes())
    with relay.up(trusted, implicit_tls=tls == "tls"):
        sent(database)
    assert [each["To"] for each in relay.messages] == [ANN]
    assert "Zoë 0" in relay.messages[0].get_content()
    assert waiting(database) == []


@pytest.mark.parametrize("fault", ["certificate", "STARTTLS", "535"])
def test_a_relay_that_is_set_up_wrongly_gets_nothing_and_loses_nothing(
    database, relay, certificate, fault, request
):
    if fault == "535":
        request.getfixturevalue("trusted")
    configure(database, relay_tls="starttls", relay_user=LOGIN, relay_password="wrong")
    receive(database, message().as_bytes())
    with relay.up(None if fault == "STARTTLS" else certificate):
        send_due(database, utc_now())
    (kept,) = waiting(database)
    assert (relay.messages, fault in kept.error, bool(kept.due_at)) == ([], True, True)


def test_a_relay_that_is_down_is_tried_ever_more_slowly(database, relay):
    receive(database, message().as_bytes())
    now, pauses = utc_now(), []
    for _ in range(12):
        assert (send_due(database, now), send_due(database, now)) == (1, 0)
        pauses.append((waiting(database)[0].due_at - now).total_seconds())
        now += timedelta(seconds=pauses[-1])
    assert pauses[:3] + pauses[-2:] == [5, 10, 20, 3600, 3600]
    with relay.up():
        send_due(database, now)
    assert (len(relay.messages), waiting(database)) == (1, [])


def test_attempts_run_out(database, relay, monkeypatch):
    monkeypatch.setattr(outbox, "MAX_ATTEMPTS", 2)
    receive(database, message().as_bytes())
    assert [send_due(database, utc_now() + timedelta(days=day)) for day in range(3)] == [1, 1, 0]
    assert "0 waiting, 1 failed" in run(database, "outbox").output


@pytest.mark.both_databases
def test_a_permanent_failure_is_a_visible_dead_end(database, relay, caplog):
    relay.refusals = {ANN: f"550 {ANN} is unknown", "slow@example.org": "450 Later"}
    for sender in (ANN, "slow@example.org", BOB):
        receive(database, message(sender=sender).as_bytes())
    with relay.up():
        send_due(database, utc_now())
        assert [each["To"] for each in relay.messages] == [BOB]
        listing = run(database, "outbox").output
        assert "1 waiting, 1 failed" in listing
        assert f"550 {ANN} is unknown" in listing
        assert "refused message 1 with 550" in caplog.text
        assert ANN not in caplog.text
        relay.refusals = {}
        run(database, "retry")
        send_due(database, utc_now())
    assert (len(relay.messages), waiting(database)) == (3, [])


@pytest.mark.parametrize(
    ("refusal", "is_lifted"),
    [
        ("550 5.4.5 Daily user sending limit exceeded.", True),
        ("554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException", True),
        ("550 5.1.90 You've reached your daily limit for message recipients", True),
        ("552 5.3.4 Message size limit exceeded", False),
    ],
)
def test_a_reply_outlasts_the_providers_sending_limit(database, relay, refusal, is_lifted):
    relay.refusals = {ANN: refusal}
    receive(database, message().as_bytes())
    with relay.up():
        send_due(database, utc_now())
        relay.refusals = {}
        send_due(database, utc_now() + timedelta(days=1))
    assert len(relay.messages) == is_lifted


def test_a_message_that_the_relay_hangs_up_over_holds_up_no_other(database, relay):
    relay.refusals = {ANN: "421 Not now"}
    for sender in (ANN, BOB):
        receive(database, message(sender=sender).as_bytes())
    now = utc_now()
    with relay.up():
        while send_due(database, now):
            pass
    assert [each["To"] for each in relay.messages] == [BOB]


def test_operators_see_dead_ends_on_the_site_without_addresses(database, client):
    receive(database, message().as_bytes())
    with database.write() as session:
        outbox.record_failure(session, 1, f"550 <{ANN}> is <b>unknown", utc_now(), is_final=True)
    assert "550" not in client.get("/operator/mail").text
    operator = browser_of(database, make_account(database, "Op", operator=True))
    assert "550 &lt;***&gt; is &lt;b&gt;unknown" in operator.get("/operator/mail").text
    operator.post("/operator/mail")
    assert len(sent(database)) == 1


def test_a_message_claimed_by_a_sender_that_died_goes_out_after_the_lease(database):
    receive(database, message().as_bytes())
    now = utc_now()
    with database.write() as session:
        assert outbox.claim(session, 1, now)
        assert not outbox.claim(session, 1, now)
    assert [send_due(database, moment) for moment in (now, now + outbox.LEASE)] == [0, 1]


def test_the_pipe_exits_as_sendmail_expects(database, tmp_path, monkeypatch):
    raw = f"From {ANN} Mon Jan  4 10:00:00 2027\n".encode() + message(for_hill(imp())).as_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(outbox, "answer", broken)
        assert run(database, "deliver", input=raw).exit_code == 75
    assert [run(database, "deliver", input=each).exit_code for each in (raw, raw, TOO_DEEP)] == [0, 0, 65]
    for data, status in ((database.settings.data, 0), (tmp_path / "missing", 75)):
        assert CliRunner().invoke(main, ["mail", "--data", str(data), "deliver"], raw).exit_code == status
    assert (challenges(database), len(sent(database))) == (1, 1)


def test_the_pipe_links_to_the_site_that_is_running(database):
    configure(database, public_url="https://hill.example.org/corewar")
    create_app(database)
    configure(database, public_url=None)
    run(database, "deliver", input=message(for_hill(imp())).as_bytes())
    links = re.findall(r"http\S+", sent(database)[0].get_content())
    assert [each.startswith("https://hill.example.org/corewar/") for each in links] == [True] * 3


@pytest.fixture(scope="module")
def dovecot(certificate):
    with mail.running_dovecot(certificate) as port:
        yield port


@pytest.fixture
def inbox(database, dovecot, certificate, tmp_path):
    """A mailbox of its own, which the database's settings name."""
    trust = ssl.create_default_context(cafile=certificate[0])
    with imaplib.IMAP4_SSL("127.0.0.1", dovecot, ssl_context=trust) as box:
        box.settings = {"imap_host": "127.0.0.1", "imap_port": dovecot, "imap_user": tmp_path.name}
        box.settings["imap_password"] = PASSWORD
        configure(database, **box.settings)
        box.login(tmp_path.name, PASSWORD)
        box.select()
        yield box


def put(box, *messages):
    for raw in messages:
        assert box.append("INBOX", None, None, raw)[0] == "OK"


def unread(box):
    box.noop()
    return len(box.search(None, "UNSEEN")[1][0].split())


@pytest.mark.usefixtures("trusted")
def test_a_mailbox_is_read_past_bad_messages(database, inbox):
    good, large = message(for_hill(imp())).as_bytes(), f"From: {ANN}\n\n{'x' * MAX_MESSAGE_BYTES}".encode()
    put(inbox, TOO_DEEP, large, b"no sender", good, good)
    imap.poll(database)
    deep, oversized, _ = (each.get_content() for each in sent(database))
    assert ("nests" in deep, "4 MB" in oversized) == (True, True)
    assert (unread(inbox), names(database)) == (0, ["Imp 0"])


@pytest.mark.usefixtures("trusted")
def test_a_message_is_marked_as_read_only_after_the_commit(database, inbox, monkeypatch):
    put(inbox, message(for_hill(imp())).as_bytes(), message(";help").as_bytes())
    with monkeypatch.context() as patch:
        patch.setattr("hill.mail.commands.accept", broken)
        imap.poll(database)
    assert (unread(inbox), challenges(database)) == (1, 0)
    imap.poll(database)
    assert (unread(inbox), challenges(database)) == (0, 1)


def test_a_mailbox_with_an_untrusted_certificate_is_not_read(database, inbox, caplog):
    put(inbox, message().as_bytes())
    imap.poll(database)
    assert (unread(inbox), "certificate" in caplog.text) == (1, True)


def test_the_gateway_runs_as_its_own_process(database, inbox, relay, trusted, tmp_path):
    put(inbox, message(";status test").as_bytes())
    settings = (
        inbox.settings | relay.settings | WITH_LOGIN | {"data": database.settings.data, "log_level": "debug"}
    )
    with relay.up(trusted), running(tmp_path, "mail", "--smtp-port", 0, **settings) as gateway:
        port = gateway.says(r"port (\d+) and from the mailbox")[1]
        with closing(connect(port)) as client:
            client.sendmail(BOB, [HILL], message(";password sesame\n;help", sender=BOB).as_bytes())
            wait_until(lambda: len(relay.messages) == 2 and not unread(inbox))
            assert gateway.stop() == 0
    assert {each["To"] for each in relay.messages} == {ANN, BOB}
    assert not re.search(f"example.org|sesame|{PASSWORD}|Traceback", gateway.log.read_text())


CRASH_AFTER_COMMIT = """
import os
from hill.mail import sending, smtp
receive = smtp.receive
smtp.receive = lambda *arguments: (receive(*arguments), os._exit(9))
sending.send_due = lambda *arguments: 0
"""


def test_a_crash_between_accepting_and_answering_loses_and_doubles_nothing(database):
    data, raw = database.settings.data, message(for_hill(imp(), "test")).as_bytes()
    with running_server(data, "--smtp-port", "0", prelude=CRASH_AFTER_COMMIT) as server:
        with pytest.raises(smtplib.SMTPServerDisconnected):
            connect(port_in(server.log)).sendmail(ANN, [HILL], raw)
        assert server.process.wait() == 9
    assert len(waiting(database)) == 1
    with running_server(data, "--smtp-port", "0") as server, connect(port_in(server.log)) as client:
        assert f"Maildir {data / 'maildir'}" in server.log.read_text()
        client.sendmail(ANN, [HILL], raw)
        wait_until(lambda: not waiting(database))
    replies = "".join(each.get_content() for each in mail.take_maildir(data / "maildir"))
    assert replies.count("has assembled") == replies.count("would enter") == 1
    assert challenges(database) == 1
