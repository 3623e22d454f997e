"""Whom the gateway writes to, how often, and what it keeps."""

import re
from datetime import timedelta

import pytest
from sqlalchemy import func, select

from hill.accounts.quotas import Quota
from hill.koth.admin import change_terms
from hill.mail import allowances, follow_ups, outbox
from hill.mail.gateway import receive
from hill.mail.sending import maildir_of, prune, send_due
from hill.rules.terms import Terms
from hill.storage.models import Base, Challenge, Origin, ReceivedMail, Subscriber
from hill.storage.models.base import utc_now
from tests.support.hills import at, bomber, configure, imp, loser, make_hill, names, send
from tests.support.mail import ANN, BOB, HILL, exchange, for_hill, message, sent, take_maildir


@pytest.fixture(autouse=True)
def hill(database):
    return make_hill(database, size=2)


def count(database, model):
    with database.read() as session:
        return session.scalar(select(func.count()).select_from(model))


def link_in(text):
    return re.search(r"http://[^/]+(/mail/[\w/-]+)", text)[1]


def after(database, source, **options):
    """Who is written to when a stranger sends this by the web."""
    send(database, source, **options)
    return [each["To"] for each in sent(database)]


def test_replies_thread_under_the_original_and_say_they_are_automatic(database):
    ids = "<first@example.org>", f"<{'long' * 30}@example.org>"
    headers = {"References": ids[0], "Reply-To": BOB, "Cc": BOB}
    raw = message(for_hill(imp()), subject="Zoë", headers=headers).as_bytes()
    receive(database, f"Message-ID: {ids[1]}\r\n".encode() + raw)
    send_due(database, utc_now() + outbox.RESULT_WAIT)
    replies = sent(database)
    assert len({each["Message-ID"] for each in replies}) == 2
    for reply in replies:
        found = dict(reply.raw_items())
        assert (found["In-Reply-To"], found["References"]) == (ids[1], " ".join(ids))
        assert (reply["To"], reply["Subject"], reply["Auto-Submitted"]) == (ANN, "Re: Zoë", "auto-replied")
        assert BOB not in reply.as_string()


@pytest.mark.both_databases
def test_a_slow_result_follows_the_first_reply_in_a_message_of_its_own(database):
    receive(database, message(for_hill(imp())).as_bytes())
    later = utc_now() + outbox.RESULT_WAIT
    assert [send_due(database, moment) for moment in (utc_now(), later, later)] == [0, 1, 0]
    first, result = (each.get_content() for each in sent(database))
    for text, is_first in ((first, True), (result, False)):
        assert ["has assembled" in text, "/mail/confirm" in text, "overall score" not in text] == [
            is_first
        ] * 3


@pytest.mark.both_databases
def test_a_message_delivered_twice_counts_once(database):
    raw = message(for_hill(imp(), "test")).as_bytes()
    receive(database, raw)
    receive(database, b"Received: by another route\r\n" + raw)
    assert (len(sent(database)), count(database, Challenge)) == (1, 1)


def test_another_message_with_the_same_id_is_not_swallowed(database):
    for number in (1, 2):
        exchange(database, for_hill(imp(number)), headers={"Message-ID": "<same@example.org>"})
    assert len(names(database)) == 2


@pytest.mark.parametrize(
    "header",
    [
        "Auto-Submitted: auto-replied",
        "Precedence: Bulk",
        "List-Id: <corewar.example.org>",
        "Return-Path: <>",
        "Content-Type: multipart/report; boundary=x",
        "From: MAILER-DAEMON@example.org",
        "From: corewar-request@example.org",
        f"From: {HILL}",
    ],
)
def test_automatic_mail_is_neither_answered_nor_obeyed(database, header):
    receive(database, f"{header}\nFrom: {ANN}\n\n{for_hill(imp())}".encode())
    assert (sent(database), names(database)) == ([], [])


def test_mail_that_says_it_is_not_automatic_is_answered(database):
    assert exchange(database, ";help", headers={"Auto-Submitted": "no"})


def test_names_and_subjects_inject_no_header(database, client):
    word = "=?utf-8?q?x=0D=0ABcc:_bob@example.org?="
    twice_encoded = "=?utf-8?q?" + word.replace("=", "=3D").replace("?", "=3F") + "?="
    for subject in (word, twice_encoded):
        receive(database, f"From: {ANN}\nSubject: {subject}\n\n;help".encode())
    replies = sent(database)
    client.post(link_in(replies[0].get_content()))
    exchange(database, for_hill(imp(1)))
    send(database, imp(2).replace("Imp 2", f"{word}\x85Bcc: bob@example.org"))
    replies += sent(database)
    assert [(each["To"], each["Bcc"]) for each in replies] == [(ANN, None)] * 3


def test_an_unconfirmed_address_gets_few_answers_but_loses_no_entry(database):
    configure(database, mail_answers_per_hour=2)
    first, last = (exchange(database, ";help")[0] for _ in range(2))
    assert ("last answer" in first, "last answer" in last) == (False, True)
    assert exchange(database, for_hill(imp()), sender="Ann+more@example.org") == []
    assert names(database) == ["Imp 0"]
    assert exchange(database, ";help", sender=BOB)
    assert "is confirmed" in exchange(database, re.search(r";confirm \S+", last)[0])[0]


def test_all_unconfirmed_addresses_share_a_limit(database, monkeypatch):
    monkeypatch.setattr(allowances, "ALL_UNCONFIRMED", Quota("answers to strangers", 2))
    assert [len(exchange(database, "", sender=f"n{number}@example.org")) for number in range(3)] == [1, 1, 0]


@pytest.mark.both_databases
def test_follow_ups_start_on_confirming_and_end_with_one_click(database, client):
    confirm = link_in(exchange(database, for_hill(bomber(1), "verbose"))[0])
    assert "Confirm my address" in client.get(confirm).text
    assert after(database, loser(1)) == []

    assert "is confirmed" in client.post(confirm).text
    send(database, loser(2))
    (news,) = sent(database)
    assert (news["To"], news["Auto-Submitted"]) == (ANN, "auto-generated")
    assert news["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    assert '"Loser 2" by "Test" has challenged' in news.get_content()
    unsubscribe = link_in(dict(news.raw_items())["List-Unsubscribe"])
    assert unsubscribe == link_in(news.get_content())
    assert client.get(unsubscribe).status_code == client.head(unsubscribe).status_code == 200
    assert after(database, loser(3)) == [ANN]

    assert client.post(unsubscribe, data={"List-Unsubscribe": "One-Click"}).status_code == 200
    assert after(database, loser(4)) == []


def test_a_token_works_only_for_its_own_address_and_purpose(database, client):
    link = link_in(exchange(database, "")[0])
    exchange(database, "", sender=BOB)
    for wrong in (link.replace("/1-", "/2-"), link.replace("confirm", "unsubscribe"), link[:-1], link + "é"):
        assert client.post(wrong).status_code == 404


@pytest.mark.parametrize(
    ("verbosity", "expected"), [("verbose", [1, 1, 1]), ("", [1, 0, 1]), ("quiet", [0, 0, 1])]
)
def test_verbosity_picks_the_follow_ups(database, client, verbosity, expected):
    client.post(link_in(exchange(database, "")[0]))
    assert len(exchange(database, for_hill(loser(1), verbosity))) == 1
    assert after(database, imp(9), trial=True) == []
    entered = after(database, imp(1))
    assert after(database, loser(2), origin=Origin.EVOLVED) == []
    turned_away, pushed_off = after(database, loser(3)), after(database, imp(2), identity=at("another"))
    assert "Loser 1" not in names(database)
    assert [len(entered), len(turned_away), len(pushed_off)] == expected


def test_follow_ups_are_limited_but_a_departure_is_always_told(database, client, monkeypatch):
    monkeypatch.setattr(follow_ups, "NEWS", Quota("follow-ups", 1))
    client.post(link_in(exchange(database, for_hill(loser(1), "verbose"))[0]))
    told = [after(database, source, identity=at(source)) for source in (imp(1), loser(2), imp(2))]
    assert told == [[ANN], [], [ANN]]


def test_a_follow_up_says_that_new_rules_dropped_a_warrior(database, client, hill):
    client.post(link_in(exchange(database, for_hill(imp(1, ";assert ROUNDS == 142")))[0]))
    with database.write() as session:
        change_terms(session, hill.id, Terms.named("nano", rounds=10, permute=False), agreed=True)
    assert "Imp 1 did not carry over to the new rules" in sent(database)[0].get_content()


def test_no_password_or_letter_is_stored(database):
    text = "Dear diary\n" + for_hill(imp(1, ";password sesame")) + "Yours truly"
    receive(database, message(text).as_bytes())
    with database.read() as session:
        stored = str([session.execute(select(table)).all() for table in Base.metadata.tables.values()])
    assert "mov.i #1" in stored
    assert not any(text in stored for text in ("sesame", "diary", "truly"))


@pytest.mark.both_databases
def test_storage_is_bounded(database, client, monkeypatch):
    client.post(link_in(exchange(database, "")[0]))
    for _ in range(3):
        receive(database, message(sender=BOB).as_bytes())
    send_due(database, utc_now())
    monkeypatch.setattr(outbox, "MAX_FINGERPRINTS", 2)
    monkeypatch.setattr("hill.mail.sending.MAX_MAILDIR_MESSAGES", 1)
    prune(database, utc_now())
    assert (count(database, ReceivedMail), count(database, Subscriber)) == (2, 2)
    assert len(list(maildir_of(database.settings).glob("new/*"))) == 1
    prune(database, utc_now() + timedelta(days=31))
    assert (count(database, ReceivedMail), count(database, Subscriber)) == (0, 1)
    assert take_maildir(maildir_of(database.settings)) == []
